"""A short label for each segment, from its heading or the terms that set it apart."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, compress

from textseg_core.documents.document import Document
from textseg_core.documents.headings import DIVISION
from textseg_core.documents.markup import heading_words, markup_of
from textseg_core.text.words import STOPWORDS

MAX_LABEL = 70
_TERMS = 3
_CANDIDATES = 12
_OPENING_TOKENS = 25
_COMMON = 0.3  # added inside the idf; with more, the document's subject leads every label
_READ = 5_000  # characters; a segment names its subject early, and more gives no better labels

# Indic and Arabic words hold combining marks, which `\w` does not match.
_MARKS = "".join(c for c in map(chr, range(0x300, 0x1100)) if unicodedata.category(c)[0] == "M")
_TOKEN = re.compile(rf"\w[\w{_MARKS}-]*|[^\w\s]")
_NOT_WORDS = re.compile(r"http\S+|\xad|-\r?\n(?=[a-z])|['’](?:s|t|d|m|ll|re|ve)\b")
_BEFORE_NOUNS = frozenset(["the", "a", "an", "of", "its", "their", "his", "her", "each", "in"])
_AFTER_NOUNS = frozenset([".", ",", "of", "is", "are", "was", "were", "has", "have", "which"])
_VAGUE_WORDS = """
actually another around based became become becomes began big called came come comes day days didn
different doesn don early eight eleven example fifth fifty figure first five following forty found
four fourth gave general get gets give given go goes going gonna good got great half high hundred
include includes including isn keep keeps kind know known large last late later left let little long
look lot low made main make makes mean means million month months need needs new next nine number
okay old part people please put right said say says second see seen seven six small sort table take
taken takes ten terms thank thanks thing things think third thirty thousand three time times today
took twelve twenty two use used uses using want way week weeks went year years percent
january february april june july august september october november december
"""
_SKIPPED = STOPWORDS | frozenset(_VAGUE_WORDS.split())


def heading_labels(document: Document) -> dict[int, str]:
    """Each heading's label, by its offset. A bare "Chapter 3" takes in the title under it."""
    markup = markup_of(document)
    labels: dict[int, str] = {}
    for block in reversed(document.blocks):
        if block.kind == "heading":
            words = heading_words(document.text[block.start : block.end][:_READ], markup).strip()
            if DIVISION.fullmatch(words) and labels.get(block.end):
                words = f"{words.rstrip('.')}: {labels[block.end]}"
            labels[block.start] = _shorten(words)
    return labels


def phrase_labels(texts: Sequence[str], speakers: Iterable[str] = ()) -> list[str]:
    """Ranks words by tf-idf across the segments, favouring nouns and the opening words."""
    openings = (unicodedata.normalize("NFC", text[:_READ]) for text in texts)
    tokens = [_TOKEN.findall(_NOT_WORDS.sub("", opening)) for opening in openings]
    lowered = [" ".join(row).lower().split() for row in tokens]
    counts = [Counter(row) for row in lowered]
    every = list(chain.from_iterable(lowered))
    opens_noun = set(compress(every[1:], map(_BEFORE_NOUNS.__contains__, every)))
    closes_noun = set(compress(every, map(_AFTER_NOUNS.__contains__, every[1:])))
    skipped = _SKIPPED.union(" ".join(speakers).lower().split())
    weights = {
        word: math.log(_COMMON + len(texts) / spread)
        * _noun_weight(word, word in opens_noun, word in closes_noun)
        for word, spread in Counter(chain.from_iterable(counts)).items()
        if word not in skipped and word[0].isalpha() and len(word) > (2 if word.isascii() else 1)
    }
    labels = []
    for text, row, lower, count in zip(texts, tokens, lowered, counts, strict=True):
        opening = set(lower[:_OPENING_TOKENS])
        scores = {
            word: weights[word]
            * (uses + count.get(word + "s", 0))
            * (1.8 if word in opening else 1)
            for word, uses in count.items()
            if word in weights
        }
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)[:_CANDIDATES]
        label = ", ".join(_terms(ranked, row, lower))
        labels.append(_shorten(label[:1].upper() + label[1:] or text[: 10 * MAX_LABEL]))
    return labels


def _noun_weight(word: str, opens_noun: bool, closes_noun: bool) -> float:
    """In place of a tagger: has the word been seen at the start and the end of a noun phrase?"""
    inflected = word.endswith(("ed", "ly")) and not opens_noun
    return (0.35 + 0.25 * opens_noun + 0.4 * closes_noun) * (0.3 if inflected else 1)


def _terms(ranked: list[str], tokens: list[str], lowered: list[str]) -> list[str]:
    terms: list[str] = []
    used: set[str] = set()
    for word in ranked:
        if len(terms) == _TERMS:
            break
        if word.removesuffix("s") in used:
            continue
        places = list(compress(range(len(lowered)), map(word.__eq__, lowered)))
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
                if len({w for w in lowered[span] if w[0].isalpha()} - STOPWORDS) == size:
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
