"""A document's text and structure. Every offset counts code points of `Document.text`."""

from bisect import bisect_right
from dataclasses import dataclass
from operator import itemgetter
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


class Turn(NamedTuple):
    """A change of speaker, which also starts a sentence. `speaker` is "" if they are not named."""

    start: int
    speaker: str


@dataclass(frozen=True)
class Document:
    """A file's `text` with its structure, as `read_document` gives it to a `Segmenter`.

    Both `blocks` and `sentences` cover the text in order, and a blank text has neither. `warnings`
    says what the reader left out. A PDF has `page_starts`, and captions and timed transcripts have
    `cues`. Speech may also have `turns`, and `stamps`: the sorted, disjoint ranges of the text that
    nobody spoke, which are speakers' labels and times.
    """

    text: str
    blocks: tuple[Block, ...] = ()
    sentences: tuple[Span, ...] = ()
    name: str = ""
    warnings: tuple[str, ...] = ()
    page_starts: tuple[int, ...] = ()
    cues: tuple[Cue, ...] = ()
    format: str = ".txt"  # the suffix of the reader that made it
    turns: tuple[Turn, ...] = ()
    stamps: tuple[tuple[int, int], ...] = ()
    language: str = ""  # the main one's ISO 639-1 code, or "" if the text is too short or unclear

    def speaker(self, offset: int) -> str:
        """Who speaks at an offset, or "" if no turn has begun. Unnamed turns go to "1" and "2"."""
        count = bisect_right(self.turns, offset, key=itemgetter(0))
        return (self.turns[count - 1].speaker or str(2 - count % 2)) if count else ""

    def spoken(self, start: int, end: int) -> str:
        """`text[start:end]` without the stamps. The space around them stays."""
        if not self.stamps:
            return self.text[start:end]
        pieces = []
        index = bisect_right(self.stamps, start, key=itemgetter(1))
        while index < len(self.stamps) and self.stamps[index][0] < end:
            pieces.append(self.text[start : self.stamps[index][0]])
            start, index = self.stamps[index][1], index + 1
        return "".join(pieces) + self.text[start:end]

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
        started = bisect_right(self.cues, offset - ending, key=lambda cue: cue.start)
        cue = self.cues[max(0, started - 1)]  # a transcript's title is above its first cue
        share = min(1, max(0, offset - cue.start) / (cue.end - cue.start))
        return round(cue.start_time + share * (cue.end_time - cue.start_time), 3)
