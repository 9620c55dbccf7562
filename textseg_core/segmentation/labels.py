"""A short label for each segment, from its heading or the terms that set it apart."""

import math
import re
import string
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, filterfalse

from textseg_core.documents.document import Document
from textseg_core.documents.headings import DIVISION
from textseg_core.documents.markup import heading_words, markup_of
from textseg_core.text.words import STOPWORDS

MAX_LABEL = 70
_TERMS = 3
_CANDIDATES = 8
_USES = 5
_OPENING_TOKENS = 25
_COMMON = 0.3  # added inside the idf; with more, the document's subject leads every label
_READ = 4_000  # characters; a segment names its subject early, and more gives no better labels

# Indic and Arabic words hold combining marks, which `\w` does not match.
_MARKS = "".join(c for c in map(chr, range(0x300, 0x1100)) if unicodedata.category(c)[0] == "M")
_MARK = re.compile(rf"[^\w\s{_MARKS}]")
_IN_WORDS = (string.ascii_letters + string.digits + " -").encode()
# Each is searched for only in a text that has its sign.
_NOT_WORDS = [
    ("http", re.compile(r"http\S+")),
    ("\xad", re.compile("\xad")),
    ("-", re.compile(r"-(?:\r?\n(?=[a-z])|(?<!\w-))")),
    ("'", re.compile(r"'(?:s|t|d|m|ll|re|ve)\b")),
]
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
    """Ranks words by tf-idf across the segments, favouring nouns and the opening words.

    The names of `speakers` are left out, also where one calls another by name.
    """
    segments = [_Words(text) for text in texts]
    spread = Counter(chain.from_iterable(segment.counts for segment in segments))
    idf = {n: math.log(_COMMON + len(texts) / n) for n in set(spread.values())}
    skipped = _SKIPPED.union(" ".join(speakers).lower().split())
    labels = []
    for text, segment in zip(texts, segments, strict=True):
        counts, opening = segment.counts, set(segment.lowered[:_OPENING_TOKENS])
        # A word that is used once, and late, is needed only where a segment repeats too few.
        likely = [word for word, uses in counts.items() if uses > 1 or word in opening]
        words = _telling(likely, skipped)
        scores = {
            word: idf[spread[word]]
            * (counts[word] + counts.get(word + "s", 0))
            * (1.8 if word in opening else 1)
            for word in (words if len(words) >= _CANDIDATES else _telling(counts, skipped))
        }
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:_CANDIDATES]
        label = ", ".join(segment.terms({word: scores[word] for word in best}))
        labels.append(_shorten(label[:1].upper() + label[1:] or text[: 10 * MAX_LABEL]))
    return labels


def _telling(words: Iterable[str], skipped: frozenset[str]) -> list[str]:
    return [
        word
        for word in filterfalse(skipped.__contains__, words)
        if word[0].isalpha() and len(word) > (2 if word.isascii() else 1)
    ]


class _Words:
    """The `tokens` of a segment's opening, the same `lowered`, and their `counts`."""

    def __init__(self, text: str) -> None:
        opening = unicodedata.normalize("NFC", text[:_READ]).replace("’", "'")
        for sign, pattern in _NOT_WORDS:
            opening = pattern.sub("", opening) if sign in opening else opening
        # Replacing the few marks that a text has is several times quicker than matching its words.
        unusual = opening.encode(errors="ignore").translate(None, _IN_WORDS).decode()
        for mark in _MARK.findall("".join(set(unusual))):
            opening = opening.replace(mark, f" {mark} ")
        self.tokens, self.lowered = opening.split(), opening.lower().split()
        self.counts = Counter(self.lowered)

    def terms(self, scores: dict[str, float]) -> list[str]:
        """The best few of the scored words, each in the phrase that it mostly comes in."""
        places = {word: self._places(word) for word in scores}
        terms: list[str] = []
        used: set[str] = set()
        for word in sorted(scores, key=lambda w: -scores[w] * self._noun_weight(w, places[w])):
            if len(terms) == _TERMS:
                break
            if word.removesuffix("s") in used:
                continue
            # A use inside a sentence shows whether the word really has a capital.
            inner = (i for i in places[word] if i and self.lowered[i - 1] not in ".!?")
            at = next(inner, places[word][0])
            span = self._phrase(places[word]) or slice(at, at + 1)
            stems = {other.removesuffix("s") for other in self.lowered[span]}
            if not stems & used:
                used |= stems
                terms.append(" ".join(self.tokens[span]))
        return terms

    def _places(self, word: str) -> list[int]:
        """Where it is first used, a few times at most."""
        places = [self.lowered.index(word)]
        while len(places) < min(self.counts[word], _USES):
            places.append(self.lowered.index(word, places[-1] + 1))
        return places

    def _noun_weight(self, word: str, places: list[int]) -> float:
        """In place of a tagger: is the word seen at the start and the end of a noun phrase?"""
        lowered, last = self.lowered, len(self.lowered) - 1
        opens = not _BEFORE_NOUNS.isdisjoint([lowered[i - 1] for i in places if i])
        closes = not _AFTER_NOUNS.isdisjoint([lowered[i + 1] for i in places if i < last])
        inflected = word.endswith(("ed", "ly")) and not opens
        return (0.35 + 0.25 * opens + 0.4 * closes) * (0.3 if inflected else 1)

    def _phrase(self, places: list[int]) -> slice | None:
        """The two or three words that a word mostly comes in, if they recur or are a name."""
        near = (i for place in places for i in range(max(0, place - 2), place + 3))
        lowered = self.lowered
        content = {
            i
            for i in near
            if i < len(lowered) and lowered[i] not in STOPWORDS and lowered[i][0].isalpha()
        }
        for size in (3, 2):
            found: dict[tuple[str, ...], list[slice]] = {}
            for place in places:
                for start in range(place - size + 1, place + 1):
                    if content.issuperset(range(start, start + size)):
                        span = slice(start, start + size)
                        if len(set(lowered[span])) == size:
                            found.setdefault(tuple(lowered[span]), []).append(span)
            spans = max(found.values(), key=len, default=[])
            if 2 * len(spans) >= len(places) and (
                len(spans) > 1 or all(map(str.istitle, self.tokens[spans[0]]))
            ):
                return spans[-1]
        return None


def _shorten(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= MAX_LABEL else line[: MAX_LABEL - 1].rsplit(" ", 1)[0] + "…"
