"""Chooses keywords: a whole storyline at once, or the next word of a dynamic one."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from textseg_core.writing.adapted import prompts
from textseg_core.writing.adapted.decoder import Token
from textseg_core.writing.adapted.rules import KeywordRule
from textseg_core.writing.adapted.sampling import Candidate, Sampler

PLANS = 16
# The likeliest storyline is made of words that fit any title. So this share of its likelihood
# under a title that says nothing counts against it (Li et al. 2016).
SPECIFICITY = 0.65
_NO_TITLE = "A Story"


class _Plan(NamedTuple):
    end: Token
    words: list[str]
    log_probability: float


class Planner:
    def __init__(self, sampler: Sampler, classroom: bool) -> None:
        self.sampler, self.decoder, self.classroom = sampler, sampler.decoder, classroom

    def storyline(self, heading: Token, length: int, given: Mapping[int, str]) -> list[str]:
        """The best of several. `given` fixes some words, by their place."""
        if len(given) == length:
            return [given[place] for place in range(length)]
        plans = [_Plan(self.decoder.read(heading, prompts.PLAN), [], 0)] * PLANS
        for place in range(length):
            plans = self._fix(plans, given[place]) if place in given else self._grow(plans, given)
        generic = self._generic([plan.words for plan in plans])
        scores = [p.log_probability - SPECIFICITY * g for p, g in zip(plans, generic, strict=True)]
        return plans[scores.index(max(scores))].words

    def keyword(self, at: Token, used: Sequence[str]) -> str:
        candidate = Candidate(at, KeywordRule(used, self.classroom))
        self.sampler.complete([candidate])
        return candidate.text.strip()

    def _grow(self, plans: Sequence[_Plan], given: Mapping[int, str]) -> list[_Plan]:
        words = [
            Candidate(plan.end, KeywordRule([*plan.words, *given.values()], self.classroom))
            for plan in plans
        ]
        self.sampler.complete(words)
        return [
            _Plan(word.end, [*before, word.text.strip()], score + sum(word.log_probabilities))
            for word, (_, before, score) in zip(words, plans, strict=True)
        ]

    def _fix(self, plans: Sequence[_Plan], word: str) -> list[_Plan]:
        ends = self.decoder.read_ids(
            [(plan.end, self.decoder.encode(f" {word}")) for plan in plans]
        )
        runs = [end.path(plan.end) for end, plan in zip(ends, plans, strict=True)]
        fits = map(sum, self.decoder.log_probabilities(runs))
        return [
            _Plan(end, [*before, word], score + fit)
            for end, fit, (_, before, score) in zip(ends, fits, plans, strict=True)
        ]

    def _generic(self, storylines: Sequence[Sequence[str]]) -> list[float]:
        decoder = self.decoder
        start = decoder.read(decoder.start, prompts.writing(_NO_TITLE, []), prompts.PLAN)
        ends = decoder.read_ids([(start, decoder.encode(f" {' '.join(s)}")) for s in storylines])
        return [*map(sum, decoder.log_probabilities([end.path(start) for end in ends]))]
