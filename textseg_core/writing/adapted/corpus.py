"""The stories that the adapter learns from: well formed, with their case, and fit for a class."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from textseg_core.text.stopwords import STOPWORDS
from textseg_core.writing.classroom import unfit_words
from textseg_core.writing.corpus import StoryRecord, plan_stories
from textseg_core.writing.tokens import Truecaser, is_one_sentence

CAPITALISED = re.compile(r"\b[A-Z][a-z]+\b")
_CALENDAR = """
Monday Tuesday Wednesday Thursday Friday Saturday Sunday January February March July September
October November December Christmas Easter Halloween Thanksgiving Valentine
"""
NOT_NAMES = frozenset([*_CALENDAR.split(), *(word.strip(".").capitalize() for word in STOPWORDS)])


@dataclass(frozen=True)
class Reference:
    title: str
    storyline: list[str]
    sentences: list[str]
    names: list[str]


def learn_names(records: Sequence[StoryRecord], truecaser: Truecaser) -> set[str]:
    """Words that open stories, and keep their capital inside a sentence."""
    openings = (CAPITALISED.match(" ".join(record.sentences)) for record in records)
    words = {match[0] for match in openings if match} - NOT_NAMES
    return {word for word in words if truecaser.opening(word) == word}


def references(
    records: Sequence[StoryRecord], truecaser: Truecaser, names: set[str], length: int
) -> list[Reference]:
    kept = []
    for record in records:
        text = " ".join(record.sentences)
        well_formed = record.cased and all(map(is_one_sentence, record.sentences))
        if well_formed and not unfit_words(f"{record.title} {text}"):
            cast = [word for word in dict.fromkeys(CAPITALISED.findall(text)) if word in names]
            for story in plan_stories([record], truecaser, length):
                kept.append(Reference(record.title, story.storyline, record.sentences, cast))
    return kept
