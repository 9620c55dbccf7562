"""What a corpus format's reader takes and gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import msgspec

from textseg_core.preparing.sources import SourceFile


class Entry(NamedTuple):
    place: str
    record: msgspec.Struct
    text: str  # decides its split, and whether it repeats another
    split: str | None = None  # where the record itself names one


class Kind(StrEnum):
    MALFORMED = "malformed"
    LEFT_OUT = "left out"
    NOTE = "note"


class Notice(NamedTuple):
    place: str
    message: str
    kind: Kind = Kind.MALFORMED

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


Findings = Iterator[Entry | Notice]


@dataclass(frozen=True)
class Format:
    """`read` yields a notice for a bad record, and raises `InputError` for a bad file."""

    read: Callable[[SourceFile], Findings]
    suffixes: tuple[str, ...]  # of the files to read in a folder
    # A file of many records may be named for its split. "Test plan.docx" is not.
    collection: bool = True
