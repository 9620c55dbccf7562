"""An editing pass: find the weakest sentences, try rewrites, keep those that help the story."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence

from textseg_core.writing.adapted import prompts
from textseg_core.writing.adapted.critic import Critic, Review
from textseg_core.writing.adapted.drafting import Drafter
from textseg_core.writing.adapted.network import CHANGED_NAME, DRIFT, REPEAT
from textseg_core.writing.adapted.rules import trigrams
from textseg_core.writing.classroom import unfit_words
from textseg_core.writing.results import Edit
from textseg_core.writing.storylines import mentions

MISSED_KEYWORD, UNFIT = "missed keyword", "unfit for a class"

SENTENCES_A_PASS = 2
REWRITES = 12
REVIEWED = 6
MARGIN = 0.2
_PENALTIES = {MISSED_KEYWORD: 1.0, CHANGED_NAME: 2.0, REPEAT: 1.0, UNFIT: 5.0}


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
        (self.review,) = self.critic.review([], [sentences])
        self.open = [place for place in range(len(sentences)) if place not in locked]
        self.attempts: Counter[int] = Counter()

    @property
    def sentences(self) -> list[str]:
        return [judgement.text for judgement in self.review]

    def edit(self) -> Iterator[Edit]:
        """One pass."""
        waiting = list(self.open)
        for _ in range(min(SENTENCES_A_PASS, len(waiting))):
            scores = self._scores(self.review)
            # A sentence that has resisted before gives way to the next weakest.
            place = max(waiting, key=lambda p: -scores[p] / (1 + self.attempts[p]))
            waiting.remove(place)
            self.attempts[place] += 1
            yield self._rewrite(place)

    def _rewrite(self, place: int) -> Edit:
        fault = next(self._broken_rules(self.sentences, place), self.review[place].fault)
        following = self.sentences[place + 1 :]
        endings = [[rewrite, *following] for rewrite in self._propose(place, fault)]
        reviews = self.critic.review(self.review[:place], endings) if endings else [self.review]
        best = max(reviews, key=self._score)
        before, after = self._score(self.review), self._score(best)
        if kept := after > before + MARGIN:
            self.review = best
        return Edit(place, fault, len(endings), round(before, 2), round(after, 2), kept)

    def _propose(self, place: int, fault: str) -> list[str]:
        keyword, sentences = self.storyline[place], self.sentences
        # The reviser has learnt only the critic's faults.
        known = fault if fault not in (MISSED_KEYWORD, UNFIT) else DRIFT
        at = self.decoder.read(self.review[-1].end, prompts.fix(place, known, keyword))
        others = sentences[:place] + sentences[place + 1 :]
        absent = [name for name in self.drafter.names if not mentions(" ".join(others), name)]
        boosts = self.drafter.boosts([keyword, *absent], 3 if fault in _PENALTIES else 0.5)
        candidates = self.drafter.propose([at] * REWRITES, boosts, others)
        candidates.sort(key=lambda c: -sum(c.log_probabilities) / len(c.log_probabilities))
        texts = dict.fromkeys(candidate.text.strip() for candidate in candidates)
        return [text for text in texts if text != sentences[place]][:REVIEWED]

    def _score(self, review: Review) -> float:
        return sum(self._scores(review))

    def _scores(self, review: Review) -> list[float]:
        sentences = [judgement.text for judgement in review]
        return [
            judgement.score - sum(map(_PENALTIES.__getitem__, self._broken_rules(sentences, place)))
            for place, judgement in enumerate(review)
        ]

    def _broken_rules(self, sentences: Sequence[str], place: int) -> Iterator[str]:
        """The faults that need no model to find."""
        story = " ".join(sentences)
        if self.drafter.classroom and unfit_words(sentences[place]):
            yield UNFIT
        if place == self.open[0] and not all(mentions(story, n) for n in self.drafter.names):
            yield CHANGED_NAME
        if not mentions(story, self.storyline[place]):
            yield MISSED_KEYWORD
        if trigrams(sentences[place : place + 1]) & trigrams(sentences[:place]):
            yield REPEAT
