"""Size limits, turned into where each segment may start."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from textseg_core.documents.document import Document
from textseg_core.errors import InputError
from textseg_core.segmentation.options import CutOptions

# Where to divide an oversized sentence, best first: after lines, clauses, words.
_JOINTS = (re.compile(r"[\r\n]+"), re.compile(r"[,;:]\s+|[，；：、]"), re.compile(r"\s+"))
_PIECES_OF_A_WORD = 16
_PARTS = 1_000  # of a unit. Sizes are summed as whole numbers of these, so that no error builds up.
_LONGEST_PAUSE = 5  # seconds; no cut can shorten a silence, so the rest of one is not counted


class SizeLimit(NamedTuple):
    """The least and greatest size of a segment, in "chars", "tokens" or "seconds"."""

    unit: str
    measure: Callable[[int, int], float]  # of the text between two offsets
    least: float | None
    most: float | None


def size_limits(document: Document, options: CutOptions) -> list[SizeLimit]:
    """The limits that the options set on this document."""
    if (options.min_seconds or options.max_seconds) and not document.cues:
        raise InputError(
            "A limit in seconds needs times, so the input must be captions or a timed transcript."
        )

    def tokens(start: int, end: int) -> int:
        return options.tokens(document.text[start:end])

    def spoken(start: int, end: int) -> float:
        return round((document.time(end, ending=True) or 0) - (document.time(start) or 0), 3)

    def with_pause(start: int, end: int) -> float:
        until_next = round((document.time(end) or 0) - (document.time(start) or 0), 3)
        return min(until_next, spoken(start, end) + _LONGEST_PAUSE)

    limits = [
        SizeLimit("chars", lambda start, end: end - start, options.min_chars, options.max_chars),
        SizeLimit("tokens", tokens, options.min_tokens, options.max_tokens),
        SizeLimit("seconds", spoken, options.min_seconds, None),
        SizeLimit("seconds", with_pause, None, options.max_seconds),
    ]
    return [limit for limit in limits if limit.least or limit.most]


def divide(
    text: str, start: int, end: int, limits: Sequence[SizeLimit], depth: int = 0
) -> Iterator[tuple[int, int]]:
    """Offsets that leave no piece of the span over a maximum, each with its joint's depth."""
    over = [limit for limit in limits if limit.most and limit.measure(start, end) > limit.most]
    if depth == len(_JOINTS):
        over = [limit for limit in over if limit.unit != "seconds"]  # half a word has no time
    if not over:
        return
    if end - start <= 1 and depth == len(_JOINTS):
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

    That is exact for characters and seconds, and for tokenisers whose count depends on nearby text
    only, special tokens included. For any other counter, `tighten` makes up the difference.
    """

    def __init__(self, edges: Sequence[int], limit: SizeLimit) -> None:
        self._edges, self._limit = edges, limit

        def measure(start: int, end: int) -> int:
            return round(_PARTS * limit.measure(start, end))

        alone = np.array([measure(a, b) for a, b in pairwise(edges)])
        paired = np.array([measure(a, b) for a, b in zip(edges, edges[2:], strict=False)])
        added = np.concatenate([[0], alone[:1], paired - alone[:-1]]).clip(min=0)
        # The size of units i to j is self._ends[j] - self._starts[i].
        self._ends = added.cumsum()
        self._starts = np.maximum.accumulate(self._ends[1:] - alone)
        self._least, self._most = _PARTS * (limit.least or -np.inf), _PARTS * (limit.most or np.inf)

    def earliest(self) -> NDArray[np.int64]:
        """For a segment that ends at each edge, the first start that keeps to the maximum."""
        return np.searchsorted(self._starts, self._ends - self._most, "left")

    def latest(self) -> NDArray[np.int64]:
        """For a segment that ends at each edge, the last start that meets the minimum."""
        return np.searchsorted(self._starts, self._ends - self._least, "right") - 1

    def tighten(self, nodes: Sequence[int]) -> bool:
        """Measure a partition exactly, and narrow any limit that it breaks. False if none is."""
        _, measure, least, most = self._limit
        excess = shortfall = 0.0
        for first, last in pairwise(nodes):
            size = measure(self._edges[first], self._edges[last])
            if most and last - first > 1:
                excess = max(excess, size - most)
            if least and self._ends[last] - self._starts[first] >= self._least:
                shortfall = max(shortfall, least - size)
        self._most -= np.ceil(_PARTS * excess)
        self._least += np.ceil(_PARTS * shortfall)
        return bool(excess or shortfall)
