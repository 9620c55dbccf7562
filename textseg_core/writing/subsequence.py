"""The F1 of the longest common subsequence, which is ROUGE-L (Lin 2004)."""

from collections import defaultdict
from collections.abc import Hashable, Sequence


class Reference:
    """A sequence that is ready to have many others compared with it."""

    def __init__(self, words: Sequence[Hashable]) -> None:
        self._length = len(words)
        self._places = defaultdict[Hashable, int](int)  # a bit for each place of the word
        for place, word in enumerate(words):
            self._places[word] |= 1 << place

    def f1(self, words: Sequence[Hashable]) -> float:
        # Crochemore et al. 2001: a row of the usual table is one integer, with 0 where it rises.
        row = ones = (1 << self._length) - 1
        for places in filter(None, map(self._places.get, words)):
            matches = row & places
            row = (row + matches) | (row - matches)
        common = self._length - (row & ones).bit_count()
        return 2 * common / (self._length + len(words) or 1)
