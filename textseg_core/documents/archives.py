"""DOCX and EPUB: ZIP archives of markup."""

import io
import posixpath
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile, ZipInfo

import mammoth
from lxml import etree

from textseg_core.documents import limits
from textseg_core.documents.assembly import Outline
from textseg_core.documents.decoding import decode
from textseg_core.documents.html import read_html, read_pages
from textseg_core.errors import InputError, TooLargeError

_SMALL = 1_000_000  # bytes; below this, any packing ratio is harmless
_WORD_STYLES = "p[style-name='Title'] => h1:fresh"
_WORD_EXTRAS = {
    "word/comments.xml": "comments",
    "word/header": "page headers",
    "word/footer": "page footers",
}
_NOTE_BACKLINK = re.compile(r'<a href="#(?:foot|end)note-ref-\d+">↑</a>')
_DAMAGE = (BadZipFile, zlib.error, EOFError, ExpatError, etree.XMLSyntaxError, NotImplementedError)
_MISSING_PART = (LookupError, OSError, ValueError, AttributeError, TypeError)


def read_docx(content: bytes) -> Outline:
    with _open(content, "DOCX") as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
        _check_markup(archive, parts)
        extras = {
            name
            for part in parts
            for prefix, name in _WORD_EXTRAS.items()
            if part.filename.startswith(prefix) and b"</w:t>" in archive.read(part)
        }
        converted = mammoth.convert_to_html(
            io.BytesIO(content),
            style_map=_WORD_STYLES,
            include_embedded_style_map=False,
            convert_image=mammoth.images.img_element(lambda image: {}),
        )
    outline = read_html(_NOTE_BACKLINK.sub("", converted.value))
    if any("oMath" in message.message for message in converted.messages):
        extras.add("equations")
    if extras:
        outline.warnings.append(f"Left out: {', '.join(sorted(extras))}.")
    # Many people make a heading with bold type rather than a style.
    outline.guess_headings = all(kind != "heading" for _, kind, _ in outline.blocks)
    return outline


def read_epub(content: bytes) -> Outline:
    with _open(content, "EPUB") as archive:
        path = _xml(archive, "META-INF/container.xml").find(".//{*}rootfile").get("full-path")
        package = _xml(archive, path)
        files = {
            item.get("id"): posixpath.join(posixpath.dirname(path), unquote(item.get("href")))
            for item in package.iterfind(".//{*}manifest/{*}item")
        }
        references = package.iterfind(".//{*}spine/{*}itemref")
        spine = [posixpath.normpath(files[reference.get("idref")]) for reference in references]
        if "META-INF/encryption.xml" in archive.namelist():
            locked = _xml(archive, "META-INF/encryption.xml").iterfind(".//{*}CipherReference")
            if {unquote(reference.get("URI")) for reference in locked} & set(spine):
                raise InputError("The EPUB is encrypted (DRM). Use a copy that is not.")
        _check_markup(archive, [archive.getinfo(name) for name in spine])
        return read_pages([decode(archive.read(name), None) for name in spine])


@contextmanager
def _open(content: bytes, kind: str) -> Iterator[ZipFile]:
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            parts = archive.infolist()
            if any(part.flag_bits & 1 for part in parts):
                raise InputError(f"The {kind} is encrypted. Save a copy without a password.")
            # zipfile never yields more than a part's declared size, so that can be trusted.
            unpacked = sum(part.file_size for part in parts)
            if unpacked > max(_SMALL, limits.MAX_PACKING_RATIO * len(content)):
                raise TooLargeError(
                    f"The {kind} unpacks to more than {limits.MAX_PACKING_RATIO} times its size. "
                    "If it is a real document, save it as plain text."
                )
            yield archive
    except InputError:
        raise
    except RecursionError:
        raise TooLargeError(f"The {kind} is nested too deep. Save it as plain text.") from None
    except (*_DAMAGE, *_MISSING_PART) as error:
        raise InputError(
            f"The file is truncated, damaged or not really {kind} ({error}). Save it again."
        ) from None


def _check_markup(archive: ZipFile, parts: list[ZipInfo]) -> None:
    limits.check(sum(part.file_size for part in parts), limits.MAX_MARKUP_BYTES, "bytes of markup")
    limits.check(sum(archive.read(part).count(b"<") for part in parts), limits.MAX_TAGS, "tags")


def _xml(archive: ZipFile, name: str) -> etree._Element:
    _check_markup(archive, [archive.getinfo(name)])
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    return etree.fromstring(archive.read(name), parser)
