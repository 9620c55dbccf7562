"""An editing pass: find the weakest sentences, try rewrites, keep those that help the story."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from statistics import fmean

from textseg_core.writing.adapted import prompts
from textseg_core.writing.adapted.critic import Critic, Review
from textseg_core.writing.adapted.decoder import Token
from textseg_core.writing.adapted.drafting import Drafter
from textseg_core.writing.adapted.network import NON_SEQUITUR, VERDICTS
from textseg_core.writing.adapted.scoring import PENALTIES, Scorer
from textseg_core.writing.adapted.style import style
from textseg_core.writing.results import Edit

SENTENCES_A_PASS = 2
REVISED, REDRAFTED = 8, 8  # rewrites that see the whole draft, and that see only what precedes
REVIEWED = 10
FINALISTS = 3
MARGIN = 0.3


class Editor:
    def __init__(
        self,
        drafter: Drafter,
        title: str,
        storyline: Sequence[str],
        sentences: Sequence[str],
        locked: Container[int],
    ) -> None:
        self.drafter, self.decoder, self.storyline = drafter, drafter.decoder, storyline
        self.critic = Critic(self.decoder, title)
        self.scorer = Scorer(storyline, drafter.names, drafter.classroom)
        (self.review,) = self.critic.review([([], sentences)])
        self.open = [place for place in range(len(sentences)) if place not in locked]
        self.attempts: Counter[int] = Counter()
        self.plan = drafter.opening(storyline)

    @property
    def sentences(self) -> list[str]:
        return [judgement.text for judgement in self.review]

    def edit(self) -> Iterator[Edit]:
        """One pass."""
        waiting = list(self.open)
        for _ in range(min(SENTENCES_A_PASS, len(waiting))):
            place = max(waiting, key=self._weakness)
            waiting.remove(place)
            self.attempts[place] += 1
            yield self._rewrite(place)

    def _weakness(self, place: int) -> float:
        """Fluency is left out, as an opening is always the least predictable sentence.

        A sentence that has been tried gives way to the next weakest.
        """
        score = self.scorer.each(self.review)[place] - self.review[place].fluency
        return (1 - score) / (1 + self.attempts[place])

    def _rewrite(self, place: int) -> Edit:
        fault, total = self.scorer.fault(self.review, place), self.scorer.total
        rewrites = self._propose(place, fault)
        best = max(self._reviews(place, rewrites), key=total, default=self.review)
        before, after = total(self.review), total(best)
        if kept := after > before + MARGIN:
            self.review = best
        return Edit(place, fault, len(rewrites), round(before, 2), round(after, 2), kept)

    def _propose(self, place: int, fault: str) -> list[str]:
        keyword, sentences = self.storyline[place], self.sentences
        others = sentences[:place] + sentences[place + 1 :]
        starts = [self._redrafting(place)] * REDRAFTED
        # The reviser has learnt the critic's faults only, and never those of a first sentence.
        cue = prompts.fix(place, fault if fault in VERDICTS else NON_SEQUITUR, keyword)
        starts += [self.decoder.read(self.review[-1].end, cue)] * REVISED if place else starts
        boost = 3 if fault in PENALTIES else 0.5
        wanted = dict.fromkeys(self.drafter.wanted(keyword, others), boost)
        candidates = self.drafter.propose(starts, place, wanted, others)
        candidates.sort(key=lambda c: -fmean(c.log_probabilities) - style(c.text, others))
        texts = dict.fromkeys(candidate.text.strip() for candidate in candidates)
        return [text for text in texts if text != sentences[place]][:REVIEWED]

    def _redrafting(self, place: int) -> Token:
        texts = []
        for number, keyword in enumerate(self.storyline[: place + 1]):
            texts += [prompts.number(number), prompts.keyword(keyword)]
            texts.append(prompts.line(self.sentences[number]))
        return self.decoder.read(self.plan, *texts[:-1])

    def _reviews(self, place: int, rewrites: Sequence[str]) -> list[Review]:
        """Whole stories, for those rewrites that follow best from the sentences before them."""
        if not rewrites:
            return []
        reviews = self.critic.review([(self.review[:place], [text]) for text in rewrites])
        if following := self.sentences[place + 1 :]:
            finalists = sorted(reviews, key=self.scorer.total)[-FINALISTS:]
            return self.critic.review([(review, following) for review in finalists])
        return reviews
