"""A story's score: the critic's judgement of each sentence, less the rules that it breaks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from textseg_core.writing.adapted.critic import Review, texts
from textseg_core.writing.adapted.network import CHANGED_NAME, REPEAT
from textseg_core.writing.adapted.rules import trigrams
from textseg_core.writing.classroom import unfit_words
from textseg_core.writing.storylines import mentions

MISSED_KEYWORD, UNFIT, WEAK_OPENING = "missed keyword", "unfit for a class", "weak opening"

PENALTIES = {UNFIT: 9.0, CHANGED_NAME: 3.0, MISSED_KEYWORD: 0.25, REPEAT: 1.0}
_MISSED_OWN_KEYWORD = 8.0  # a user's word is worth a worse story, and the planner's is not
# Beside the rating's weight of 1. Chosen on dev, to agree with blind, model-labelled ratings.
SOUNDNESS = 0.15


@dataclass(frozen=True)
class Scorer:
    storyline: Sequence[str]
    names: Sequence[str] = ()
    classroom: bool = True
    own_storyline: bool = False

    def penalty(self, fault: str) -> float:
        own = self.own_storyline and fault == MISSED_KEYWORD
        return _MISSED_OWN_KEYWORD if own else PENALTIES[fault]

    def total(self, review: Review) -> float:
        return sum(self.each(review))

    def each(self, review: Review) -> list[float]:
        sentences = texts(review)
        return [
            judgement.rating
            + SOUNDNESS * judgement.soundness
            - sum(map(self.penalty, self._broken_rules(sentences, place)))
            for place, judgement in enumerate(review)
        ]

    def fault(self, review: Review, place: int) -> str:
        # The critic has learnt no faults of a first sentence.
        guess = review[place].fault if place else WEAK_OPENING
        return next(self._broken_rules(texts(review), place), guess)

    def misses_keyword(self, sentences: Sequence[str], place: int) -> bool:
        """A user's word is due in its own sentence, and the planner's anywhere."""
        text = sentences[place] if self.own_storyline else " ".join(sentences)
        return not mentions(text, self.storyline[place])

    def _broken_rules(self, sentences: Sequence[str], place: int) -> Iterator[str]:
        """The faults that need no model to find, the gravest first."""
        story = " ".join(sentences)
        if self.classroom and unfit_words(sentences[place]):
            yield UNFIT
        # The title's characters are due by the second sentence.
        if place == 1 and not all(mentions(story, name) for name in self.names):
            yield CHANGED_NAME
        if self.misses_keyword(sentences, place):
            yield MISSED_KEYWORD
        if trigrams(sentences[place : place + 1]) & trigrams(sentences[:place]):
            yield REPEAT
