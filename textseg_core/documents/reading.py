"""Picks the reader for a file."""

import os
import re
from dataclasses import replace
from pathlib import Path, PurePath
from typing import IO

from textseg_core.documents import limits
from textseg_core.documents.assembly import Layout, assemble
from textseg_core.documents.document import Document
from textseg_core.documents.encodings import decode_text
from textseg_core.documents.readers.markdown import read_markdown, read_plain
from textseg_core.documents.readers.transcripts.captions import read_captions
from textseg_core.documents.readers.transcripts.typed import with_speech
from textseg_core.documents.readers.transcripts.whisper import is_whisper, read_whisper
from textseg_core.errors import InputError

_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_BINARY_SUFFIXES = (".pdf", ".docx", ".epub")
TEXT_SUFFIXES = (".txt", ".md", ".markdown")
CAPTION_SUFFIXES = (".srt", ".vtt", ".sbv")
SUFFIXES = (*TEXT_SUFFIXES, *_HTML_SUFFIXES, *CAPTION_SUFFIXES, ".json", *_BINARY_SUFFIXES)

_OPENINGS = {
    ".vtt": re.compile(r"WEBVTT(?:\s|$)"),
    ".srt": re.compile(r"(?:\d+\s+)?\d+:\d+:\d+[,.]\d+ *-+>"),
    ".sbv": re.compile(r"\d+:\d+:\d+\.\d+ ?, ?\d+:\d+:\d+\.\d+[ \t]*[\r\n]"),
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
    """Read a document from a path, from bytes or from a file opened with "rb".

    The formats are plain text, Markdown, HTML, PDF, DOCX, EPUB, SRT, WebVTT, SBV and Whisper's
    JSON. The suffix of `name`, by default the path's, says which. With any other suffix the format
    is known by the content, or else is plain text. Give `encoding` for text that is not UTF-8,
    UTF-16 or Windows-1252.

    Raises `InputError` if the file is unreadable, damaged, encrypted or too large.
    """
    if isinstance(source, str | os.PathLike):
        content, name = _read_path(Path(source)), name or Path(source).name
    elif isinstance(source, bytes | bytearray | memoryview):
        content = bytes(source)
    else:
        content = _read_file(source)
    limits.check(len(content), limits.MAX_BYTES, "bytes")
    suffix = _format(content, PurePath(name or "").suffix.lower())
    if suffix in _BINARY_SUFFIXES:
        layout = _read_binary(content, suffix)
    else:
        text = decode_text(content, encoding, markup=suffix in ("", *_HTML_SUFFIXES))
        if not suffix:
            suffix = _text_format(text)
        # Editors add ".txt" on saving. SRT and SBV read well as text, but these two do not.
        elif suffix == ".txt" and (actual := _text_format(text)) in (".vtt", ".json"):
            suffix = actual
        layout = _read_text(text, suffix)
    return replace(assemble(layout), name=name or "", format=suffix)


def from_text(text: str) -> Document:
    """A string as a document of plain text, which is kept exactly."""
    return assemble(_read_text(text, ".txt"))


def from_paste(text: str) -> Document:
    """As `from_text`, but the content of a caption file or Whisper's JSON gives only its speech."""
    content = text.removeprefix("\N{BYTE ORDER MARK}")
    if (suffix := _text_format(content)) not in (*CAPTION_SUFFIXES, ".json"):
        return from_text(text)
    return replace(assemble(_read_text(content, suffix)), format=suffix)


def is_document(path: Path, encoding: str | None = None) -> bool:
    """Whether a file found in a folder is one to read. Most JSON files are not transcripts."""
    if path.suffix.lower() != ".json":
        return path.suffix.lower() in SUFFIXES
    try:
        content = _read_path(path)
        # Decoding a large file of other data would take much longer than this.
        if len(content) > limits.MAX_BYTES or b'"text"' not in content.replace(b"\0", b""):
            return False
        return is_whisper(decode_text(content, encoding))
    except InputError:
        return False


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


def _read_text(text: str, suffix: str) -> Layout:
    if suffix in _HTML_SUFFIXES:
        from textseg_core.documents.readers.html import read_html

        return with_speech(read_html(text))
    if suffix in CAPTION_SUFFIXES:
        return read_captions(text)
    if suffix == ".json":
        return read_whisper(text)
    return with_speech(read_plain(text) if suffix == ".txt" else read_markdown(text))


def _read_binary(content: bytes, suffix: str) -> Layout:
    """Each parser takes a while to import, so only the one in use is imported."""
    if suffix == ".pdf":
        from textseg_core.documents.readers.pdf.extraction import read_pdf

        return read_pdf(content)
    if suffix == ".docx":
        from textseg_core.documents.readers.docx import read_docx

        return with_speech(read_docx(content))
    from textseg_core.documents.readers.epub import read_epub

    return read_epub(content)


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
    if suffix in _BINARY_SUFFIXES and not actual and not content.startswith(_ZIP):
        state = f"is not {suffix[1:].upper()} inside" if content else "is empty"
        raise InputError(f"The file is named {suffix} but {state}. Save it again, or rename it.")
    return suffix


def _text_format(text: str) -> str:
    head = text.lstrip()[:1024]
    if head.startswith(("{", "[")) and is_whisper(text):
        return ".json"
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
