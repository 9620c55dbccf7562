"""Rapid Automatic Keyword Extraction (Rose et al. 2010)."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import groupby

from textseg_core.text.stopwords import STOPWORDS

Phrase = tuple[str, ...]


def candidate_phrases(tokens: Iterable[str], stopwords: Container[str] = STOPWORDS) -> list[Phrase]:
    """The runs of content words between stop words, numbers and punctuation."""
    runs = groupby(tokens, key=lambda token: token[0].isalpha() and token.lower() not in stopwords)
    return [tuple(run) for is_content, run in runs if is_content]


def word_scores(phrases: Sequence[Phrase]) -> dict[str, float]:
    """Each word's degree over its frequency: the mean length of the phrases that hold it."""
    degree: Counter[str] = Counter()
    frequency: Counter[str] = Counter()
    for phrase in phrases:
        for word in phrase:
            degree[word] += len(phrase)
            frequency[word] += 1
    return {word: degree[word] / frequency[word] for word in frequency}
