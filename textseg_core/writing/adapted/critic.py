"""Judges each sentence of a story, and scores the story by that and by the rules it breaks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

import torch
from torch import Tensor

from textseg_core.writing.adapted import prompts
from textseg_core.writing.adapted.decoder import Decoder, Token
from textseg_core.writing.adapted.network import CHANGED_NAME, REPEAT, VERDICTS
from textseg_core.writing.adapted.rating import features, rate
from textseg_core.writing.adapted.sampling import trigrams
from textseg_core.writing.classroom import unfit_words
from textseg_core.writing.storylines import mentions

MISSED_KEYWORD, UNFIT, WEAK_OPENING = "missed keyword", "unfit for a class", "weak opening"

PENALTIES = {UNFIT: 9.0, CHANGED_NAME: 3.0, MISSED_KEYWORD: 0.25, REPEAT: 1.0}
_MISSED_OWN_KEYWORD = 8.0  # the user's word is kept even at the cost of a worse story
# Beside the rating's weight of 1. Chosen on dev, to agree with blind, model-labelled ratings.
SOUNDNESS = 0.15


class Judgement(NamedTuple):
    """The critic's view of one sentence. Reading can go on from its last token, `end`."""

    text: str
    end: Token
    soundness: float  # the log-probability that it has no fault
    fault: str  # the likeliest one
    features: Tensor
    rating: float


Review = Sequence[Judgement]


def texts(review: Review) -> list[str]:
    return [judgement.text for judgement in review]


class Critic:
    """Reviews stories for one title."""

    def __init__(self, decoder: Decoder, title: str) -> None:
        self.decoder = decoder
        self.heading = decoder.read(decoder.start, prompts.reviewing(title))

    @torch.inference_mode()
    def review(self, stories: Sequence[tuple[Review, Sequence[str]]]) -> list[Review]:
        """Judge stories, each given as an opening that is already judged and the rest's text."""
        decoder = self.decoder
        starts = [opening[-1].end if opening else self.heading for opening, _ in stories]
        lines = [
            [
                decoder.encode(prompts.number(n), prompts.line(s))
                for n, s in enumerate(new, len(old))
            ]
            for old, new in stories
        ]
        ends = decoder.read_ids(
            [(at, [*chain(*ids)]) for at, ids in zip(starts, lines, strict=True)]
        )
        runs = []
        for start, end, story in zip(starts, ends, lines, strict=True):
            tokens = iter(end.path(start))
            runs += [[*islice(tokens, len(ids))] for ids in story]

        verdicts = decoder.adapter.verdicts(torch.stack([run[-1].state for run in runs]))
        verdicts = verdicts.log_softmax(-1)  # [sentences, verdicts], with "sound" first
        faults = [VERDICTS[1 + index] for index in verdicts[:, 1:].argmax(1).tolist()]
        # A line's number and its end are not the sentence's own tokens.
        own = [run[1:-1] for run in runs]
        told = [(s, [*texts(old), *new[:n]]) for old, new in stories for n, s in enumerate(new)]
        read = zip(own, decoder.log_probabilities(own), told, strict=True)
        found = [
            features(tokens, probabilities, *context) for tokens, probabilities, context in read
        ]
        columns = (verdicts[:, 0].tolist(), faults, found, rate(decoder, found))
        rows = zip((run[-1] for run in runs), *columns, strict=True)
        return [[*old, *(Judgement(text, *next(rows)) for text in new)] for old, new in stories]


@dataclass(frozen=True)
class Scorer:
    """Scores a reviewed story. `own_storyline` says that the user chose its keywords."""

    storyline: Sequence[str]
    names: Sequence[str] = ()
    classroom: bool = True
    own_storyline: bool = False

    def penalty(self, fault: str) -> float:
        """What breaking this rule costs."""
        own = self.own_storyline and fault == MISSED_KEYWORD
        return _MISSED_OWN_KEYWORD if own else PENALTIES[fault]

    def total(self, review: Review) -> float:
        """The story's score. Higher is better."""
        return sum(self.each(review))

    def each(self, review: Review) -> list[float]:
        """Each sentence's rating and soundness, less its penalties."""
        sentences = texts(review)
        return [
            judgement.rating
            + SOUNDNESS * judgement.soundness
            - sum(map(self.penalty, self._broken_rules(sentences, place)))
            for place, judgement in enumerate(review)
        ]

    def fault(self, review: Review, place: int) -> str:
        """The gravest rule that a sentence breaks, or else the critic's guess at its fault."""
        # The critic has learnt no faults of a first sentence.
        guess = review[place].fault if place else WEAK_OPENING
        return next(self._broken_rules(texts(review), place), guess)

    def misses_keyword(self, sentences: Sequence[str], place: int) -> bool:
        """A user's keyword must be in its own sentence. The planner's may be in any."""
        text = sentences[place] if self.own_storyline else " ".join(sentences)
        return not mentions(text, self.storyline[place])

    def _broken_rules(self, sentences: Sequence[str], place: int) -> Iterator[str]:
        """The faults that need no model to find, the gravest first."""
        story = " ".join(sentences)
        if self.classroom and unfit_words(sentences[place]):
            yield UNFIT
        # A title name that the story lacks is charged to the second sentence.
        if place == 1 and not all(mentions(story, name) for name in self.names):
            yield CHANGED_NAME
        if self.misses_keyword(sentences, place):
            yield MISSED_KEYWORD
        if trigrams(sentences[place : place + 1]) & trigrams(sentences[:place]):
            yield REPEAT
