"""Readers of the line-based writing corpora, in the forms that their authors publish."""

import csv
import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from unicodedata import normalize

from msgspec import structs

from textseg_core.corpus_io.sources import (
    CorpusFormat,
    Entry,
    Findings,
    Notice,
    Severity,
    SourceFile,
)
from textseg_core.errors import InputError
from textseg_core.writing.corpus.records import StoryRecord, plan_stories, split_sentences
from textseg_core.writing.tokens import Truecaser

_STORY_LENGTH = 5
_EOT_LINE = re.compile(r"(.*?)<EOT>.*?<EOL>(.*)", re.IGNORECASE)
_EOT_MARK = re.compile(r"<EO[TL]>", re.IGNORECASE)
_TITLES, _STORIES = "title_line", "line_story"
_CASE_AS_IT_IS = Truecaser(Counter())


class PreparedStory(StoryRecord, frozen=True, omit_defaults=True):
    """A story as `prepare` writes it."""

    storyline: Sequence[str] = ()
    id: str = ""
    year: int | None = None


def story_entry(
    place: str,
    title: str,
    sentences: Sequence[str],
    *,
    name: str = "",
    year: int | None = None,
    split: str | None = None,
    planned: bool = True,
) -> Findings:
    """An entry for the story, with its storyline if `planned`, and any notices about it."""
    # Composed, because the tokenizer would cut a word at an accent that is stored apart.
    title, *sentences = (normalize("NFC", " ".join(text.split())) for text in (title, *sentences))
    text = " ".join(sentences)
    for part, content in (("title", title), ("text", text)):
        if not any(map(str.isalnum, content)):
            yield Notice(place, f"The {part} has no words.")
            return
    record = PreparedStory(title, sentences, not text.islower(), id=name, year=year)
    if planned:
        plans = plan_stories([record], _CASE_AS_IT_IS, len(sentences))
        if not plans:
            message = "A sentence has no keyword of its own, so a planner cannot learn from it."
            yield Notice(place, message, Severity.NOTE)
        elif len(sentences) != _STORY_LENGTH:
            message = f"Only a model with `sentences = {len(sentences)}` will learn from it."
            yield Notice(place, message, Severity.NOTE)
        if plans:
            record = structs.replace(record, storyline=plans[0].storyline)
    yield Entry(place, record, text, split)


def _read_eot(file: SourceFile) -> Findings:
    for number, line in file.lines():
        match = _EOT_LINE.fullmatch(line)
        if match and len(_EOT_MARK.findall(line)) == 2:
            yield from story_entry(file.place(number), match[1], split_sentences(match[2]))
        else:
            expected = "one 'title <EOT> storyline <EOL> story'"
            yield Notice(file.place(number), f"Expected {expected}, not {line[:40]!r}.")


def _read_tsv(file: SourceFile) -> Findings:
    """The two files share only the storyline, so they are joined on it."""
    name = file.path.name.lower()
    if _STORIES in name:
        yield from _join(_partner(file, _STORIES, _TITLES), file)
    elif _TITLES in name:
        stories = _partner(file, _TITLES, _STORIES)
        if not file.folders:  # in a folder, the stories' file has its own turn
            yield from _join(file, stories)
    else:
        raise InputError(
            f"Expected a pair of files named *{_TITLES}* and *{_STORIES}*. "
            "One table of titles and texts, with a header, is the format `texts`."
        )


def _partner(file: SourceFile, own: str, other: str) -> SourceFile:
    name = file.path.name.lower().replace(own, other)
    for path in file.path.parent.iterdir():
        if path.name.lower() == name:
            return replace(file, path=path)
    raise InputError(f"It needs {name} beside it: one has the titles, the other the stories.")


def _join(title_file: SourceFile, story_file: SourceFile) -> Findings:
    def key(storyline: str) -> str:
        return " ".join(storyline.lower().split())

    titles: dict[str, deque[tuple[str, str]]] = defaultdict(deque)
    for found in _pairs(title_file):
        if isinstance(found, Notice):
            yield found
        else:
            place, title, storyline = found
            titles[key(storyline)].append((place, title))
    for found in _pairs(story_file):
        if isinstance(found, Notice):
            yield found
            continue
        place, storyline, story = found
        if waiting := titles[key(storyline)]:
            yield from story_entry(place, waiting.popleft()[1], split_sentences(story))
        else:
            yield Notice(place, f"{title_file.path.name} has no title for {storyline[:40]!r}.")
    for storyline, waiting in titles.items():
        for place, _ in waiting:
            yield Notice(place, f"{story_file.path.name} has no story for {storyline[:40]!r}.")


def _pairs(file: SourceFile) -> Iterator[tuple[str, str, str] | Notice]:
    try:
        lines = list(file.lines())
    except InputError as error:
        yield Notice(file.place(), str(error))
        return
    for number, line in lines:
        try:
            cells = next(csv.reader([line], delimiter="\t", strict=True))
        except csv.Error:  # as published, a quotation mark is only text
            cells = line.split("\t")
        cells = [cell for cell in cells if cell.strip()]
        if len(cells) == 2:
            yield file.place(number), cells[0], cells[1]
        elif cells:
            message = f"Expected two columns with a tab between them, and found {len(cells)}."
            yield Notice(file.place(number), message)


def _read_acl(file: SourceFile) -> Findings:
    # Within a run of consecutive lines, the line number and the count rise together.
    runs = groupby(enumerate(file.lines()), key=lambda pair: pair[1][0] - pair[0])
    for _, run in runs:
        numbers, lines = zip(*(line for _, line in run), strict=True)
        place = file.place(numbers[0])
        if len(lines) == 2:
            yield from story_entry(place, lines[0], split_sentences(lines[1]), planned=False)
        else:
            expected = "two lines, a title and its abstract, and then a blank one"
            yield Notice(place, f"Expected {expected}; found {len(lines)} together.")


EOT = CorpusFormat(
    "eot",
    "title <EOT> storyline <EOL> story",
    _read_eot,
    (".txt", ".train", ".dev", ".valid", ".test", ""),
)
TSV = CorpusFormat("tsv", "title_line.tsv with line_story.tsv", _read_tsv, (".tsv", ".txt"))
ACL = CorpusFormat("acl", "title and abstract lines", _read_acl, (".txt", ".dat"))
