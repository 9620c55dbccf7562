"""Tells names from other words. In a title, the base's likelihoods decide."""

import re
from typing import NamedTuple

from textseg_core.text.words import STOPWORDS
from textseg_core.writing.adapted.decoder import Decoder

CAPITALISED = re.compile(r"\b[A-Z][a-z]+\b")
_CALENDAR = """
Monday Tuesday Wednesday Thursday Friday Saturday Sunday January February March July September
October November December Christmas Easter Halloween Thanksgiving Valentine
"""
NOT_NAMES = frozenset([*_CALENDAR.split(), *(word.strip(".").capitalize() for word in STOPWORDS)])

_WORD = re.compile(r"[^\W\d_]+|\d+|'s")
_LATIN = re.compile(r"[A-Za-zÀ-ɏ]+")
_OPENING = "This is a short story about"
_UNKNOWN_BELOW = -22.0  # log-probability


class TitleWords(NamedTuple):
    """A title's names, and its words that the base does not know."""

    names: list[str]
    unknown: list[str]


def read_title(decoder: Decoder, title: str) -> TitleWords:
    """Find a title's names and unknown words.

    A title's own capitals say nothing, so a name is a word that the base finds likelier with one.
    """
    reading, at, pending = TitleWords([], []), decoder.start, _OPENING
    for word in _WORD.findall(title.replace("’", "'")):
        forms = (word.lower(), word.capitalize())
        if word == "'s" or word.isdigit() or forms[1] in NOT_NAMES:
            pending += word if word == "'s" else f" {forms[0]}"
        elif not _LATIN.fullmatch(word):
            reading.unknown.append(word)
        else:
            at = decoder.read(at, pending) if pending else at
            ends = decoder.read_ids([(at, decoder.encode(f" {form}")) for form in forms])
            lower, capitalised = map(sum, decoder.log_probabilities([e.path(at) for e in ends]))
            at, pending = ends[capitalised > lower], ""
            if capitalised > lower and forms[1] not in reading.names:
                reading.names.append(forms[1])
            if max(lower, capitalised) < _UNKNOWN_BELOW:
                reading.unknown.append(word)
    return reading
