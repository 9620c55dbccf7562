"""A short label for each segment, from the terms that set it apart."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import regex

from textseg_core.text.stopwords import STOPWORDS

MAX_LABEL = 70
_TERMS = 3
_CANDIDATES = 12
_OPENING_TOKENS = 25

# Unlike `re`, `regex` counts combining marks as word characters, which Indic scripts need.
_TOKEN = regex.compile(r"\w+(?:[-\xad]\w+)*|[^\w\s]")
_NOT_WORDS = re.compile(r"https?://\S+|\xad|(?<=[a-z])-\r?\n(?=[a-z])|['’](?:s|t|d|m|ll|re|ve)\b")
_HEADING_MARKUP = re.compile(
    r"^[\s>]*#+\s|\s#+\s*$|[\r\n][=-]+\s*$|\]\([^()]*\)|\{#[^{}]*\}|[*`\[]"
)
_BEFORE_NOUNS = frozenset(
    ["the", "a", "an", "of", "its", "their", "his", "her", "each", "in", "for"]
)
_VAGUE_WORDS = """
actually another around based became become becomes began called came come comes didn different
doesn don example first following found four gave general get gets give given go goes going gonna
good got great include includes including isn keep keeps kind know known large later left let little
long look lot made main make makes mean means need needs new next number okay part people put right
said say says second see seen small sort take taken takes thing things think three time times took
two use used uses using want way went year years
"""
_SKIPPED = STOPWORDS | frozenset(_VAGUE_WORDS.split())


def heading_label(heading: str) -> str:
    return _shorten(_HEADING_MARKUP.sub("", heading[: 10 * MAX_LABEL]))


def phrase_labels(texts: Sequence[str]) -> list[str]:
    """Ranks words by tf-idf across the segments, favouring nouns and the opening words."""
    tokens = [_TOKEN.findall(_NOT_WORDS.sub("", text)) for text in texts]
    lowered = [list(map(str.lower, row)) for row in tokens]
    counts = [Counter(row) for row in lowered]
    nouns = {word for row in lowered for before, word in pairwise(row) if before in _BEFORE_NOUNS}
    weights = {
        word: math.log(1 + len(texts) / spread) * _noun_weight(word, word in nouns)
        for word, spread in Counter(word for count in counts for word in count).items()
        if word not in _SKIPPED and word[0].isalpha() and len(word) > (2 if word.isascii() else 1)
    }
    labels = []
    for text, row, lower, count in zip(texts, tokens, lowered, counts, strict=True):
        opening = set(lower[:_OPENING_TOKENS])
        scores = {
            word: weights[word] * (uses + count[word + "s"] + 0.75 * (word in opening))
            for word, uses in count.items()
            if word in weights
        }
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)[:_CANDIDATES]
        label = ", ".join(_terms(ranked, row, lower))
        labels.append(_shorten(label[:1].upper() + label[1:] or text[: 10 * MAX_LABEL]))
    return labels


def _noun_weight(word: str, seen_as_noun: bool) -> float:
    return (1.0 if seen_as_noun else 0.5) * (0.3 if word.endswith(("ed", "ly")) else 1.0)


def _terms(ranked: list[str], tokens: list[str], lowered: list[str]) -> list[str]:
    terms: list[str] = []
    used: set[str] = set()
    for word in ranked:
        if len(terms) == _TERMS:
            break
        if word.removesuffix("s") in used:
            continue
        places = [index for index, other in enumerate(lowered) if other == word]
        # A use inside a sentence shows whether the word really has a capital.
        at = next((i for i in places if i and lowered[i - 1] not in ".!?"), places[0])
        span = _phrase(places, tokens, lowered) or slice(at, at + 1)
        stems = {other.removesuffix("s") for other in lowered[span]}
        if not stems & used:
            used |= stems
            terms.append(" ".join(tokens[span]))
    return terms


def _phrase(places: list[int], tokens: list[str], lowered: list[str]) -> slice | None:
    """The two or three words that a word mostly comes in, if they recur or are a name."""
    for size in (3, 2):
        found: dict[tuple[str, ...], list[slice]] = {}
        for place in places:
            for start in range(max(0, place - size + 1), min(place, len(tokens) - size) + 1):
                span = slice(start, start + size)
                if all(word[0].isalpha() and word not in STOPWORDS for word in lowered[span]):
                    found.setdefault(tuple(lowered[span]), []).append(span)
        spans = max(found.values(), key=len, default=[])
        if 2 * len(spans) >= len(places) and (
            len(spans) > 1 or all(map(str.istitle, tokens[spans[0]]))
        ):
            return spans[-1]
    return None


def _shorten(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= MAX_LABEL else line[: MAX_LABEL - 1].rsplit(" ", 1)[0] + "…"
