"""Files of titles to write for: a title a line, or JSON Lines with a `title`, such as a corpus."""

from pathlib import Path
from typing import NamedTuple

import msgspec

from textseg_core.errors import InputError
from textseg_core.preparing.entries import Notice
from textseg_core.preparing.json_records import is_json, json_records
from textseg_core.preparing.sources import SourceFile


class Title(NamedTuple):
    place: str
    text: str


class _Record(msgspec.Struct):
    title: str


def read_titles(path: Path) -> list[Title]:
    file = SourceFile(path)
    if file.suffix in (".csv", ".tsv"):
        raise InputError(
            f"{path} is a table, so a line may be a header or hold other columns. Save the titles "
            "alone as a .txt file."
        )
    try:
        text = file.text()
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    titles = []
    if file.suffix in (".json", ".jsonl") or is_json(text):
        for found in json_records(file, text, _Record):
            if isinstance(found, Notice):
                raise InputError(str(found))
            titles.append(Title(found[0], found[1].title))
    else:
        lines = enumerate((" ".join(line.split()) for line in text.split("\n")), start=1)
        titles = [Title(file.place(number), line) for number, line in lines if line]
    if not titles:
        raise InputError(f"{path} has no titles. Put one on each line.")
    return titles
