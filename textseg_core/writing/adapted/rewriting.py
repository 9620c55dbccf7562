"""Searches for a better version of a run of sentences: a beam search, ranked by the critic."""

from collections.abc import Sequence
from statistics import fmean

from textseg_core.writing.adapted import prompts
from textseg_core.writing.adapted.critic import Critic, Review, texts
from textseg_core.writing.adapted.decoder import Token
from textseg_core.writing.adapted.drafting import Drafter
from textseg_core.writing.adapted.network import NON_SEQUITUR, VERDICTS
from textseg_core.writing.adapted.scoring import PENALTIES, Scorer
from textseg_core.writing.adapted.style import style

# For the first sentence: rewrites that see the whole draft, and that see only what precedes. Half
# of the latter are told the keyword, and half only lean towards it.
REVISED, REDRAFTED = 4, 12
CONTINUED = 4  # for each later sentence, from each opening in the beam
REVIEWED = 10
BEAM = 3
_BOOST, _MENDING_BOOST = 2.0, 3.5


class Rewriter:
    def __init__(self, drafter: Drafter, critic: Critic, scorer: Scorer) -> None:
        self.drafter, self.critic, self.scorer = drafter, critic, scorer
        self.decoder, self.storyline = drafter.decoder, scorer.storyline
        self._cues: dict[tuple[str, ...], Token] = {}

    def rewrite(self, story: Review, places: range, fault: str) -> tuple[list[Review], int]:
        """The best few stories that differ at `places`, and the number of sentences sampled."""
        first, rest = places[0], texts(story[places.stop :])
        starts = self._starts(story[:first], REDRAFTED)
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
            beam = self._extend([(each, self._starts(each, CONTINUED)) for each in beam], rest)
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
        tries.sort(key=lambda t: -fmean(t[1].log_probabilities) - style(t[1].text, texts(t[0])))
        distinct = {(*texts(o), c.text): (o, [c.text.strip()]) for o, c in tries}
        reviews = self.critic.review([*distinct.values()][:REVIEWED]) if distinct else []
        return sorted(reviews, key=self.scorer.total)[-BEAM:]

    def _starts(self, opening: Review, count: int) -> list[Token]:
        end = opening[-1].end if opening else self.critic.heading
        free = self.decoder.read(end, prompts.number(len(opening)))
        return [self._cue(opening), free] * (count // 2)

    def _cue(self, opening: Review) -> Token:
        """Where the drafter would start the sentence that follows these."""
        key, place = (*texts(opening),), len(opening)
        if key not in self._cues:
            before = self._cue(opening[:-1]) if place else self.drafter.opening(self.storyline)
            self._cues[key] = self.decoder.read(
                before,
                *map(prompts.line, key[-1:]),
                prompts.number(place),
                prompts.keyword(self.storyline[place]),
            )
        return self._cues[key]
