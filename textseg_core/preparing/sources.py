"""The files of a source: finding them, their text, and the split that their path names."""

import io
import lzma
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from textseg_core.documents.decoding import decode
from textseg_core.errors import InputError

SPLIT_NAMES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "val", "valid", "validation"), "dev"),
    "test": "test",
}
_HIDDEN = (".", "~$", "__MACOSX")  # "~$" starts the lock file of an open Office document
_PACKED = (b"PK\x03\x04", b"\x1f\x8b", b"BZh91AY", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class SourceFile:
    path: Path
    encoding: str | None = None
    folders: tuple[str, ...] = ()  # from the source's own folder down to this file

    @property
    def name(self) -> str:
        return "/".join([*self.folders[1:], self.path.name])

    @property
    def suffix(self) -> str:
        return Path(self.path.name.lower().removesuffix(".xz")).suffix

    def place(self, line: int | None = None) -> str:
        return f"{self.path}, line {line}" if line else str(self.path)

    def split(self, *, by_name: bool) -> str | None:
        parts = re.findall("[a-z]+", self.path.name.lower()) if by_name else []
        nearest_first = map(str.lower, reversed([*self.folders, *parts]))
        return next((SPLIT_NAMES[name] for name in nearest_first if name in SPLIT_NAMES), None)

    def text(self) -> str:
        """With every line end as a line feed."""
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
        return io.StringIO(decode(content, self.encoding), newline=None).read()

    def lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, with their numbers."""
        for number, line in enumerate(self.text().split("\n"), start=1):
            if content := line.strip():
                yield number, content


def source_files(source: Path, encoding: str | None) -> Iterator[SourceFile]:
    """One folder's listing at a time, in an order that is the same on every system."""

    def walk(folder: Path, folders: tuple[str, ...]) -> Iterator[SourceFile]:
        for name in sorted(path.name for path in folder.iterdir()):
            if name.startswith(_HIDDEN):
                continue
            if (path := folder / name).is_dir():
                yield from walk(path, (*folders, name))
            else:
                yield SourceFile(path, encoding, folders)

    if not source.exists():
        raise InputError(f"{source} does not exist. Give a file or a folder.")
    if source.is_dir():
        return walk(source, (source.resolve().name,))
    return iter([SourceFile(source, encoding)])
