"""Where sentences start in a transcript, whose labels and times are no part of them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from operator import itemgetter

from textseg_core.documents.document import Turn
from textseg_core.documents.sentences import sentence_starts
from textseg_core.documents.windows import word_windows


class Speech:
    """A text with stamps. A sentence runs across a stamp, and begins with those just before it."""

    def __init__(
        self, text: str, stamps: Sequence[tuple[int, int]], turns: Sequence[Turn], language: str
    ) -> None:
        self._stamps, self._language = stamps, language
        self._turns = [turn.start for turn in turns]
        pieces, position = [], 0
        for start, end in stamps:
            pieces += [text[position:start], " " * (end - start)]
            position = end
        self._said = "".join(pieces) + text[position:]

    def has_stamp(self, start: int, end: int) -> bool:
        """Whether any stamp starts in this part of the text."""
        index = bisect_left(self._stamps, start, key=itemgetter(0))
        return index < len(self._stamps) and self._stamps[index][0] < end

    def sentence_starts(self, start: int, end: int) -> list[int]:
        """Where the sentences of a paragraph start in the whole text. Every turn starts one."""
        turns = self._turns[bisect_right(self._turns, start) : bisect_left(self._turns, end)]
        starts = []
        for first, last in pairwise([start, *turns, end]):
            said = self._said[first:last].lstrip()
            inner = sentence_starts(said, self._language)[1:]
            offsets = [last - len(said) + offset for offset in inner]
            starts += [first, *self._with_stamps(first, offsets)]
        return starts

    def windows(self, start: int, end: int) -> list[int]:
        """The `word_windows` of a sentence, counted from its start."""
        offsets = [start + offset for offset in word_windows(self._said[start:end])]
        return [offset - start for offset in self._with_stamps(start, offsets)]

    def _with_stamps(self, first: int, offsets: list[int]) -> list[int]:
        """Move each offset back to the first stamp after the last word before it."""
        moved = []
        for previous, offset in pairwise([first, *offsets]):
            word_end = previous + len(self._said[previous:offset].rstrip())
            if self.has_stamp(word_end, offset):
                offset = self._stamps[bisect_left(self._stamps, word_end, key=itemgetter(0))][0]
            if word_end > previous:
                moved.append(offset)
        return moved
