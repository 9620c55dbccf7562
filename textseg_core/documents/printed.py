"""A printed line, and the measures of a document's body text."""

from itertools import pairwise
from statistics import median
from typing import NamedTuple

LARGER = 1.15  # times the body's size
APART = 1.35  # times the body's pitch


class Line(NamedTuple):
    """Positions are in points, from the bottom left."""

    text: str
    left: float
    right: float
    y: float
    size: float


def size_and_pitch(lines: list[Line]) -> tuple[float, float]:
    """The usual height of the type, and the step from line to line within a paragraph."""
    size = median(line.size for line in lines for _ in range(1 + len(line.text) // 20))
    steps = [a.y - b.y for a, b in pairwise(lines) if a.y - b.y > size / 2]
    return size, sorted(steps)[len(steps) // 4] if steps else size
