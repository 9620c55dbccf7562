"""Reads a source in one format and writes the corpus folder, with a report of all it left out."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TextIO

import msgspec
from tqdm import tqdm

from textseg_core.errors import InputError
from textseg_core.folders import new_folder
from textseg_core.preparing.entries import Entry, Findings, Format, Kind, Notice
from textseg_core.preparing.pool import SPLITS, Pool
from textseg_core.preparing.sources import source_files

REPORT = "report.txt"
_EXAMPLES = 5

Splits = Literal["own", "new", "test"]


@dataclass
class Summary:
    written: dict[str, int] = field(default_factory=dict)
    available: dict[str, int] = field(default_factory=dict)  # before the subset
    own_splits: set[str] = field(default_factory=set)
    notices: Counter[Kind] = field(default_factory=Counter)
    examples: list[Notice] = field(default_factory=list)

    def add(self, notice: Notice, report: TextIO) -> None:
        print(f"{notice.kind}: {notice}", file=report)
        self.notices[notice.kind] += 1
        if self.notices[notice.kind] <= _EXAMPLES:
            self.examples.append(notice)


def prepare(
    form: Format,
    source: Path,
    out: Path,
    *,
    splits: Splits = "own",
    subset: Mapping[str, int] | None = None,
    encoding: str | None = None,
    skip_malformed: bool = False,
) -> Summary:
    summary = Summary()
    with new_folder(out) as folder:
        scratch = folder / "pool.sqlite"
        try:
            with (
                closing(Pool(scratch)) as pool,
                (folder / REPORT).open("w", encoding="utf-8", errors="backslashreplace") as report,
            ):
                findings = tqdm(_read(form, source, encoding), unit=" records", disable=None)
                for notice in _fill(pool, findings, splits, summary):
                    if notice.kind == Kind.MALFORMED and not skip_malformed:
                        raise InputError(f"{notice} Correct it, or pass --skip-malformed.")
                    summary.add(notice, report)
                _write(pool, folder, subset or {}, summary)
        except sqlite3.OperationalError as error:
            raise InputError(f"Cannot write to {out}: {error}.") from None
        scratch.unlink()
        if not any(summary.available.values()):
            raise InputError("\n".join([f"{source} has no record.", *map(str, summary.examples)]))
    return summary


def _read(form: Format, source: Path, encoding: str | None) -> Findings:
    for file in source_files(source, encoding):
        if file.folders and file.suffix not in form.suffixes:
            wanted = ", ".join(suffix or "no suffix" for suffix in form.suffixes)
            yield Notice(file.place(), f"This format's files have {wanted}.", Kind.LEFT_OUT)
            continue
        split = file.split(by_name=form.collection)
        try:
            for found in form.read(file):
                yield (
                    found._replace(split=found.split or split)
                    if isinstance(found, Entry)
                    else found
                )
        except InputError as error:
            yield Notice(file.place(), str(error))


def _fill(pool: Pool, findings: Findings, splits: Splits, summary: Summary) -> Iterator[Notice]:
    for found in findings:
        if isinstance(found, Notice):
            yield found
            continue
        try:
            line = msgspec.json.encode(found.record)
        except UnicodeEncodeError:
            yield Notice(found.place, "Its text or its file's name is not valid Unicode.")
            continue
        if splits == "own" and found.split:
            summary.own_splits.add(found.split)
        split = {"own": found.split or "train", "new": "train", "test": "test"}[splits]
        pool.add(line, found.text, split, found.place)
    for place, original in pool.drop_repeats():
        yield Notice(place, f"It repeats {original}.", Kind.LEFT_OUT)
    pool.draw_missing_splits()


def _write(pool: Pool, folder: Path, subset: Mapping[str, int], summary: Summary) -> None:
    for split in SPLITS:
        available = summary.available[split] = pool.count(split)
        summary.written[split] = min(available, subset.get(split, available))
        if summary.written[split]:
            with (folder / f"{split}.jsonl").open("wb") as file:
                file.writelines(line + b"\n" for line in pool.lines(split, subset.get(split)))
