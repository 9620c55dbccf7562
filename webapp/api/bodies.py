"""The bodies that the JSON API takes, and how they are read from a request."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import TypeVar

import msgspec
from flask import request
from werkzeug.datastructures import FileStorage

from textseg_core.errors import InputError
from textseg_core.schema import Settings, parse
from textseg_core.segmentation.kinds import Kind
from textseg_core.writing.options import WriteOptions

Body = TypeVar("Body")

_LISTS = ("split_at", "join_at")
_WHOLE_NUMBERS = ("n_segments", "min_chars", "max_chars", *_LISTS)
_SECONDS = ("min_seconds", "max_seconds")
_GROUPED_DIGITS = re.compile(r".*\d[.,]\d{3}\s*")


class SegmentRequest(Settings, frozen=True):
    """A text, or the encoding of an uploaded file, with the options for cutting it."""

    text: str | None = None
    model: str | None = None
    kind: Kind | None = None
    encoding: str | None = None
    threshold: float | None = None
    n_segments: int | None = None
    min_chars: int | None = None
    max_chars: int | None = None
    min_seconds: float | None = None
    max_seconds: float | None = None
    headings: bool = True
    split_at: tuple[int, ...] = ()
    join_at: tuple[int, ...] = ()


class WriteRequest(WriteOptions, frozen=True):
    """A title, with the options for writing its story."""

    model: str | None = None


def refuse_query() -> None:
    """Options in the address are an error, because they would otherwise be ignored."""
    if request.method == "POST" and (name := next(iter(request.args), None)) is not None:
        raise InputError(f"The address has {name!r:.60}. Send every option in the request's body.")


def json_body(schema: type[Body]) -> Body:
    """The current request's JSON, checked."""
    if not request.is_json:
        raise InputError("Send a JSON object, with Content-Type: application/json.")
    try:
        return msgspec.convert(
            json.loads(request.get_data(), object_pairs_hook=_without_repeats),
            schema,
            str_keys=True,
        )
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(f"The JSON is not valid: {error}") from None


def multipart_body() -> SegmentRequest:
    """The current request's form, checked. An empty field counts as absent."""
    given = [(name, value) for name, value in request.form.items(multi=True) if value]
    # Werkzeug decodes a field as UTF-8, and puts this mark in place of any other byte.
    if garbled := [name for name, value in given if "\N{REPLACEMENT CHARACTER}" in value]:
        raise InputError(
            f"The field {garbled[0]!r:.60} is not UTF-8, or has the replacement character U+FFFD. "
            "Send a document as `file`, whose encoding is detected."
        )
    typed = [(name, _form_value(name, value)) for name, value in given]
    fields = _without_repeats((name, value) for name, value in typed if name not in _LISTS)
    fields |= {listed: [value for name, value in typed if name == listed] for listed in _LISTS}
    return parse(fields, SegmentRequest, "The form is not valid", from_strings=True)


def uploaded_file() -> FileStorage | None:
    """The current request's document, if it has one."""
    names = [name for name, _ in request.files.items(multi=True)]
    if names not in ([], ["file"]):
        raise InputError(
            f"Send one file in each request, as `file`. This has {len(names)}, "
            f"as {', '.join(dict.fromkeys(names)):.100}."
        )
    return request.files.get("file")


def _without_repeats(pairs: Iterable[tuple[str, object]]) -> dict[str, object]:
    listed = list(pairs)
    for name, count in Counter(name for name, _ in listed).most_common(1):
        if count > 1:
            raise InputError(f"{name!r:.60} is given {count} times. Give it once.")
    return dict(listed)


def _form_value(name: str, text: str) -> float | str:
    """Numbers are read here, since msgspec refuses spellings such as ".5", "+2" and "007"."""
    if name in (*_WHOLE_NUMBERS, *_SECONDS) and _GROUPED_DIGITS.fullmatch(text):
        raise InputError(
            f"{name} is {text!r:.60}, where the mark could be a decimal point or separate "
            "thousands. Write it with digits only."
        )
    for kind in (int, float) if name in ("threshold", *_SECONDS, *_WHOLE_NUMBERS) else ():
        with suppress(ValueError):
            return kind(text)
    return text
