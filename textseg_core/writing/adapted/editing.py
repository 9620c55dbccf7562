"""An editing pass: find the weakest sentences, try rewrites, keep those that help the story."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from statistics import fmean

from textseg_core.writing.adapted import prompts
from textseg_core.writing.adapted.critic import (
    MISSED_KEYWORD,
    PENALTIES,
    Critic,
    Review,
    Scorer,
    texts,
)
from textseg_core.writing.adapted.decoder import Token
from textseg_core.writing.adapted.drafting import Drafter
from textseg_core.writing.adapted.network import NON_SEQUITUR, VERDICTS
from textseg_core.writing.adapted.sampling import Candidate
from textseg_core.writing.results import Edit

EDITS_A_PASS = 3
MARGIN = 0.1  # the gain in score that an edit needs
_BEST_RATING = 5

# For the first sentence: rewrites that see the whole draft, and that see only what precedes.
REVISED, REDRAFTED = 2, 14
CONTINUED = 5  # for each later sentence, from each opening in the beam
REVIEWED = 5
BEAM = 3
_BOOST, _MENDING_BOOST = 3.0, 3.5


class Editor:
    """Holds one story through its editing passes. `locked` has the positions to leave alone."""

    def __init__(
        self,
        drafter: Drafter,
        title: str,
        scorer: Scorer,
        sentences: Sequence[str],
        locked: Container[int],
    ) -> None:
        critic = Critic(drafter.decoder, title)
        self.scorer = scorer
        self.rewriter = Rewriter(drafter, critic, self.scorer)
        (self.review,) = critic.review([([], sentences)])
        self.open = [place for place in range(len(sentences)) if place not in locked]
        # The other sentences depend on the first, so it starts as if it had been tried once.
        self.attempts = Counter([0])

    @property
    def sentences(self) -> list[str]:
        """The story as it stands."""
        return texts(self.review)

    def edit(self, onward: bool) -> Iterator[Edit]:
        """One pass. If `onward`, it first rewrites all that follows from the first weak sentence.

        A sentence that does not follow misleads those after it, which no single rewrite can mend.
        """
        waiting, singles = list(self.open), EDITS_A_PASS
        if onward and len(places := self._from_first_weak()) > 1:
            yield self._rewrite(places)
            singles = 1
        for _ in range(min(singles, len(waiting))):
            place = max(waiting, key=self._weakness)
            waiting.remove(place)
            self.attempts[place] += 1
            yield self._rewrite(range(place, place + 1))

    def _from_first_weak(self) -> range:
        """From the first open sentence below their mean, to the end or to a locked one."""
        scores = self.scorer.each(self.review)
        end, open_scores = len(scores), [scores[place] for place in self.open]
        first = next((p for p in self.open if p and scores[p] < fmean(open_scores)), end)
        return range(first, next((p for p in range(first, end) if p not in self.open), end))

    def _weakness(self, place: int) -> float:
        """How far below the best rating it is, discounted for each time that it was tried."""
        return (_BEST_RATING - self.scorer.each(self.review)[place]) / (1 + self.attempts[place])

    def _rewrite(self, places: range) -> Edit:
        fault, total = self.scorer.fault(self.review, places[0]), self.scorer.total
        stories, sampled = self.rewriter.rewrite(self.review, places, fault)
        best = max(stories, key=total, default=self.review)
        before, after = total(self.review), total(best)
        if kept := after > before + MARGIN:
            self.review = best
        return Edit(places[0], places[-1], fault, sampled, round(before, 2), round(after, 2), kept)


class Rewriter:
    """Searches for a better run of sentences, by a beam search that the score ranks."""

    def __init__(self, drafter: Drafter, critic: Critic, scorer: Scorer) -> None:
        self.drafter, self.critic, self.scorer = drafter, critic, scorer
        self.decoder, self.storyline = drafter.decoder, scorer.storyline

    def rewrite(self, story: Review, places: range, fault: str) -> tuple[list[Review], int]:
        """The best few stories that differ at `places`, and the number of sentences sampled."""
        first, rest = places[0], texts(story[places.stop :])
        # A keyword in the prompt gives a worse sentence than a boost, but is used more often.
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
        tries.sort(key=lambda t: -self._estimate(*t))
        distinct = {(*texts(o), c.text): (o, [c.text.strip()]) for o, c in tries}
        reviews = self.critic.review([*distinct.values()][:REVIEWED]) if distinct else []
        return sorted(reviews, key=self.scorer.total)[-BEAM:]

    def _estimate(self, opening: Review, candidate: Candidate) -> float:
        """An estimate of the story's score, which saves the critic from reading every candidate."""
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
