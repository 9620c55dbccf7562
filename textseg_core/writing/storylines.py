"""A story's storyline: one RAKE keyword for each sentence, in order, none repeated."""

import re
from collections.abc import Iterable, Sequence

from textseg_core.text.rake import candidate_phrases, word_scores
from textseg_core.text.stopwords import STOPWORDS
from textseg_core.text.words import words

# These fit any plot, so they tell the writer nothing.
_FILLERS = """
go goes going went get gets getting got make makes made take takes took want wants wanted decide
decides decided begin began start started try tried came put said able named day time lot finally
suddenly eventually unfortunately luckily later recently today yesterday last next first two new
"""
NOT_KEYWORDS = STOPWORDS | frozenset(_FILLERS.split())
_ENDING = re.compile(r"(?<=\w{3})(?:e[sd]?|s|ing|ers?)$")


def stem(word: str) -> str:
    """The same for "kite" and "Kites", or for "baked" and "baking"."""
    return _ENDING.sub("", word.lower())


def is_new_keyword(word: str, used: Iterable[str]) -> bool:
    is_content = word[0].isalpha() and word.lower() not in NOT_KEYWORDS
    return is_content and stem(word) not in map(stem, used)


def mentions(text: str, keyword: str) -> bool:
    return set(words(keyword)) <= set(words(text))


def extract_storyline(sentences: Sequence[Sequence[str]]) -> list[str] | None:
    """None if some sentence has no word that an earlier one has not used."""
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
