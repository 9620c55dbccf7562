"""The API's OpenAPI description, made from the types that it reads and returns."""

from importlib.metadata import version
from typing import Any

import msgspec

from textseg_core.segmentation.results import Agreement, Segment, Sentence
from textseg_core.writing.results import Draft
from webapp.api_requests import SegmentRequest, WriteRequest


class Segmentation(msgspec.Struct, forbid_unknown_fields=True):
    """Offsets count Unicode code points in `text`, which the segments tile."""

    model: str
    threshold: float
    text: str
    warnings: list[str]
    sentences: list[Sentence]
    segments: list[Segment]
    agreement: Agreement | msgspec.UnsetType = msgspec.UNSET


class Story(msgspec.Struct, forbid_unknown_fields=True):
    """There is one draft more than there were passes. `final` is the last one's text."""

    model: str
    title: str
    seed: int
    storyline: list[str]
    warnings: list[str]
    drafts: list[Draft]
    final: str


class Error(msgspec.Struct, forbid_unknown_fields=True):
    error: str


class Health(msgspec.Struct, forbid_unknown_fields=True):
    status: str


def describe(root: str) -> dict[str, Any]:
    types = (SegmentRequest, WriteRequest, Segmentation, Story, Error, Health)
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


def _answer(description: str, body: type) -> dict[str, Any]:
    return {"description": description, "content": _json(body)}


def _json(body: type) -> dict[str, Any]:
    return {"application/json": {"schema": {"$ref": f"#/components/schemas/{body.__name__}"}}}
