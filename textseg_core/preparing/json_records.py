"""The records of a JSON file, each with its line: one object, an array, or JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import TypeVar

import msgspec

from textseg_core.preparing.entries import Notice
from textseg_core.preparing.sources import SourceFile

T = TypeVar("T")

_GAP = re.compile(r"[\s,]*")
_NEXT_RECORD = re.compile(r"\n(?=\{)")


def is_json(text: str) -> bool:
    return bool(re.match(r'\s*(?:\[\s*)?\{\s*"', text))


def json_records(file: SourceFile, text: str, schema: type[T]) -> Iterator[tuple[str, T] | Notice]:
    """`json.loads` would know neither a record's line, nor where to go on after a bad one."""
    decoder, text = json.JSONDecoder(), text.rstrip()
    position = counted = 0
    line = 1
    if is_array := text.lstrip().startswith("["):
        if not text.endswith("]"):
            yield Notice(file.place(text.count("\n") + 1), "The JSON array is never closed.")
        position, text = text.index("[") + 1, text.removesuffix("]")
    while (gap := _GAP.match(text, position)) and (start := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, position = decoder.raw_decode(text, start)
            yield file.place(line), msgspec.convert(value, schema, strict=False)
        except msgspec.ValidationError as error:
            yield Notice(file.place(line), f"{error}.")
        except json.JSONDecodeError as error:
            message = f"Not JSON ({error.msg}: line {error.lineno}, column {error.colno})."
            following = None if is_array else _NEXT_RECORD.search(text, start)
            if not following and "\n" in text[start:]:
                message += " Nothing after it can be read."
            yield Notice(file.place(line), message)
            position = following.end() if following else len(text)
