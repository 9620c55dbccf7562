"""An editing pass: find the weakest sentences, try rewrites, keep those that help the story."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from statistics import fmean

from textseg_core.writing.adapted.critic import Critic, texts
from textseg_core.writing.adapted.drafting import Drafter
from textseg_core.writing.adapted.rewriting import Rewriter
from textseg_core.writing.adapted.scoring import Scorer
from textseg_core.writing.results import Edit

EDITS_A_PASS = 3
MARGIN = 0.1  # the gain in score that an edit needs
_BEST_RATING = 5


class Editor:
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
        # All that follows was written to fit the opening, so it waits as if it had been tried.
        self.attempts = Counter([0])

    @property
    def sentences(self) -> list[str]:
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
        """A sentence that has been tried gives way to the next weakest."""
        return (_BEST_RATING - self.scorer.each(self.review)[place]) / (1 + self.attempts[place])

    def _rewrite(self, places: range) -> Edit:
        fault, total = self.scorer.fault(self.review, places[0]), self.scorer.total
        stories, sampled = self.rewriter.rewrite(self.review, places, fault)
        best = max(stories, key=total, default=self.review)
        before, after = total(self.review), total(best)
        if kept := after > before + MARGIN:
            self.review = best
        return Edit(places[0], places[-1], fault, sampled, round(before, 2), round(after, 2), kept)
