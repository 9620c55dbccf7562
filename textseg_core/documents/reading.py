"""Picks the reader for a file."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePath
from pkgutil import resolve_name
from typing import IO

from textseg_core.documents import limits
from textseg_core.documents.assembly import Outline, assemble
from textseg_core.documents.decoding import decode
from textseg_core.documents.document import Document
from textseg_core.documents.markdown import read_plain
from textseg_core.errors import InputError

# By name, so that only the parser in use is imported.
_TEXT_READERS = {
    ".txt": "markdown:read_plain",
    ".md": "markdown:read_markdown",
    ".markdown": "markdown:read_markdown",
    ".html": "html:read_html",
    ".htm": "html:read_html",
    ".xhtml": "html:read_html",
    ".srt": "captions:read_captions",
    ".vtt": "captions:read_captions",
}
_BINARY_READERS = {
    ".pdf": "pdf:read_pdf",
    ".docx": "docx:read_docx",
    ".epub": "epub:read_epub",
}
SUFFIXES = (*_TEXT_READERS, *_BINARY_READERS)

_OPENINGS = {
    ".vtt": re.compile(r"WEBVTT(?:\s|$)"),
    ".srt": re.compile(r"(?:\d+\s+)?\d+:\d+:\d+[,.]\d+ *-+>"),
    ".html": re.compile(r"(?:<\?xml[^<>]*>\s*)?<(?:!doctype\s+)?html\b", re.IGNORECASE),
}
_ZIP = b"PK\x03\x04"
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old .doc, or a password-protected Office file",
    b"{\\rtf": "RTF",
}


def read_document(
    source: str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes],
    encoding: str | None = None,
    *,
    name: str | None = None,
) -> Document:
    """Read a path, bytes or an open binary file.

    The suffix of `name`, by default the path's, gives the format. With any other suffix the
    format is known by how the content opens, or else is plain text.
    """
    if isinstance(source, str | os.PathLike):
        content, name = _read_path(Path(source)), name or Path(source).name
    elif isinstance(source, bytes | bytearray | memoryview):
        content = bytes(source)
    else:
        content = _read_file(source)
    limits.check(len(content), limits.MAX_BYTES, "bytes")
    suffix = _format(content, PurePath(name or "").suffix.lower())
    if suffix in _BINARY_READERS:
        outline = _reader(_BINARY_READERS[suffix])(content)
    else:
        text = decode(content, encoding, markup=suffix in ("", ".html", ".htm", ".xhtml"))
        suffix = suffix or _text_format(text)
        outline = _reader(_TEXT_READERS[suffix])(text)
    return replace(assemble(outline), name=name or "", format=suffix)


def from_text(text: str) -> Document:
    return assemble(read_plain(text))


def _read_path(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(limits.MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError as error:
        raise InputError(f"Cannot read {str(path)!r}: {error}.") from None


def _read_file(file: IO[bytes]) -> bytes:
    advice = 'Give a path, bytes or a file opened with "rb".'
    try:
        content = file.read(limits.MAX_BYTES + 1)
    except (AttributeError, OSError, ValueError) as error:
        raise InputError(f"Cannot read the source ({error}). {advice}") from None
    if not isinstance(content, bytes):
        raise InputError(f"The file is open in text mode. {advice}")
    return content


def _reader(name: str) -> Callable[..., Outline]:
    return resolve_name(f"{__package__}.{name}")


def _format(content: bytes, suffix: str) -> str:
    for signature, kind in _UNREADABLE.items():
        if content.startswith(signature):
            raise InputError(f"The file is {kind}. Save it as DOCX or text, with no password.")
    actual = _binary_format(content)
    if suffix not in SUFFIXES:
        return actual or ""
    if actual and actual != suffix:
        raise InputError(
            f"The file is named {suffix} but is {actual[1:].upper()}. Rename it {actual}."
        )
    if suffix in _BINARY_READERS and not actual and not content.startswith(_ZIP):
        state = f"is not {suffix[1:].upper()} inside" if content else "is empty"
        raise InputError(f"The file is named {suffix} but {state}. Save it again, or rename it.")
    return suffix


def _text_format(text: str) -> str:
    head = text.lstrip()[:1024]
    return next((suffix for suffix, opening in _OPENINGS.items() if opening.match(head)), ".txt")


def _binary_format(content: bytes) -> str | None:
    if content[:1024].lstrip().startswith(b"%PDF-"):
        return ".pdf"
    if content.startswith(_ZIP):  # a ZIP holds its members' names uncompressed
        if b"META-INF/container.xml" in content:
            return ".epub"
        if b"word/document" in content:
            return ".docx"
    return None
