"""The files that a corpus is made from, and what a format's reader gives for each."""

import io
import lzma
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import msgspec

from textseg_core.documents.encodings import decode_text
from textseg_core.errors import InputError

SPLIT_NAMES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "val", "valid", "validation"), "dev"),
    "test": "test",
}
_PACKED = (b"PK\x03\x04", b"\x1f\x8b", b"BZh91AY", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class SourceFile:
    """One of the files that a corpus is made from."""

    path: Path
    encoding: str | None = None
    folders: tuple[str, ...] = ()  # from the source's own folder down to this file
    # What its folder holds, in the order of the names in lower case.
    neighbours: Sequence[Path] = field(default=(), repr=False, compare=False)

    @property
    def name(self) -> str:
        """Its path within the source."""
        return "/".join([*self.folders[1:], self.path.name])

    @property
    def suffix(self) -> str:
        """Its suffix in lower case, apart from any .xz."""
        return Path(self.path.name.lower().removesuffix(".xz")).suffix

    def beside(self, opening: str) -> Iterator["SourceFile"]:
        """The files in its folder whose names, in lower case, start in this way."""
        index = bisect_left(self.neighbours, opening, key=lambda path: path.name.lower())
        while index < len(self.neighbours):
            if not self.neighbours[index].name.lower().startswith(opening):
                break
            yield replace(self, path=self.neighbours[index])
            index += 1

    def place(self, line: int | None = None) -> str:
        """The file, or a line of it, as a message names it."""
        return f"{self.path}, line {line}" if line else str(self.path)

    def text(self) -> str:
        """The file's text, unpacked if it is .xz, with every line end as a line feed."""
        try:
            content = self.path.read_bytes()
            if self.path.suffix.lower() == ".xz":
                content = lzma.decompress(content)
        except OSError as error:
            raise InputError(f"Cannot read it: {error.strerror}.") from None
        except lzma.LZMAError as error:
            raise InputError(f"The file is damaged: {error}.") from None
        if content.startswith(_PACKED):
            raise InputError(
                "This is an archive or an Office file. Unpack it, or save it as CSV or text."
            )
        return io.StringIO(decode_text(content, self.encoding), newline=None).read()

    def lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, with their numbers."""
        for number, line in enumerate(self.text().split("\n"), start=1):
            if content := line.strip():
                yield number, content


class Entry(NamedTuple):
    """A record that was read, and where."""

    place: str
    record: msgspec.Struct
    text: str  # decides its split, and whether it repeats another
    split: str | None = None  # where the record itself names one


class Severity(StrEnum):
    """Only a malformed record stops the command."""

    MALFORMED = "malformed"
    LEFT_OUT = "left out"
    NOTE = "note"


class Notice(NamedTuple):
    """Something to tell the user about a record or a file."""

    place: str
    message: str
    severity: Severity = Severity.MALFORMED

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


Findings = Iterator[Entry | Notice]


@dataclass(frozen=True)
class CorpusFormat:
    """A form that corpora come in.

    `read` yields a notice for a bad record, and raises `InputError` for a bad file.
    """

    name: str
    description: str
    read: Callable[[SourceFile], Findings]
    suffixes: tuple[str, ...]  # of the files to read in a folder
    # A file of many records may be named for its split. "Test plan.docx" is not.
    collection: bool = True
    # Among a user's own files, a folder named "test" may be a subject and not a split.
    published: bool = True
    paired: bool = False  # its reader looks at the files beside the one that it reads
