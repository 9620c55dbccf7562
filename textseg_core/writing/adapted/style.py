"""Offsets what likelihood alone rewards: saying little, and saying it again."""

import re
from collections.abc import Sequence

from textseg_core.text.stopwords import STOPWORDS
from textseg_core.writing.storylines import stem

NEW_WORD = 0.15
REUSED_WORD = -0.25
_ENOUGH_NEW_WORDS = 4

_LOWER_CASE_WORD = re.compile(r"\b[a-z]+(?:'[a-z]+)?")


def content_words(text: str) -> list[str]:
    """Names are left out, as they should recur."""
    return [word for word in _LOWER_CASE_WORD.findall(text) if word not in STOPWORDS]


def style(sentence: str, others: Sequence[str]) -> float:
    stems = [*map(stem, content_words(sentence))]
    new = len({*stems} - {*map(stem, content_words(" ".join(others)))})
    return NEW_WORD * min(new, _ENOUGH_NEW_WORDS) + REUSED_WORD * (len(stems) - new)
