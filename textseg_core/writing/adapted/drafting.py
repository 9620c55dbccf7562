"""Plans a storyline and drafts its sentences: several candidates each, then the best of them."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from textseg_core.errors import InputError
from textseg_core.writing.adapted import prompts
from textseg_core.writing.adapted.decoder import Token
from textseg_core.writing.adapted.rules import KeywordRule, SentenceRule, trigrams
from textseg_core.writing.adapted.sampling import Candidate, Sampler
from textseg_core.writing.storylines import mentions

CANDIDATES = 8
# With each new attempt at a sentence, the words that it must have are pushed harder.
_BOOSTS = (0.5, 3.0, 6.0)
_STOP_BOOST = 4.0


class Drafter:
    def __init__(self, sampler: Sampler, title: str, names: Sequence[str], classroom: bool) -> None:
        self.sampler, self.decoder = sampler, sampler.decoder
        self.names, self.classroom = names, classroom
        self.heading = self.decoder.read(self.decoder.start, prompts.writing(title, names))

    def plan(self, length: int, given: Mapping[int, str]) -> list[str]:
        """The likeliest of several storylines. `given` fixes some words, by their place."""
        start = self.decoder.read(self.heading, prompts.PLAN)
        plans: list[tuple[Token, list[str], float]] = [(start, [], 0)] * CANDIDATES
        for place in range(length):
            if place in given:
                ids = self.decoder.encode(f" {given[place]}")
                ends = self.decoder.read_ids([(end, ids) for end, _, _ in plans])
                plans = [
                    (e, [*w, given[place]], s) for e, (_, w, s) in zip(ends, plans, strict=True)
                ]
                continue
            words = self._keywords([(end, [*used, *given.values()]) for end, used, _ in plans])
            plans = [
                (word.end, [*used, word.text.strip()], score + sum(word.log_probabilities))
                for word, (_, used, score) in zip(words, plans, strict=True)
            ]
        return max(plans, key=lambda plan: plan[2])[1]

    def keyword(self, at: Token, used: Sequence[str]) -> str:
        """The dynamic schema's next word."""
        words = self._keywords([(at, used)] * 2)
        return max(words, key=lambda word: sum(word.log_probabilities)).text.strip()

    def opening(self, storyline: Sequence[str] | None) -> Token:
        """Where the first line starts. The dynamic schema has no storyline yet."""
        if storyline is None:
            return self.heading
        return self.decoder.read(self.heading, prompts.PLAN, prompts.line(" ".join(storyline)))

    def sentence(self, at: Token, keyword: str, others: Sequence[str]) -> Candidate:
        """The likeliest candidate that has the keyword and the characters still to be met."""
        wanted = [keyword, *(name for name in self.names if not mentions(" ".join(others), name))]

        def rank(candidate: Candidate) -> tuple[bool, int, float]:
            used = [mentions(candidate.text, word) for word in wanted]
            # Crediting the first word would give every story the same few names.
            return used[0], sum(used), fmean(candidate.log_probabilities[not others :])

        pool: list[Candidate] = []
        for boost in _BOOSTS:
            boosts = self.boosts(wanted, boost)
            if boost != _BOOSTS[0] and not pool:
                boosts |= dict.fromkeys(self.decoder.encode("."), _STOP_BOOST * boost)
            pool += self.propose([at] * CANDIDATES, boosts, others)
            if any(mentions(candidate.text, keyword) for candidate in pool):
                break
        if not pool:
            raise InputError("The model could not finish a sentence. Lower the creativity.")
        return max(pool, key=rank)

    def propose(
        self, starts: Sequence[Token], boosts: Mapping[int, float], others: Sequence[str]
    ) -> list[Candidate]:
        """Whole sentences that repeat nothing of the `others`."""
        rule = SentenceRule(trigrams(others), self.classroom)
        candidates = [Candidate(start, rule, dict(boosts)) for start in starts]
        self.sampler.complete(candidates)
        return [candidate for candidate in candidates if candidate.finished]

    def boosts(self, words: Sequence[str], boost: float) -> dict[int, float]:
        return {self.decoder.encode(f" {word}")[0]: boost for word in words}

    def _keywords(self, starts: Sequence[tuple[Token, Sequence[str]]]) -> list[Candidate]:
        candidates = [Candidate(at, KeywordRule(used, self.classroom)) for at, used in starts]
        self.sampler.complete(candidates)
        return candidates
