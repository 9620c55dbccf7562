"""The records of a JSON file and the rows of a CSV file, each with its line for messages."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

import msgspec

from textseg_core.corpus_io.sources import Notice, Severity, SourceFile
from textseg_core.errors import InputError

T = TypeVar("T")

_GAP = re.compile(r"[\s,]*")
_NEXT_RECORD = re.compile(r"\n(?=\{)")

_SEPARATORS = ",;\t|"
_ROWS_TO_HEADER = 20

Row = dict[str, str]


def is_json(text: str) -> bool:
    """Whether the text opens as a JSON object, or as an array of them."""
    return bool(re.match(r'\s*(?:\[\s*)?\{\s*"', text))


def json_records(file: SourceFile, text: str, schema: type[T]) -> Iterator[tuple[str, T] | Notice]:
    """Each record with its place, from one object, an array or JSON Lines.

    `json.loads` would give neither a record's line nor a way to go on after a bad one.
    """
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


def column_name(name: str) -> str:
    """Both "Story Title" and "story_title" give "storytitle"."""
    return re.sub(r"[\W_]", "", name.lower())


def table_rows(
    file: SourceFile, text: str, is_header: Callable[[Sequence[str]], bool], wanted: str
) -> Iterator[tuple[str, Row] | Notice]:
    """Each row's place and its cells by `column_name`. `wanted` describes the header."""
    separator, header_line, header = _find_header(text, is_header, wanted)
    for line, cells in _rows(text, separator):
        place = file.place(line)
        if line < header_line:
            yield Notice(place, "It is above the header.", Severity.LEFT_OUT)
        elif isinstance(cells, csv.Error):
            yield Notice(place, f"Not CSV ({cells}). Check this row's quotation marks.")
        elif _names(cells) == header:
            continue
        elif len(cells) < len(header) or any(cells[len(header) :]):
            advice = f" Quote a cell that holds {separator!r}." if len(cells) > len(header) else ""
            yield Notice(place, f"{len(cells)} cells, under a header of {len(header)}.{advice}")
        else:
            yield place, {name: cell for name, cell in zip(header, cells, strict=False) if name}


def _find_header(
    text: str, is_header: Callable[[Sequence[str]], bool], wanted: str
) -> tuple[str, int, list[str]]:
    for separator in _SEPARATORS:
        for line, cells in islice(_rows(text, separator), _ROWS_TO_HEADER):
            if isinstance(cells, list) and is_header(names := _names(cells)):
                if twice := [name for name in names if name and names.count(name) > 1]:
                    raise InputError(f"The header, on line {line}, has {twice[0]!r} twice.")
                return separator, line, names
    opening = text.strip().partition("\n")[0][:80]
    raise InputError(f"No header row names {wanted}. The file starts {opening!r}.")


def _names(cells: Sequence[str]) -> list[str]:
    """A row's column names. Nameless ones at the end are dropped, so text under them is caught."""
    names = list(map(column_name, cells))
    while names and not names[-1]:
        names.pop()
    return names


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str] | csv.Error]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            if any(cells := [cell.strip() for cell in next(reader)]):
                yield line, cells
        except csv.Error as error:
            yield line, error
        except StopIteration:
            return
