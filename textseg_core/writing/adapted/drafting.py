"""Drafts a sentence for a keyword: several candidates, then the best of them."""

from collections.abc import Mapping, Sequence

from textseg_core.errors import InputError
from textseg_core.writing.adapted import prompts
from textseg_core.writing.adapted.decoder import Token
from textseg_core.writing.adapted.names import CAPITALISED, NOT_NAMES
from textseg_core.writing.adapted.rating import content_words, features, rate
from textseg_core.writing.adapted.sampling import (
    PLAIN_PIECE,
    Candidate,
    Sampler,
    SentenceRule,
    trigrams,
)
from textseg_core.writing.storylines import mentions

CANDIDATES = 8
# With each new attempt at a sentence, the words that it must have are pushed harder.
_BOOSTS = (0.5, 3.0, 6.0)
_STOP_BOOST = 4.0
_LEAD_BOOST, _NAME_BOOST = 1.0, 5.0
REUSE_BOOST = -1.0
_OPENING_TEMPERATURE = 1.4  # a factor; at 1, one story in eight is about Tom
_NOT_YET_INTRODUCED = dict.fromkeys(("He", "She", "They", "It", "His", "Her", "There"), -9.0)


class Drafter:
    """Samples the sentences of one story. `names` are its title's characters."""

    def __init__(self, sampler: Sampler, title: str, names: Sequence[str], classroom: bool) -> None:
        self.sampler, self.decoder = sampler, sampler.decoder
        self.classroom = classroom
        # The decoding rules admit no other characters, so no other name could be spelt.
        self.names = [name for name in names if PLAIN_PIECE.fullmatch(name)]
        self.heading = self.decoder.read(self.decoder.start, prompts.writing(title, names))

    def opening(self, storyline: Sequence[str] | None) -> Token:
        """Where the first line starts. The dynamic schema has no storyline yet."""
        if storyline is None:
            return self.heading
        return self.decoder.read(self.heading, prompts.PLAN, prompts.line(" ".join(storyline)))

    def sentence(
        self,
        at: Token,
        place: int,
        keyword: str | None,
        others: Sequence[str],
        later: Sequence[str] = (),
    ) -> Candidate:
        """The best candidate with the keyword, if any, and the title's names not yet mentioned.

        It leans towards the words and names of the `later` sentences, so as to lead up to them.
        """
        wanted, ahead = self.wanted(keyword, others), " ".join(later)
        names = [word for word in CAPITALISED.findall(ahead) if word not in NOT_NAMES]
        leads = dict.fromkeys(content_words(ahead), _LEAD_BOOST) | dict.fromkeys(names, _NAME_BOOST)

        def rank(candidate: Candidate) -> tuple[bool, int, float]:
            used = [mentions(candidate.text, word) for word in wanted]
            return all(used[:1]), sum(used), self.rating(candidate, others if place else ())

        pool: list[Candidate] = []
        for boost in _BOOSTS:
            boosts = leads | dict.fromkeys(wanted, boost)
            must_stop = boost != _BOOSTS[0] and not pool
            starts, stop_bonus = [at] * CANDIDATES, must_stop * boost
            tries = self.candidates(starts, place, boosts, [*others, *later], stop_bonus)
            self.sampler.complete(tries)
            pool += [candidate for candidate in tries if candidate.finished]
            if any(rank(candidate)[0] for candidate in pool):
                break
        if not pool:
            raise InputError("The model could not finish a sentence. Lower the creativity.")
        return max(pool, key=rank)

    def rating(self, candidate: Candidate, earlier: Sequence[str]) -> float:
        """The rater's score for a candidate that follows the `earlier` sentences."""
        found = features(candidate.tokens, candidate.log_probabilities, candidate.text, earlier)
        return rate(self.decoder, [found])[0]

    def wanted(self, keyword: str | None, others: Sequence[str]) -> list[str]:
        """The keyword, and the title's names that the `others` do not yet mention."""
        unmet = [name for name in self.names if not mentions(" ".join(others), name)]
        return [keyword, *unmet] if keyword else unmet

    def candidates(
        self,
        starts: Sequence[Token],
        place: int,
        wanted: Mapping[str, float],
        others: Sequence[str],
        stop_bonus: float = 0,
    ) -> list[Candidate]:
        """Sentences to be sampled, which lean to the `wanted` words and away from the `others`."""
        words = dict.fromkeys(content_words(" ".join(others)), REUSE_BOOST)
        words |= {**({} if place else _NOT_YET_INTRODUCED), **wanted}
        boosts = {self.decoder.encode(f" {word}")[0]: boost for word, boost in words.items()}
        boosts[self.decoder.encode(".")[0]] = stop_bonus * _STOP_BOOST
        rule = SentenceRule(trigrams(others), self.classroom)
        return [
            Candidate(start, rule, dict(boosts), 1 if place else _OPENING_TEMPERATURE)
            for start in starts
        ]
