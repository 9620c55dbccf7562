"""A story's storyline: one RAKE keyword (Rose et al. 2010) for each sentence, none repeated."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import groupby

from textseg_core.text.words import STOPWORDS, words

# These fit any plot, so they tell the writer nothing.
_FILLERS = """
go goes going went get gets getting got make makes made take takes took want wants wanted decide
decides decided begin began start started try tried came put said able named day time lot finally
suddenly eventually unfortunately luckily later recently today yesterday last next first two new
"""
NOT_KEYWORDS = STOPWORDS | frozenset(_FILLERS.split())
_ENDING = re.compile(r"(?<=\w{3})(?:e[sd]?|s|ing|ers?)$")

Phrase = tuple[str, ...]


def stem(word: str) -> str:
    """The same for "kite" and "Kites", or for "baked" and "baking"."""
    return _ENDING.sub("", word.lower())


def is_new_keyword(word: str, used: Iterable[str]) -> bool:
    """Whether it is a content word that none of those `used` repeats, with any ending."""
    is_content = word[0].isalpha() and word.lower() not in NOT_KEYWORDS
    return is_content and stem(word) not in map(stem, used)


def mentions(text: str, keyword: str) -> bool:
    """Whether the text has the keyword, in any letter case."""
    return set(words(keyword)) <= set(words(text))


def extract_storyline(sentences: Sequence[Sequence[str]]) -> list[str] | None:
    """A keyword from each tokenised sentence, or None if one has only words that are taken."""
    phrases = [candidate_phrases(sentence, NOT_KEYWORDS) for sentence in sentences]
    scores = word_scores([phrase for sentence in phrases for phrase in sentence])
    storyline: list[str] = []
    for sentence in sentences:
        used = {keyword.lower() for keyword in storyline}
        # Reversed, so that a tie goes to the later word: in English, the head of its phrase.
        options = [w for w in reversed(sentence) if w[0].isalpha() and w.lower() not in used]
        if not options:
            return None
        storyline.append(max(options, key=lambda w: (w in scores, w.islower(), scores.get(w, 0))))
    return storyline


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
