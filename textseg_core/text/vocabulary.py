"""Words and their ids."""

from collections import Counter
from collections.abc import Iterable, Sequence

SPECIALS = ("<pad>", "<unk>", "<start>", "<end>")
PAD, UNK, START, END = range(len(SPECIALS))


class Vocabulary:
    """The special tokens, then words from the commonest down. Networks rely on that order."""

    def __init__(self, words: Sequence[str]) -> None:
        if tuple(words[: len(SPECIALS)]) != SPECIALS:
            raise ValueError(f"it does not start with {' '.join(SPECIALS)}")
        self.words = list(words)
        self.ids = {word: index for index, word in enumerate(words)}

    @classmethod
    def from_counts(cls, counts: Counter[str], size: int) -> "Vocabulary":
        """The commonest words, up to `size` with the special tokens. Ties go by spelling."""
        ranked = sorted(counts, key=lambda word: (-counts[word], word))
        return cls([*SPECIALS, *ranked][:size])

    def encode(self, words: Iterable[str]) -> list[int]:
        """Each word's id, or `UNK`."""
        lookup = self.ids.get
        return [lookup(word, UNK) for word in words]

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self.ids
