"""Judges each sentence of a story, given the title and the sentences before it."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import torch

from textseg_core.writing.adapted import prompts
from textseg_core.writing.adapted.decoder import Decoder, Token
from textseg_core.writing.adapted.network import VERDICTS

FLUENCY_WEIGHT = 1.0


class Judgement(NamedTuple):
    text: str
    end: Token
    soundness: float  # the log-probability that it has no fault
    fault: str  # the likeliest one
    fluency: float  # its tokens' mean log-probability

    @property
    def score(self) -> float:
        return self.soundness + FLUENCY_WEIGHT * self.fluency


Review = Sequence[Judgement]


class Critic:
    def __init__(self, decoder: Decoder, title: str) -> None:
        self.decoder = decoder
        self.heading = decoder.read(decoder.start, prompts.reviewing(title))

    @torch.inference_mode()
    def review(self, opening: Review, endings: Sequence[Sequence[str]]) -> list[Review]:
        """Each whole story that an ending makes of the `opening`, which is not read again."""
        decoder, start = self.decoder, opening[-1].end if opening else self.heading
        lines = [
            [
                decoder.encode(prompts.number(n), prompts.line(s))
                for n, s in enumerate(e, len(opening))
            ]
            for e in endings
        ]
        ends = decoder.read_ids([(start, [i for ids in ending for i in ids]) for ending in lines])
        runs = []
        for end, ending in zip(ends, lines, strict=True):
            tokens = iter(end.path(start))
            runs += [[next(tokens) for _ in ids] for ids in ending]

        verdicts = decoder.adapter.verdicts(torch.stack([run[-1].state for run in runs]))
        verdicts = verdicts.log_softmax(-1)  # [sentences, verdicts], with "sound" first
        faults = [VERDICTS[1 + index] for index in verdicts[:, 1:].argmax(1).tolist()]
        # A line's number and its end are not the sentence's own tokens.
        fluency = map(fmean, decoder.log_probabilities([run[1:-1] for run in runs]))
        columns = zip(
            (run[-1] for run in runs), verdicts[:, 0].tolist(), faults, fluency, strict=True
        )
        return [[*opening, *(Judgement(text, *next(columns)) for text in e)] for e in endings]
