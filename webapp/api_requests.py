"""The bodies that the JSON API takes."""

from textseg_core.schema import Settings
from textseg_core.segmentation.kinds import Kind


class SegmentRequest(Settings, frozen=True):
    text: str | None = None
    model: str | None = None
    kind: Kind = "article"
    encoding: str | None = None
    threshold: float | None = None
    n_segments: int | None = None
    min_chars: int | None = None
    max_chars: int | None = None
    headings: bool = True
    split_at: tuple[int, ...] = ()
    join_at: tuple[int, ...] = ()


class WriteRequest(Settings, frozen=True):
    title: str
    model: str | None = None
    passes: int = 2
    seed: int = 0
    creativity: float | None = None
    schema: str = "static"
    storyline: list[str] | None = None
    draft: list[str] | None = None
    locked: dict[int, str] | None = None
    classroom: bool = True
    search: str | list[str] = "sample"
