"""The JSON API. It keeps no state and reads no cookie, so it needs no CSRF token."""

from typing import Any

import msgspec
from flask import Blueprint, request

from textseg_core.documents.reading import from_paste, read_document
from textseg_core.errors import InputError
from textseg_core.writing.options import Capabilities, WriteOptions
from webapp.api.bodies import (
    SegmentRequest,
    WriteRequest,
    json_body,
    multipart_body,
    refuse_query,
    uploaded_file,
)
from webapp.api.openapi import describe
from webapp.catalogue import catalogue
from webapp.queue import finish, queue

blueprint = Blueprint("api", __name__, url_prefix="/api")
blueprint.before_request(refuse_query)


@blueprint.get("/openapi.json")
def description() -> dict[str, Any]:
    return describe(request.script_root)


@blueprint.post("/segment")
def segment() -> dict[str, Any]:
    is_form = request.mimetype == "multipart/form-data"
    body = multipart_body() if is_form else json_body(SegmentRequest)
    options = msgspec.structs.asdict(body)
    text, encoding = options.pop("text"), options.pop("encoding")
    model, upload = options.pop("model"), uploaded_file()
    if (text is None) == (upload is None):
        raise InputError("Send either `text` in JSON, or `file` in a multipart form.")
    if encoding and upload is None:
        raise InputError("`encoding` is for a `file`. Leave it out with `text`.")
    document = (
        from_paste(text)
        if upload is None
        else read_document(upload.stream, encoding, name=upload.filename)
    )
    if not document.sentences:
        raise InputError("The document is empty: there is no text to segment.")
    return catalogue().segmenter(model).segment(document, **options).to_dict()


@blueprint.post("/write")
def write() -> dict[str, Any]:
    arguments = msgspec.structs.asdict(json_body(WriteRequest))
    model = catalogue().choose(arguments.pop("model"), "writing")
    Capabilities(catalogue().checkpoints[model]).check(WriteOptions(**arguments))
    with queue().slot():
        return finish(catalogue().writer(model).stream(**arguments)).to_dict()
