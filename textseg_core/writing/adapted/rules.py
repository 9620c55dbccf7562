"""What may come next in a keyword or a sentence. The form of a story rests on these alone."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from textseg_core.text.words import words
from textseg_core.writing.adapted import prompts
from textseg_core.writing.classroom import unfit_words
from textseg_core.writing.storylines import is_new_keyword
from textseg_core.writing.tokens import SENTENCE_ENDS, is_one_sentence

_LETTER = "A-Za-zÀ-ÖØ-öø-ÿ"
# Without quotation marks and brackets, none can be left open.
PLAIN_PIECE = re.compile(rf" ?[{_LETTER}]+|'[a-z]*|[0-9,.!?:%'\n -]| [$&]")
_WORD = re.compile(rf" [{_LETTER}]+")
_MALFORMED = re.compile(r"  | [,.!?:%'-]|[,:%&$-][,.!?:'-]|[,:][^\d ]|[^\d]:")
_ABBREVIATION = re.compile(r"\b(?:Mrs?|Ms|Dr|St)\.$")
_CANNOT_END = frozenset({"a", "an", "and", "but", "or", "the", "my", "their", "because"})

Trigram = tuple[str, ...]


class Rule(Protocol):
    @property
    def max_tokens(self) -> int: ...

    def allows(self, text: str, piece: str) -> bool: ...

    def ends(self, text: str, piece: str) -> bool:
        """Whether `text` is finished, if this is what the model would write next."""


@dataclass(frozen=True)
class KeywordRule:
    used: Sequence[str]
    classroom: bool
    max_tokens = 5

    def allows(self, text: str, piece: str) -> bool:
        word = text + piece
        if not _WORD.fullmatch(word) or (self.classroom and unfit_words(word)):
            return False
        return is_new_keyword(word.strip(), self.used)

    def ends(self, text: str, piece: str) -> bool:
        return bool(text) and piece[0] in (" ", prompts.END, prompts.AFTER_KEYWORD)


@dataclass(frozen=True)
class SentenceRule:
    """One plain sentence in which no three words repeat from the story, so that nothing loops."""

    taken: frozenset[Trigram]
    classroom: bool
    max_tokens = 26

    def allows(self, text: str, piece: str) -> bool:
        longer = text + piece
        if not text:
            return piece[0] == " " and piece[1:2].isupper() and self._is_fit(longer)
        if piece == prompts.END or _MALFORMED.search(longer):
            return False
        if piece in SENTENCE_ENDS:
            return not _is_closed(longer) or _is_complete(longer)
        *earlier, last = _all_trigrams(longer) or [()]
        stutters = bool(last) and last[-1] == last[-2]
        return not (stutters or last in self.taken or last in earlier) and self._is_fit(longer)

    def ends(self, text: str, piece: str) -> bool:
        return _is_closed(text)

    def _is_fit(self, text: str) -> bool:
        return not (self.classroom and unfit_words(text[-40:]))


def trigrams(sentences: Iterable[str]) -> frozenset[Trigram]:
    return frozenset(gram for sentence in sentences for gram in _all_trigrams(sentence))


def _all_trigrams(text: str) -> list[Trigram]:
    tokens = words(text)
    return list(zip(tokens, tokens[1:], tokens[2:], strict=False))


def _is_closed(text: str) -> bool:
    return text.endswith(SENTENCE_ENDS) and not _ABBREVIATION.search(text)


def _is_complete(text: str) -> bool:
    return is_one_sentence(text.strip()) and words(text)[-1] not in _CANNOT_END
