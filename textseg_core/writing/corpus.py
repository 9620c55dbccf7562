"""Story corpora, read into tokens and storylines."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from textseg_core.splits import read_split
from textseg_core.writing.storylines import extract_storyline
from textseg_core.writing.tokens import Truecaser, tokenize, tokenize_sentence


class StoryRecord(msgspec.Struct, frozen=True):
    title: str
    sentences: list[str]
    cased: bool = True


@dataclass(frozen=True)
class PlannedStory:
    title: list[str]
    storyline: list[str]
    sentences: list[list[str]]


def read_stories(paths: Iterable[Path], split: str) -> list[StoryRecord]:
    return [record for path in paths for record in read_split(path, split, StoryRecord)]


def learn_case(records: Iterable[StoryRecord]) -> Truecaser:
    cased = (sentence for record in records if record.cased for sentence in record.sentences)
    return Truecaser.from_sentences(map(tokenize, cased))


def plan_stories(
    records: Iterable[StoryRecord], truecaser: Truecaser, length: int
) -> list[PlannedStory]:
    """The records that have a title, `length` sentences and a keyword in each."""
    stories = []
    for record in records:
        sentences = [tokenize_sentence(sentence) for sentence in record.sentences]
        if record.cased:
            sentences = [[truecaser.opening(first), *rest] for first, *rest in sentences]
        else:
            sentences = [list(map(truecaser.usual, sentence)) for sentence in sentences]
        title = list(map(truecaser.usual, tokenize(record.title)))
        if title and len(sentences) == length and (storyline := extract_storyline(sentences)):
            stories.append(PlannedStory(title, storyline, sentences))
    return stories
