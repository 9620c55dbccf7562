"""Corpora of stories or abstracts, read into tokens and storylines."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import msgspec
from msgspec.structs import replace

from textseg_core.corpus_io.splits import Corpus
from textseg_core.documents.sentences import sentence_starts
from textseg_core.writing.storylines import extract_storyline
from textseg_core.writing.tokens import Truecaser, tokenize, tokenize_sentence

_MARKER = re.compile(r"</s>", re.IGNORECASE)
_AFTER_LONE_STOP = re.compile(r"(?<= [.!?]) (?![.!?)]|'')")

# The writer has no brackets, and an aside without them breaks its sentence.
_ASIDE = re.compile(r" ?(?:\([^()]*\)|\[[^\[\]]*\])")
_LINK = re.compile(r"https?:|www\.|github\.", re.IGNORECASE)


class StoryRecord(msgspec.Struct, frozen=True):
    """A story or abstract. One that is not `cased` is all in lower case."""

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
    """A story in tokens, with a keyword for each sentence."""

    title: list[str]
    storyline: list[str]
    sentences: list[list[str]]


def read_stories(corpora: Iterable[Corpus], split: str, since_year: int = 0) -> list[StoryRecord]:
    """The split's records from `since_year` on. One with no year is always read."""
    stored = (each for corpus in corpora for each in corpus.read(split, _Stored))
    return [each.record() for each in stored if (each.year or since_year) >= since_year]


def learn_case(records: Iterable[StoryRecord]) -> Truecaser:
    """Learn each word's usual case from the cased records."""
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


def split_sentences(text: str) -> list[str]:
    """A text's sentences, whether it is ordinary prose or a research corpus's tokens."""
    text = " ".join(text.split())
    if _MARKER.search(text):
        parts = _MARKER.split(text)
    elif text.islower() and _AFTER_LONE_STOP.search(text):
        parts = _AFTER_LONE_STOP.split(text)
    else:
        parts = [text[start:end] for start, end in pairwise([*sentence_starts(text), len(text)])]
    return [part.strip() for part in parts if part.strip()]


def condense(records: Iterable[StoryRecord], length: int) -> Iterator[StoryRecord]:
    """Fit abstracts to `length` sentences: the opening and the last. A shorter one is left out."""
    for record in records:
        plain = (_ASIDE.sub("", s) for s in record.sentences if not _LINK.search(s))
        sentences = [sentence for sentence in plain if any(map(str.isalpha, sentence))]
        if len(sentences) >= length:
            yield replace(record, sentences=[*sentences[: length - 1], sentences[-1]])
