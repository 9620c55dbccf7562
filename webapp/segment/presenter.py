"""A segmentation, arranged for the page."""

import zlib
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from textseg_core.segmentation.exports import FORMATS, export_warnings, location
from textseg_core.segmentation.results import Segmentation

_REASONS = {
    "start": "",
    "manual": "set by you",
    "heading": "heading",
    "topic": "topic change",
    "size": "for size",
    "count": "for the count",
}


class Row(NamedTuple):
    """One sentence on the page."""

    start: int
    text: str
    probability: float
    classes: str
    can_split: bool


class SegmentHeader(NamedTuple):
    """The header above a segment's rows, and its entry in the outline."""

    number: int
    first_row: int
    end_row: int
    start: int
    label: str
    location: str
    why: str
    characters: int
    can_join: bool


class ReadingView:
    """What the templates need to show a result."""

    def __init__(self, result: Segmentation) -> None:
        self.result = result
        self.document = document = result.analysis.document
        self.formats = {
            name: f.title for name, f in FORMATS.items() if document.cues or not f.timed
        }
        self.export_warnings = export_warnings(result, "chapters")
        self.has_headings = any(block.kind == "heading" for block in document.blocks)
        self._movable = {span.start for span in document.sentences[1:]}
        row_of = {sentence.start: row for row, sentence in enumerate(result.sentences)}
        # It changes when a maximum size divides a sentence, and then the page needs new rows.
        self.rows_key = str(zlib.crc32(str(list(row_of)).encode()))
        self.rules = {
            row_of[segment.start]: SegmentHeader(
                number,
                row_of[segment.start],
                row_of.get(segment.end, len(row_of)),
                segment.start,
                segment.label,
                location(segment),
                _REASONS[segment.reason],
                len(segment.text),
                segment.start in self._movable,
            )
            for number, segment in enumerate(result.segments, start=1)
        }
        self.heading_rows = (
            [row_of[start] for start in result.agreement.headings] if result.agreement else []
        )

    def rows(self) -> Iterator[Row]:
        """A row for each sentence."""
        blocks = self.document.blocks
        starts = [block.start for block in blocks]
        for sentence in self.result.sentences:
            block = blocks[bisect_right(starts, sentence.start) - 1]
            opens = sentence.start == block.start and not block.attached
            text = self.result.text[sentence.start : sentence.end].strip("\r\n")
            classes = f"{block.kind} opens" if opens else block.kind
            yield Row(
                sentence.start, text, sentence.probability, classes, sentence.start in self._movable
            )

    def height(self, row: int) -> float:
        """What the threshold meets at the end of a row."""
        sentence = self.result.sentences[row]
        return sentence.score or sentence.probability

    def bars(self) -> str:
        """An SVG path with a bar for each gap, in a box as wide as the rows and 100 high."""
        gaps = enumerate(self.result.sentences[:-1], start=1)
        return "".join(
            f"M{x} 100v-{100 * s.probability:.0f}" for x, s in gaps if s.probability >= 0.005
        )
