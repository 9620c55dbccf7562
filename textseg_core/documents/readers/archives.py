"""ZIP archives of markup, opened within the limits."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from lxml import etree

from textseg_core.documents import limits
from textseg_core.errors import InputError, TooLargeError

_SMALL = 1_000_000  # bytes; below this, any packing ratio is harmless
_DAMAGE = (BadZipFile, zlib.error, EOFError, ExpatError, etree.XMLSyntaxError, NotImplementedError)
_MISSING_PART = (LookupError, OSError, ValueError, AttributeError, TypeError)


@contextmanager
def open_archive(content: bytes, kind: str) -> Iterator[ZipFile]:
    """Open a DOCX or EPUB. Damage found while it is open is raised as `InputError`."""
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


def check_markup(archive: ZipFile, names: list[str]) -> None:
    """Refuse these members if they hold too much markup, before any is parsed."""
    size = sum(archive.getinfo(name).file_size for name in names)
    limits.check(size, limits.MAX_MARKUP_BYTES, "bytes of markup")
    limits.check(sum(archive.read(name).count(b"<") for name in names), limits.MAX_TAGS, "tags")


def parse_xml(content: bytes, *, recover: bool = False) -> etree._Element:
    """Parse without expanding entities or fetching anything."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, recover=recover)
    return etree.fromstring(content, parser)
