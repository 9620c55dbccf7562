"""The API's OpenAPI description, made from the types that it reads and returns."""

from importlib.metadata import version
from types import NoneType
from typing import Any, get_args

import msgspec

from textseg_core import Segmentation, Story
from textseg_core.schema import exported_fields
from webapp.api.bodies import SegmentRequest, WriteRequest


class Error(msgspec.Struct, forbid_unknown_fields=True):
    """What is wrong, and what to do."""

    error: str


class Health(msgspec.Struct, forbid_unknown_fields=True):
    """The answer of a server that is up."""

    status: str


def describe(root: str) -> dict[str, Any]:
    """The description, for a server at the path `root`."""
    types = (SegmentRequest, WriteRequest, _body(Segmentation), _body(Story), Error, Health)
    _, schemas = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    fields = {k: v for k, v in schemas["SegmentRequest"]["properties"].items() if k != "text"}
    file = {"type": "string", "format": "binary"}
    upload = {"type": "object", "properties": {"file": file, **fields}, "required": ["file"]}
    refusals = {
        "400": _answer("Bad input, an unknown field included", Error),
        "413": _answer("Past a limit on size", Error),
        "503": _answer("A base could not be downloaded, or the writing queue is full", Error),
    }
    refusals["503"]["headers"] = {"Retry-After": {"schema": {"type": "integer"}}}
    segment = {
        "operationId": "segment",
        "summary": "Split a text or an uploaded document into topics",
        "requestBody": {
            "required": True,
            "content": _json(SegmentRequest) | {"multipart/form-data": {"schema": upload}},
        },
        "responses": {"200": _answer("The sentences and segments", Segmentation), **refusals},
    }
    write = {
        "operationId": "write",
        "summary": "Write a story for a title",
        "requestBody": {"required": True, "content": _json(WriteRequest)},
        "responses": {"200": _answer("The storyline and every draft", Story), **refusals},
    }
    health = {"operationId": "health", "responses": {"200": _answer("The server is up", Health)}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "TextSeg Studio", "version": version("textseg-studio")},
        "servers": [{"url": root or "/"}],
        "paths": {
            "/api/segment": {"post": segment},
            "/api/write": {"post": write},
            "/healthz": {"get": health},
        },
        "components": {"schemas": schemas},
    }


def _body(result: type) -> type:
    """The type of a result's `to_dict()`, in which a field that can be None may be absent."""
    fields: list[Any] = [
        (each.name, get_args(each.type)[0] | msgspec.UnsetType, msgspec.UNSET)
        if NoneType in get_args(each.type)
        else (each.name, each.type)
        for each in exported_fields(result)
    ]
    about = {"__doc__": result.__doc__}
    return msgspec.defstruct(
        result.__name__, fields, namespace=about, kw_only=True, forbid_unknown_fields=True
    )


def _answer(description: str, body: type) -> dict[str, Any]:
    return {"description": description, "content": _json(body)}


def _json(body: type) -> dict[str, Any]:
    return {"application/json": {"schema": {"$ref": f"#/components/schemas/{body.__name__}"}}}
