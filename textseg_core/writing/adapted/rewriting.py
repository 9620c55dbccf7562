"""Searches for a better version of a run of sentences: a beam search, ranked by the critic."""

from collections.abc import Sequence

from textseg_core.writing.adapted import prompts
from textseg_core.writing.adapted.critic import Critic, Review, texts
from textseg_core.writing.adapted.decoder import Token
from textseg_core.writing.adapted.drafting import Drafter
from textseg_core.writing.adapted.network import NON_SEQUITUR, VERDICTS
from textseg_core.writing.adapted.sampling import Candidate
from textseg_core.writing.adapted.scoring import MISSED_KEYWORD, PENALTIES, Scorer

# For the first sentence: rewrites that see the whole draft, and that see only what precedes.
REVISED, REDRAFTED = 2, 14
CONTINUED = 5  # for each later sentence, from each opening in the beam
REVIEWED = 5
BEAM = 3
_BOOST, _MENDING_BOOST = 3.0, 3.5


class Rewriter:
    def __init__(self, drafter: Drafter, critic: Critic, scorer: Scorer) -> None:
        self.drafter, self.critic, self.scorer = drafter, critic, scorer
        self.decoder, self.storyline = drafter.decoder, scorer.storyline

    def rewrite(self, story: Review, places: range, fault: str) -> tuple[list[Review], int]:
        """The best few stories that differ at `places`, and the number of sentences sampled."""
        first, rest = places[0], texts(story[places.stop :])
        # Being told the keyword makes a worse sentence than leaning towards it, but is surer.
        told = REDRAFTED // 2 if fault == MISSED_KEYWORD else 0
        starts = [self._start(story[:first])] * (REDRAFTED - told)
        if told:
            starts += [self._cue(story[:first])] * told
        if first:
            # The reviser has learnt the critic's faults only.
            known = fault if fault in VERDICTS else NON_SEQUITUR
            cue = prompts.fix(first, known, self.storyline[first])
            starts += [self.decoder.read(story[-1].end, cue)] * REVISED
        boost = _MENDING_BOOST if fault in PENALTIES else _BOOST
        beam = self._extend([(story[:first], starts)], rest, boost, story[first].text)
        sampled = len(starts)
        for _ in places[1:]:
            sampled += CONTINUED * len(beam)
            beam = self._extend([(each, [self._start(each)] * CONTINUED) for each in beam], rest)
        if beam and rest:
            beam = self.critic.review([(opening, rest) for opening in beam])
        return beam, sampled

    def _extend(
        self,
        openings: Sequence[tuple[Review, Sequence[Token]]],
        rest: Sequence[str],
        boost: float = _BOOST,
        faulty: str = "",
    ) -> list[Review]:
        """Sample a next sentence from each start of each opening, and keep the best."""
        tries = []
        for opening, starts in openings:
            place, others = len(opening), [*texts(opening), *rest]
            wanted = dict.fromkeys(self.drafter.wanted(self.storyline[place], others), boost)
            tries += [(opening, c) for c in self.drafter.candidates(starts, place, wanted, others)]
        self.drafter.sampler.complete([candidate for _, candidate in tries])

        tries = [(o, c) for o, c in tries if c.finished and c.text.strip() != faulty]
        tries.sort(key=lambda t: -self._promise(*t))
        distinct = {(*texts(o), c.text): (o, [c.text.strip()]) for o, c in tries}
        reviews = self.critic.review([*distinct.values()][:REVIEWED]) if distinct else []
        return sorted(reviews, key=self.scorer.total)[-BEAM:]

    def _promise(self, opening: Review, candidate: Candidate) -> float:
        """Its score as near as can be told without a review, which reads it again."""
        missed = self.scorer.misses_keyword([*texts(opening), candidate.text], len(opening))
        rating = self.drafter.rating(candidate, texts(opening))
        return self.scorer.total(opening) + rating - missed * self.scorer.penalty(MISSED_KEYWORD)

    def _start(self, opening: Review) -> Token:
        end = opening[-1].end if opening else self.critic.heading
        return self.decoder.read(end, prompts.number(len(opening)))

    def _cue(self, opening: Review) -> Token:
        """Where the drafter would start the sentence that follows these, told its keyword."""
        parts = []
        for place, text in enumerate([*texts(opening), ""]):
            parts += [prompts.number(place), prompts.keyword(self.storyline[place])]
            parts += [prompts.line(text)] if text else []
        return self.decoder.read(self.drafter.opening(self.storyline), *parts)
