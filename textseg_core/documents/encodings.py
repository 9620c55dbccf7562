"""Bytes to text."""

import re

import charset_normalizer

from textseg_core.errors import InputError

# Unrestricted, the detector misreads short Windows-1252 files.
_DETECTED = ["utf_8", "utf_16", "utf_16_le", "cp1252"]
_BINARY = re.compile(r"[\x00-\x06]")
# Western and Unicode labels are often wrong, and need no declaring: they are detected.
_DECLARATION = re.compile(
    rb"""<(?:meta\s[^<>]{0,200}charset|\?xml\s[^<>]{0,200}encoding) ?= ?["']?"""
    rb"(?!utf|iso-?8859-1\b|latin-?1\b|(?:us-)?ascii)([\w-]{1,40})",
    re.IGNORECASE,
)
_HEAD = 4096  # bytes


def decode_text(content: bytes, encoding: str | None, *, markup: bool = False) -> str:
    """A file's text, in `encoding` or a detected one. `markup` may declare its own."""
    if encoding:
        try:
            text = content.decode(encoding)
        except UnicodeError as error:
            raise InputError(
                f"The file is not {encoding} text ({error}). Check `encoding`."
            ) from None
        except (LookupError, ValueError):
            raise InputError(f"Unknown encoding {encoding!r}. Try utf-8 or gb18030.") from None
    else:
        declared = _DECLARATION.search(content, 0, _HEAD) if markup else None
        allowed = ["utf_8", declared[1].decode()] if declared else _DETECTED
        # Valid UTF-8 is UTF-8, however odd its text: the detector's own ranking can garble it.
        matches = charset_normalizer.from_bytes(
            content, cp_isolation=allowed, threshold=1.0, preemptive_behaviour=False
        )
        match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
        text = "\0" if match is None else str(match)
    if _BINARY.search(text):
        raise InputError(
            "The file is binary, or is text in something other than UTF-8, UTF-16 or Windows-1252. "
            "If it is text, give its `encoding`, such as gb18030."
        )
    return text.removeprefix("\N{BYTE ORDER MARK}")
