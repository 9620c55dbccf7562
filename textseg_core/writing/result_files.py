"""Files of stories to score: JSON Lines of `Story.to_dict()`, or plain text with a story a line."""

from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

import msgspec

from textseg_core.errors import InputError
from textseg_core.preparing.entries import Notice
from textseg_core.preparing.json_records import is_json, json_records
from textseg_core.preparing.sources import SourceFile
from textseg_core.writing.sentences import split_sentences


@dataclass(frozen=True)
class Result:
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


def read_results(path: Path) -> list[Result]:
    file = SourceFile(path)
    try:
        text = normalize("NFC", file.text())
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if file.suffix not in (".json", ".jsonl") and not is_json(text):
        return [Result([split_sentences(line)]) for line in text.split("\n") if line.strip()]
    results: list[Result] = []
    for found in json_records(file, text, _Saved):
        if isinstance(found, Notice):
            raise InputError(str(found))
        place, saved = found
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
        results.append(Result(drafts, saved.title, saved.storyline, place))
    return results
