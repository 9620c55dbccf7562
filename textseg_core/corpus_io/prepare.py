"""Reads a source in one format and writes the corpus folder, with a report of all it left out."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal, TextIO

import msgspec
from tqdm import tqdm

from textseg_core.corpus_io.sources import (
    SPLIT_NAMES,
    CorpusFormat,
    Entry,
    Findings,
    Notice,
    Severity,
    SourceFile,
)
from textseg_core.corpus_io.store import SPLITS, RecordStore
from textseg_core.errors import InputError
from textseg_core.files import new_folder, visible_entries, walk

REPORT = "report.txt"
_EXAMPLES = 5

Splits = Literal["own", "new", "test"]


@dataclass
class Summary:
    """What `prepare` did: the records in each split, and the notices by severity."""

    written: dict[str, int] = field(default_factory=dict)
    available: dict[str, int] = field(default_factory=dict)  # before the subset
    own_splits: set[str] = field(default_factory=set)
    notices: Counter[Severity] = field(default_factory=Counter)
    examples: list[Notice] = field(default_factory=list)

    def add(self, notice: Notice, report: TextIO) -> None:
        """Write a notice to the report, count it, and keep the first few as examples."""
        print(f"{notice.severity}: {notice}", file=report)
        self.notices[notice.severity] += 1
        if self.notices[notice.severity] <= _EXAMPLES:
            self.examples.append(notice)


def prepare(
    form: CorpusFormat,
    source: Path,
    out: Path,
    *,
    splits: Splits = "own",
    subset: Mapping[str, int] | None = None,
    encoding: str | None = None,
    skip_malformed: bool = False,
) -> Summary:
    """Write the source's records to the new folder `out`, as train, dev and test files."""
    summary = Summary()
    with new_folder(out) as folder:
        scratch = folder / "records.sqlite"
        try:
            with (
                closing(RecordStore(out.name, scratch)) as store,
                (folder / REPORT).open("w", encoding="utf-8", errors="backslashreplace") as report,
            ):
                for notice in collect(store, form, source, splits, encoding):
                    if notice.severity == Severity.MALFORMED and not skip_malformed:
                        raise InputError(f"{notice} Correct it, or pass --skip-malformed.")
                    summary.add(notice, report)
                summary.own_splits = store.own_splits
                _write(store, folder, subset or {}, summary)
        except sqlite3.OperationalError as error:
            raise InputError(f"Cannot write to {out}: {error}.") from None
        scratch.unlink()
        if not any(summary.available.values()):
            raise InputError("\n".join([f"{source} has no record.", *map(str, summary.examples)]))
    return summary


def collect(
    store: RecordStore, form: CorpusFormat, source: Path, splits: Splits, encoding: str | None
) -> Iterator[Notice]:
    """Read the source's records into the store's splits, and yield the notices on the way."""
    for found in tqdm(_read(form, source, splits, encoding), unit=" records", disable=None):
        if isinstance(found, Notice):
            yield found
            continue
        try:
            line = msgspec.json.encode(found.record)
        except UnicodeEncodeError:
            yield Notice(found.place, "Its text or its file's name is not valid Unicode.")
            continue
        if splits == "own" and found.split:
            store.own_splits.add(found.split)
        split = {"own": found.split or "train", "new": "train", "test": "test"}[splits]
        store.add(line, found.text, split, found.place)
    for place, original in store.drop_repeats():
        yield Notice(place, f"It repeats {original}.", Severity.LEFT_OUT)
    store.draw_missing_splits()


def _read(form: CorpusFormat, source: Path, splits: Splits, encoding: str | None) -> Findings:
    if not source.exists():
        raise InputError(f"{source} does not exist. Give a file or a folder.")
    names, unreadable = _SplitNames(form, source), list[Notice]()
    paths = walk(source, lambda path, cause: unreadable.append(Notice(str(path), cause)))
    neighbours = cache(_neighbours)
    for path in paths if source.is_dir() else [source]:
        folders = () if path == source else (names.top, *path.relative_to(source).parent.parts)
        file = SourceFile(path, encoding, folders, neighbours(path.parent) if form.paired else ())
        if folders and file.suffix not in form.suffixes:
            wanted = ", ".join(suffix or "no suffix" for suffix in form.suffixes)
            yield Notice(file.place(), f"This format's files have {wanted}.", Severity.LEFT_OUT)
            continue
        split = names.split_of(path) if splits == "own" else None
        try:
            for found in form.read(file):
                if isinstance(found, Entry):
                    found = found._replace(split=found.split or split)
                yield found
        except InputError as error:
            yield Notice(file.place(), str(error))
    yield from unreadable
    for folder in names.subjects:
        message = "Read as a subject. A split needs a train beside it, and no other folders."
        yield Notice(str(folder), message, Severity.NOTE)


def _neighbours(folder: Path) -> list[Path]:
    try:
        return sorted(visible_entries(folder), key=lambda path: path.name.lower())
    except OSError:  # a file can be readable in a folder that cannot be listed
        return []


class _SplitNames:
    """Finds the split that a file's name, or else the nearest of its folders, names."""

    def __init__(self, form: CorpusFormat, source: Path) -> None:
        self._form, self._source, self.top = form, source, source.resolve().name
        self.subjects: list[Path] = []  # the folders that only have a split's name
        self._of_folder = cache(self._find_for_folder)

    def split_of(self, path: Path) -> str | None:
        return self._of_name(path) or (
            None if path == self._source else self._of_folder(path.parent)
        )

    def _of_name(self, file: Path) -> str | None:
        words = re.findall("[a-z]+", file.name.lower()) if self._form.collection else []
        return next(filter(None, map(SPLIT_NAMES.get, reversed(words))), None)

    def _find_for_folder(self, folder: Path) -> str | None:
        if folder == self._source:
            return SPLIT_NAMES.get(self.top.lower()) if self._form.published else None
        if split := SPLIT_NAMES.get(folder.name.lower()):
            if self._form.published or self._holds_splits(folder.parent):
                return split
            self.subjects.append(folder)
        return self._of_folder(folder.parent)

    def _holds_splits(self, folder: Path) -> bool:
        """Whether it has train and another split, and no subfolder with any other name."""
        entries = visible_entries(folder)
        folders = {SPLIT_NAMES.get(path.name.lower()) for path in entries if path.is_dir()}
        files = {self._of_name(path) for path in entries if not path.is_dir()} - {None}
        return None not in folders and {"train"} < folders | files


def _write(store: RecordStore, folder: Path, subset: Mapping[str, int], summary: Summary) -> None:
    for split in SPLITS:
        available = summary.available[split] = store.count(split)
        summary.written[split] = min(available, subset.get(split, available))
        if summary.written[split]:
            with (folder / f"{split}.jsonl").open("wb") as file:
                file.writelines(line + b"\n" for line in store.lines(split, subset.get(split)))
