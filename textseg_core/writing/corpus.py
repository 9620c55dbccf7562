"""Corpora of stories or abstracts, read into tokens and storylines."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from textseg_core.splits import read_split
from textseg_core.writing.sentences import split_sentences
from textseg_core.writing.storylines import extract_storyline
from textseg_core.writing.tokens import Truecaser, tokenize, tokenize_sentence


class StoryRecord(msgspec.Struct, frozen=True):
    title: str
    sentences: list[str]
    cased: bool = True


class _Stored(msgspec.Struct, frozen=True):
    title: str
    sentences: list[str] | None = None
    abstract: str | None = None
    cased: bool = True
    year: int | None = None

    def __post_init__(self) -> None:
        if self.sentences is None and self.abstract is None:
            raise ValueError("Object has neither `sentences` nor `abstract`")

    def record(self) -> StoryRecord:
        if text := self.abstract:
            return StoryRecord(self.title, split_sentences(text), not text.islower())
        return StoryRecord(self.title, self.sentences or [], self.cased)


@dataclass(frozen=True)
class PlannedStory:
    title: list[str]
    storyline: list[str]
    sentences: list[list[str]]


def read_stories(paths: Iterable[Path], split: str, since_year: int = 0) -> list[StoryRecord]:
    """A record with no year is always read."""
    stored = (each for path in paths for each in read_split(path, split, _Stored))
    return [each.record() for each in stored if (each.year or since_year) >= since_year]


def learn_case(records: Iterable[StoryRecord]) -> Truecaser:
    cased = (sentence for record in records if record.cased for sentence in record.sentences)
    return Truecaser.from_sentences(map(tokenize, cased))


def plan_stories(
    records: Iterable[StoryRecord], truecaser: Truecaser, length: int, *, keywords: bool = True
) -> list[PlannedStory]:
    """The records that have a title, `length` sentences and, if wanted, a keyword in each."""
    stories = []
    for record in records:
        sentences = [tokenize_sentence(sentence) for sentence in record.sentences]
        if record.cased:
            sentences = [[truecaser.opening(first), *rest] for first, *rest in sentences]
        else:
            sentences = [list(map(truecaser.usual, sentence)) for sentence in sentences]
        title = list(map(truecaser.usual, tokenize(record.title)))
        if title and len(sentences) == length:
            storyline = extract_storyline(sentences) if keywords else []
            if storyline or not keywords:
                stories.append(PlannedStory(title, storyline or [], sentences))
    return stories
