"""The vocabulary as one story sees it."""

from collections.abc import Iterable

from textseg_core.text.vocabulary import UNK, Vocabulary
from textseg_core.writing.classroom import unfit_words


class Lexicon:
    """The vocabulary plus a story's own unknown words, which a network can copy but not embed.

    Those get the ids from `len(vocabulary)` up (See et al. 2017).
    """

    def __init__(
        self, vocabulary: Vocabulary, words: Iterable[str], classroom: bool = False
    ) -> None:
        self.vocabulary, self.classroom = vocabulary, classroom
        unknown = {word.lower(): word for word in words if word not in vocabulary}
        self.extra = list(unknown.values())
        self._extra_ids = {word: len(vocabulary) + index for index, word in enumerate(unknown)}

    def encode(self, words: Iterable[str]) -> list[int]:
        known = self.vocabulary.ids
        return [known.get(word) or self._extra_ids.get(word.lower(), UNK) for word in words]

    def decode(self, ids: Iterable[int]) -> list[str]:
        size = len(self.vocabulary)
        return [self.vocabulary.words[i] if i < size else self.extra[i - size] for i in ids]

    def is_fit(self, ids: Iterable[int]) -> bool:
        return not (self.classroom and unfit_words(" ".join(self.decode(ids))))

    def __len__(self) -> int:
        return len(self.vocabulary) + len(self.extra)
