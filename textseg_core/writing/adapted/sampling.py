"""Constrained sampling: the rules for each next token, and a sampler that obeys them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import torch
from torch import Tensor

from textseg_core.text.words import words
from textseg_core.writing.adapted import prompts
from textseg_core.writing.adapted.decoder import Decoder, Token
from textseg_core.writing.classroom import unfit_words
from textseg_core.writing.storylines import is_new_keyword
from textseg_core.writing.tokens import SENTENCE_ENDS, is_one_sentence

_LETTER = "A-Za-zÀ-ÖØ-öø-ÿ"
# Quotation marks and brackets are forbidden, so that none can be left open.
PLAIN_PIECE = re.compile(rf" ?[{_LETTER}]+|'[a-z]*|[0-9,.!?:%'\n -]| [$&]")
_WORD = re.compile(rf" [{_LETTER}]+")
_MALFORMED = re.compile(r"  | [,.!?:%'-]|[,:%&$-][,.!?:'-]|[,:][^\d ]|[^\d]:")
_ABBREVIATION = re.compile(r"\b(?:Mrs?|Ms|Dr|St)\.$")
_CANNOT_END = frozenset({"a", "an", "and", "but", "or", "the", "my", "their", "because"})

Trigram = tuple[str, ...]

_TOP_PIECES = 64


class Rule(Protocol):
    """Says which token may come next. A `piece` is a token's text."""

    @property
    def max_tokens(self) -> int:
        """The length at which a candidate is given up."""

    def allows(self, text: str, piece: str) -> bool:
        """Whether the piece may follow `text`."""

    def ends(self, text: str, piece: str) -> bool:
        """Whether `text` is finished, if this is what the model would write next."""


@dataclass(frozen=True)
class KeywordRule:
    """One content word that is not among those `used`."""

    used: Sequence[str]
    classroom: bool
    max_tokens = 5

    def allows(self, text: str, piece: str) -> bool:
        """Whether the word would still be new, plain and fit to show."""
        word = text + piece
        if not _WORD.fullmatch(word) or (self.classroom and unfit_words(word)):
            return False
        return is_new_keyword(word.strip(), self.used)

    def ends(self, text: str, piece: str) -> bool:
        """Whether the piece would start something after the word."""
        return bool(text) and piece[0] in (" ", prompts.END, prompts.AFTER_KEYWORD)


@dataclass(frozen=True)
class SentenceRule:
    """One plain sentence in which no three words repeat from the story, so that nothing loops."""

    taken: frozenset[Trigram]
    classroom: bool
    max_tokens = 26

    def allows(self, text: str, piece: str) -> bool:
        """Whether the sentence would still be well formed, new and fit to show."""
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
        """Whether the sentence has its closing mark."""
        return _is_closed(text)

    def _is_fit(self, text: str) -> bool:
        return not (self.classroom and unfit_words(text[-40:]))


def trigrams(sentences: Iterable[str]) -> frozenset[Trigram]:
    """Every run of three words within a sentence."""
    return frozenset(gram for sentence in sentences for gram in _all_trigrams(sentence))


def _all_trigrams(text: str) -> list[Trigram]:
    tokens = words(text)
    return list(zip(tokens, tokens[1:], tokens[2:], strict=False))


def _is_closed(text: str) -> bool:
    return text.endswith(SENTENCE_ENDS) and not _ABBREVIATION.search(text)


def _is_complete(text: str) -> bool:
    return is_one_sentence(text.strip()) and words(text)[-1] not in _CANNOT_END


@dataclass
class Candidate:
    """A continuation that is being sampled. `end` is its last token so far."""

    end: Token
    rule: Rule
    # Added to a token's log-probability until it has been written, to steer towards a word.
    boosts: dict[int, float] = field(default_factory=dict)
    first_temperature: float = 1.0  # multiplies the temperature of its first piece
    text: str = ""
    log_probabilities: list[float] = field(default_factory=list)
    finished: bool = False

    @property
    def tokens(self) -> list[Token]:
        """Its own tokens, without the prompt's."""
        return self.end.path()[-len(self.log_probabilities) :]


class Sampler:
    """Top-k sampling, with its own random generator so that other threads cannot affect it."""

    def __init__(self, decoder: Decoder, plain: Tensor, temperature: float, seed: int) -> None:
        self.decoder, self.plain = decoder, plain
        self.temperature = max(temperature, 1e-3)
        self.generator = torch.Generator().manual_seed(seed)

    def complete(self, candidates: Sequence[Candidate]) -> None:
        """Extend each until its rule ends it, or unfinished to the rule's most tokens.

        Candidates with the same opening share its tokens, which are read once.
        """
        live = list(candidates)
        while live:
            ends = [*dict.fromkeys(candidate.end for candidate in live)]
            table = dict(zip(ends, self.decoder.next_log_probabilities(ends), strict=True))
            picks = [self._pick(candidate, table[candidate.end]) for candidate in live]
            going = [(c, pick) for c, pick in zip(live, picks, strict=True) if pick is not None]
            live = [candidate for candidate, _ in going]
            if steps := [*dict.fromkeys((c.end, (pick,)) for c, pick in going)]:
                reached = dict(zip(steps, self.decoder.read_ids(steps), strict=True))
                for candidate, pick in going:
                    candidate.end = reached[candidate.end, (pick,)]

    def _pick(self, candidate: Candidate, log_probabilities: Tensor) -> int | None:
        """Add a piece and return its id, or None if the candidate has come to its end."""
        scores = log_probabilities + self.plain  # [V]
        for index, boost in candidate.boosts.items():
            scores[index] += boost
        rule, text = candidate.rule, candidate.text
        if not text:
            scores /= candidate.first_temperature
        # The rest of the vocabulary is tried only if the rule forbids all of the top.
        for size in (min(_TOP_PIECES, len(scores)), int(self.plain.isfinite().sum())):
            for index in self._shuffled(scores, size):
                piece = self.decoder.pieces[index]
                if rule.ends(text, piece):
                    candidate.finished = True
                    return None
                if len(candidate.log_probabilities) < rule.max_tokens and rule.allows(text, piece):
                    candidate.text += piece
                    candidate.log_probabilities.append(float(log_probabilities[index]))
                    candidate.boosts.pop(index, None)
                    return index
            if len(candidate.log_probabilities) >= rule.max_tokens:
                break
        return None

    def _shuffled(self, scores: Tensor, size: int) -> list[int]:
        """The likeliest ids, as if drawn without replacement (the Gumbel trick)."""
        top = scores.topk(size)
        noise = torch.empty(size).exponential_(generator=self.generator).log()
        order = (top.values / self.temperature - noise).argsort(descending=True)
        return top.indices[order[: int(top.values.isfinite().sum())]].tolist()


def plain_pieces(decoder: Decoder) -> Tensor:  # [V]
    """0 for the pieces of plain English prose, and minus infinity for the rest."""
    return torch.tensor([0 if PLAIN_PIECE.fullmatch(p) else -torch.inf for p in decoder.pieces])
