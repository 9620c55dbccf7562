"""Files of titles to write for, and of written stories to score: plain lines or JSON Lines."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar
from unicodedata import normalize

import msgspec

from textseg_core.corpus_io.records import is_json, json_records
from textseg_core.corpus_io.sources import Notice, SourceFile
from textseg_core.errors import InputError
from textseg_core.writing.corpus.records import split_sentences

T = TypeVar("T")


class Title(NamedTuple):
    """A title, and its file and line for messages."""

    place: str
    text: str


class _Record(msgspec.Struct):
    title: str


def read_titles(path: Path) -> list[Title]:
    """A title a line, or JSON Lines with a `title`, such as a corpus."""
    file = SourceFile(path)
    if file.suffix in (".csv", ".tsv"):
        raise InputError(
            f"{path} is a table, so a line may be a header or hold other columns. Save the titles "
            "alone as a .txt file."
        )
    text = _text(file)
    if _holds_json(file, text):
        titles = [Title(place, record.title) for place, record in _records(file, text, _Record)]
    else:
        lines = enumerate((" ".join(line.split()) for line in text.split("\n")), start=1)
        titles = [Title(file.place(number), line) for number, line in lines if line]
    if not titles:
        raise InputError(f"{path} has no titles. Put one on each line.")
    return titles


@dataclass(frozen=True)
class SavedStory:
    """A written story to score, as the sentences of each draft."""

    drafts: list[list[str]]
    title: str | None = None
    storyline: list[str] | None = None
    place: str = ""


class _Draft(msgspec.Struct):
    sentences: list[str]


class _Saved(msgspec.Struct):
    title: str | None = None
    storyline: list[str] | None = None
    drafts: list[_Draft] = []
    final: str | None = None


def read_results(path: Path) -> list[SavedStory]:
    """JSON Lines of `Story.to_dict()`, or plain text with a story a line."""
    file = SourceFile(path)
    text = normalize("NFC", _text(file))
    if not _holds_json(file, text):
        return [SavedStory([split_sentences(line)]) for line in text.split("\n") if line.strip()]
    results: list[SavedStory] = []
    for place, saved in _records(file, text, _Saved):
        drafts = [draft.sentences for draft in saved.drafts]
        if not drafts:
            if saved.final is None:
                raise InputError(f"{place}: A result needs `drafts` or `final`.")
            drafts = [split_sentences(saved.final)]
        if results and len(drafts) != len(results[0].drafts):
            raise InputError(
                f"{place}: It has {len(drafts)} drafts, and the first result "
                f"{len(results[0].drafts)}. Write them all with the same number of passes."
            )
        results.append(SavedStory(drafts, saved.title, saved.storyline, place))
    return results


def _text(file: SourceFile) -> str:
    try:
        return file.text()
    except InputError as error:
        raise InputError(f"{file.path}: {error}") from None


def _holds_json(file: SourceFile, text: str) -> bool:
    return file.suffix in (".json", ".jsonl") or is_json(text)


def _records(file: SourceFile, text: str, schema: type[T]) -> Iterator[tuple[str, T]]:
    """As `json_records`, but a bad record raises `InputError`."""
    for found in json_records(file, text, schema):
        if isinstance(found, Notice):
            raise InputError(str(found))
        yield found
