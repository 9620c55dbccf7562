"""What must be counted in the training documents before any of them can be encoded."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache

from textseg_core.segmentation.corpus import LabelledDocument
from textseg_core.text.stopwords import STOPWORDS
from textseg_core.text.vocabulary import PAD, Vocabulary
from textseg_core.text.words import words


class Census:
    def __init__(self, documents: Iterable[LabelledDocument]) -> None:
        self.documents, self.words, self._heading_words = 0, Counter[str](), Counter[str]()
        for document in documents:
            self.documents += 1
            self.words.update(words(" ".join(document.sentences)))
            for heading in dict.fromkeys(document.headings):
                self._heading_words.update(dict.fromkeys(words(heading), 1))
        for word in STOPWORDS:
            del self._heading_words[word]

    def heading_classifier(self, classes: int) -> Callable[[str], int]:
        """A heading's class is the commonest of its content words."""
        known = Vocabulary.from_counts(self._heading_words, classes).ids

        @lru_cache(maxsize=1)  # a segment's sentences share their heading
        def class_of(heading: str) -> int:
            return min((known[word] for word in words(heading) if word in known), default=PAD)

        return class_of
