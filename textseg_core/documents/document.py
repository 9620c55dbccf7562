"""A document's text and structure. Every offset counts code points of `Document.text`."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Literal, NamedTuple

BlockKind = Literal["paragraph", "heading", "item", "code", "table"]


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, heading, list item, code block or table, with the space after it."""

    start: int
    end: int
    kind: BlockKind = "paragraph"
    attached: bool = False  # it continues the list that the block before is in
    depth: int = 0  # 1 to 6, for a heading whose markup is not kept in the text

    @property
    def is_prose(self) -> bool:
        """Whether it is running text, which is all that a model reads."""
        return self.kind in ("paragraph", "item")


class Span(NamedTuple):
    """A sentence with the space after it. A heading, code block or table is a single span."""

    start: int
    end: int
    block: int


class Cue(NamedTuple):
    """A caption: where its words are in the text, and when they are spoken, in seconds."""

    start: int
    end: int
    start_time: float
    end_time: float


@dataclass(frozen=True)
class Document:
    """A file's `text` with its structure, as `read_document` gives it to a `Segmenter`.

    Both `blocks` and `sentences` cover the text in order, and a blank text has neither. `warnings`
    says what the reader left out. A PDF has `page_starts`, and captions have `cues`.
    """

    text: str
    blocks: tuple[Block, ...] = ()
    sentences: tuple[Span, ...] = ()
    name: str = ""
    warnings: tuple[str, ...] = ()
    page_starts: tuple[int, ...] = ()
    cues: tuple[Cue, ...] = ()
    format: str = ".txt"  # the suffix of the reader that made it

    def pages(self, start: int, end: int) -> tuple[int, ...] | None:
        """The pages, counted from 1, that `text[start:end]` is printed on."""
        if not self.page_starts:
            return None
        first, last = (bisect_right(self.page_starts, offset) for offset in (start, end - 1))
        return tuple(range(first, last + 1))

    def time(self, offset: int, *, ending: bool = False) -> float | None:
        """The second at which speech starts, or ends, at an offset. Within a cue, an estimate."""
        if not self.cues:
            return None
        cue = self.cues[bisect_right(self.cues, offset - ending, key=lambda cue: cue.start) - 1]
        share = min(1, (offset - cue.start) / (cue.end - cue.start))
        return round(cue.start_time + share * (cue.end_time - cue.start_time), 3)
