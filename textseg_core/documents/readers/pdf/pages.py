"""Printed pages: their lines, the body's size and pitch, running heads and page numbers."""

import re
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from textseg_core.documents.lines import ends_sentence

LARGER_TYPE = 1.15  # times the body's size
PARAGRAPH_GAP = 1.35  # times the body's pitch

_PAGE_NUMBER = re.compile(
    r"(?:page )?[-–— ]*(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?[-–— ]*", re.IGNORECASE
)
_NUMBER = re.compile(r"\d{1,9}")
_NEARBY_PAGES = 4
_MARGIN_LINES = 2
_WIDEST_PITCH = 3  # times the size; on pages with few lines, every step may be a gap
_SAME_HEIGHT = 4  # points


class Line(NamedTuple):
    """A printed line. Positions are in points, from the page's bottom left."""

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


def find_running_heads(pages: list[list[Line]]) -> set[tuple[int, Line]]:
    """Lines in the margin that are a bare number, or recur in that place on pages nearby."""
    size, pitch = size_and_pitch([line for page in pages for line in page])
    gap = PARAGRAPH_GAP * min(pitch, _WIDEST_PITCH * size)
    found = set()
    candidates: list[list[Line]] = []
    for number, page in enumerate(pages):
        rising = sorted(page, key=lambda line: line.y)
        margin = {*_set_apart(rising, gap), *_set_apart(rising[::-1], gap)}
        bare = {line for line in rising[:1] + rising[-1:] if _PAGE_NUMBER.fullmatch(line.text)}
        candidates.append([line for line in margin | bare if line.size <= LARGER_TYPE * size])
        found |= {(number, line) for line in candidates[-1] if line in margin & bare}
    for number, lines in enumerate(candidates):
        nearby = range(max(0, number - _NEARBY_PAGES), min(len(pages), number + _NEARBY_PAGES + 1))
        for line in lines:
            uses = sum(
                any(_repeats(line, other, n - number) for other in candidates[n]) for n in nearby
            )
            if uses >= (2 if len(pages) == 2 else 3):
                found.add((number, line))
    return found


def _set_apart(inwards: list[Line], gap: float) -> list[Line]:
    """The outermost lines, if a gap divides them from the rest."""
    for count in range(_MARGIN_LINES, 0, -1):
        if count >= len(inwards) or abs(inwards[count].y - inwards[count - 1].y) > gap:
            return inwards[:count]
    return []


def _repeats(line: Line, other: Line, pages_on: int) -> bool:
    """A running head may hold the page number. Lines that differ in any other are content."""
    if abs(line.y - other.y) > _SAME_HEIGHT or _NUMBER.split(line.text) != _NUMBER.split(
        other.text
    ):
        return False
    steps = {0} if ends_sentence(line.text) else {0, pages_on}
    numbers = zip(_NUMBER.findall(line.text), _NUMBER.findall(other.text), strict=True)
    return all(int(there) - int(here) in steps for here, there in numbers)
