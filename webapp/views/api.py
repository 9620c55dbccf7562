"""The JSON API. It keeps no state and reads no cookie, so it needs no CSRF token."""

import json
from contextlib import suppress
from typing import Any, TypeVar

import msgspec
from flask import Blueprint, request

from textseg_core.documents.reading import from_text, read_document
from textseg_core.errors import InputError
from textseg_core.schema import parse
from textseg_core.writing.abilities import Abilities
from webapp.api_requests import SegmentRequest, WriteRequest
from webapp.catalogue import catalogue
from webapp.connection import finish
from webapp.openapi import describe
from webapp.queue import queue

blueprint = Blueprint("api", __name__, url_prefix="/api")

Body = TypeVar("Body")

_NUMBERS = ("threshold", "n_segments", "min_chars", "max_chars")


@blueprint.get("/openapi.json")
def description() -> dict[str, Any]:
    return describe(request.script_root)


@blueprint.post("/segment")
def segment() -> dict[str, Any]:
    if request.mimetype == "multipart/form-data":
        fields: dict[str, object] = {name: value for name, value in request.form.items() if value}
        fields |= {name: _number(request.form[name]) for name in _NUMBERS if name in fields}
        for name in ("split_at", "join_at"):
            fields[name] = [*map(_number, request.form.getlist(name))]
        body = parse(fields, SegmentRequest, "The form is not valid", from_strings=True)
    else:
        body = _json_body(SegmentRequest)
    options = msgspec.structs.asdict(body)
    text, encoding = options.pop("text"), options.pop("encoding")
    model, upload = options.pop("model"), request.files.get("file")
    if (text is None) == (upload is None):
        raise InputError("Send either `text` in JSON, or `file` in a multipart form.")
    document = (
        from_text(text)
        if upload is None
        else read_document(upload.stream, encoding, name=upload.filename)
    )
    if not document.sentences:
        raise InputError("The document is empty: there is no text to segment.")
    return catalogue().segmenter(model).segment(document, **options).to_dict()


@blueprint.post("/write")
def write() -> dict[str, Any]:
    arguments = msgspec.structs.asdict(_json_body(WriteRequest))
    model = catalogue().choose(arguments.pop("model"), "writing")
    Abilities(catalogue().checkpoints[model]).check(**arguments)
    with queue().seat():
        return finish(catalogue().writer(model).stream(**arguments)).to_dict()


def _number(text: str) -> float | str:
    """msgspec reads only JSON's spellings, which leave out ".5", "+2" and "007"."""
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text


def _json_body(schema: type[Body]) -> Body:
    if not request.is_json:
        raise InputError("Send a JSON object, with Content-Type: application/json.")
    try:
        return msgspec.convert(json.loads(request.get_data()), schema, str_keys=True)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(f"The JSON is not valid: {error}") from None
