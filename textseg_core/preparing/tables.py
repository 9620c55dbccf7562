"""The rows of a CSV file as a spreadsheet saves it: any usual separator, a title above."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from textseg_core.errors import InputError
from textseg_core.preparing.entries import Kind, Notice
from textseg_core.preparing.sources import SourceFile

_SEPARATORS = ",;\t|"
_ROWS_TO_HEADER = 20

Row = dict[str, str]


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
            yield Notice(place, "It is above the header.", Kind.LEFT_OUT)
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
    """Without the nameless columns at the end, where a stray separator would push text unseen."""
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
