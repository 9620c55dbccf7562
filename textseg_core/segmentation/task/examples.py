"""Training examples, and the counts that encode them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from textseg_core.segmentation.corpus.labelled import LabelledDocument
from textseg_core.segmentation.network.inputs import Passage
from textseg_core.text.vocabulary import PAD, Vocabulary
from textseg_core.text.words import STOPWORDS, words


@dataclass(frozen=True)
class Example:
    """A passage of N sentences with its labels. Slicing it takes a run of sentences."""

    passage: Passage
    ends: NDArray[np.int64]  # [N], values of Ends
    headings: NDArray[np.int64]  # [N], ids of heading words; PAD where there is none to learn
    kind: int = 0  # its place in KINDS
    language: str = ""
    lead: int = 0  # sentences above the first heading

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, span: slice) -> "Example":
        passage, ends, headings = self.passage[span], self.ends[span], self.headings[span]
        return Example(passage, ends, headings, self.kind, self.language)

    def showing(self, **inputs: object) -> "Example":
        """The same labels, with these fields of the passage replaced."""
        return replace(self, passage=replace(self.passage, **inputs))  # type: ignore[arg-type]

    def excerpt(self, start: int, stop: int) -> "Example":
        """A run of sentences as a document of its own."""
        return self[start:stop].showing(before=0, after=0)


class CorpusCounts:
    """Counts the training documents, their words and their headings' words, in one pass.

    `words` has each language's counts of what `split` finds.
    """

    def __init__(
        self, documents: Iterable[LabelledDocument], split: Callable[[str], Iterable[str]] | None
    ) -> None:
        self.documents, self._heading_words = 0, Counter[str]()
        self.words: dict[str, Counter[str]] = defaultdict(Counter)
        self.sentences = Counter[str]()  # of each language
        for document in documents:
            self.documents += 1
            self.sentences[document.language] += len(document.sentences)
            if split:
                self.words[document.language].update(split(" ".join(document.sentences)))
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
