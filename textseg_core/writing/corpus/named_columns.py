"""Titles and texts under named columns or keys: the ROCStories CSV, and a user's own files."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from textseg_core.corpus_io.records import column_name, is_json, json_records, table_rows
from textseg_core.corpus_io.sources import (
    SPLIT_NAMES,
    CorpusFormat,
    Findings,
    Notice,
    Severity,
    SourceFile,
)
from textseg_core.errors import InputError
from textseg_core.writing.corpus.formats import story_entry
from textseg_core.writing.corpus.records import split_sentences

_TITLE = ("title", "storytitle", "headline")
_TEXT = ("text", "story", "abstract", "body", "content", "sentences", "sentence1")
_OTHERS = ("id", "storyid", "year", "split", "cased")
_NUMBERED = re.compile(r"sentence(\d+)")
_YEAR = re.compile(r"\b\d{4}\b")
_ROC_SENTENCES = [f"sentence{number}" for number in range(1, 6)]

Rows = Iterator[tuple[str, Mapping[str, Any]] | Notice]


def _read_rocstories(file: SourceFile) -> Findings:
    def is_header(names: Sequence[str]) -> bool:
        return _names_both(names) and set(names) >= set(_ROC_SENTENCES)

    rows = table_rows(file, file.text(), is_header, "storytitle and sentence1 to sentence5")
    return _entries(rows, required=_ROC_SENTENCES)


def _read_texts(file: SourceFile) -> Findings:
    text = file.text()
    if file.suffix in (".json", ".jsonl") or is_json(text):
        return _entries(json_records(file, text, dict[str, Any]))
    wanted = f"a title ({', '.join(_TITLE)}) and a text ({', '.join(_TEXT)})"
    return _entries(table_rows(file, text, _names_both, wanted))


def _names_both(names: Sequence[str]) -> bool:
    return any(name in _TITLE for name in names) and any(name in _TEXT for name in names)


def _entries(rows: Rows, required: Collection[str] = ()) -> Findings:
    seen = {*_TITLE, *_TEXT, *_OTHERS}
    for found in rows:
        if isinstance(found, Notice):
            yield found
            continue
        place, cells = found
        row = {column_name(key): value for key, value in cells.items() if value is not None}
        if unused := [name for name in row if name not in seen and not _NUMBERED.fullmatch(name)]:
            seen.update(unused)
            yield Notice(place, f"Not copied, here or below: {', '.join(unused)}.", Severity.NOTE)
        try:
            if empty := [name for name in required if not row[name]]:
                raise InputError(f"{empty[0]} is empty.")
            column = _one_of(_TEXT, row)
            yield from story_entry(
                place,
                _string(row, _one_of(_TITLE, row)),
                _sentences(row, column),
                name=str(row.get("id", row.get("storyid", ""))),
                year=_year(row),
                split=_split(row),
                planned=column != "abstract",
            )
        except InputError as error:
            yield Notice(place, str(error))


def _one_of(names: Sequence[str], row: Mapping[str, Any]) -> str:
    found = [name for name in names if name in row]
    if not found:
        raise InputError(f"It has none of {', '.join(names)}; only {', '.join(row) or 'nulls'}.")
    if len(found) > 1:
        raise InputError(f"Both {found[0]!r} and {found[1]!r} could be meant. Rename one.")
    return found[0]


def _sentences(row: Mapping[str, Any], column: str) -> list[str]:
    if column == "sentence1":
        numbered = sorted((int(m[1]), m[0]) for m in map(_NUMBERED.fullmatch, row) if m)
        sentences = [_string(row, name) for _, name in numbered]
    elif isinstance(row[column], list) and all(isinstance(item, str) for item in row[column]):
        sentences = row[column]
    else:
        sentences = split_sentences(_string(row, column))
    return [sentence for sentence in sentences if sentence.strip()]


def _string(row: Mapping[str, Any], name: str) -> str:
    if type(row[name]) not in (str, int):  # a title such as 1984 may be saved as a number
        raise InputError(f"{name!r} is not text: {str(row[name])[:40]}.")
    return str(row[name])


def _year(row: Mapping[str, Any]) -> int | None:
    """A spreadsheet may have saved it as 2016.0, or as a date."""
    cell = str(row.get("year", "")).strip()
    years = _YEAR.findall(cell)
    if cell and len(years) != 1:
        raise InputError(f"The year {cell[:40]!r} is not one number of four digits.")
    return int(years[0]) if years else None


def _split(row: Mapping[str, Any]) -> str | None:
    name = str(row.get("split", "")).strip().lower()
    if name and name not in SPLIT_NAMES:
        raise InputError(f"The split {name!r} is not train, dev or test.")
    return SPLIT_NAMES.get(name)


ROCSTORIES = CorpusFormat("rocstories", "the ROCStories CSV", _read_rocstories, (".csv", ".tsv"))
TEXTS = CorpusFormat(
    "texts",
    "your CSV or JSON Lines of titles and texts",
    _read_texts,
    (".csv", ".tsv", ".jsonl", ".json"),
    published=False,
)
