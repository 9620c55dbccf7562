"""Size limits, turned into where each segment may start."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from textseg_core.errors import InputError
from textseg_core.segmentation.options import SizeLimit

# Where to divide an oversized sentence, best first: after lines, clauses, words.
_JOINTS = (re.compile(r"[\r\n]+"), re.compile(r"[,;:]\s+|[，；：、]"), re.compile(r"\s+"))
_PIECES_OF_A_WORD = 16


def divide(
    text: str, start: int, end: int, limits: Sequence[SizeLimit], depth: int = 0
) -> Iterator[tuple[int, int]]:
    """Offsets that leave no piece of the span over a maximum, each with its joint's depth."""
    over = [limit for limit in limits if limit.most and limit.measure(text[start:end]) > limit.most]
    if not over:
        return
    if end - start <= 1:
        raise InputError(f"max_{over[0].unit} is too small for even {text[start:end]!r}. Raise it.")
    if depth < len(_JOINTS):
        joints = [m.end() for m in _JOINTS[depth].finditer(text, start, end) if m.end() < end]
    else:
        step = -((start - end) // _PIECES_OF_A_WORD)
        joints = list(range(start + step, end, step))
    for first, last in pairwise([start, *joints, end]):
        if first > start:
            yield first, depth
        yield from divide(text, first, last, over, min(depth + 1, len(_JOINTS)))


class SizeIndex:
    """Sizes of runs of units, from measuring each unit alone and with the one before.

    That is exact for characters, and for tokenisers whose count depends on nearby text only,
    special tokens included. For any other counter, `tighten` makes up the difference.
    """

    def __init__(self, text: str, edges: Sequence[int], limit: SizeLimit) -> None:
        self._text, self._edges, self._limit = text, edges, limit
        measure = limit.measure
        alone = np.array([measure(text[a:b]) for a, b in pairwise(edges)])
        paired = np.array([measure(text[a:b]) for a, b in zip(edges, edges[2:], strict=False)])
        added = np.concatenate([[0], alone[:1], paired - alone[:-1]]).clip(min=0)
        # The size of units i to j is self._ends[j] - self._starts[i].
        self._ends = added.cumsum()
        self._starts = np.maximum.accumulate(self._ends[1:] - alone)
        self._least, self._most = limit.least or -np.inf, limit.most or np.inf

    def earliest(self) -> NDArray[np.int64]:
        """For a segment that ends at each edge, the first start that keeps to the maximum."""
        return np.searchsorted(self._starts, self._ends - self._most, "left")

    def latest(self) -> NDArray[np.int64]:
        """For a segment that ends at each edge, the last start that meets the minimum."""
        return np.searchsorted(self._starts, self._ends - self._least, "right") - 1

    def tighten(self, nodes: Sequence[int]) -> bool:
        """Measure a partition exactly, and narrow any limit that it breaks. False if none is."""
        _, measure, least, most = self._limit
        excess = shortfall = 0
        for first, last in pairwise(nodes):
            size = measure(self._text[self._edges[first] : self._edges[last]])
            if most and last - first > 1:
                excess = max(excess, size - most)
            if least and self._ends[last] - self._starts[first] >= self._least:
                shortfall = max(shortfall, least - size)
        self._most -= excess
        self._least += shortfall
        return bool(excess or shortfall)
