"""Judges each sentence of a story, given the title and the sentences before it."""

from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

import torch
from torch import Tensor

from textseg_core.writing.adapted import prompts
from textseg_core.writing.adapted.decoder import Decoder, Token
from textseg_core.writing.adapted.network import VERDICTS
from textseg_core.writing.adapted.rating import features, rate


class Judgement(NamedTuple):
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
    def __init__(self, decoder: Decoder, title: str) -> None:
        self.decoder = decoder
        self.heading = decoder.read(decoder.start, prompts.reviewing(title))

    @torch.inference_mode()
    def review(self, stories: Sequence[tuple[Review, Sequence[str]]]) -> list[Review]:
        """Each story is an opening that has been judged already, and the sentences after it."""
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
        found = [features(tokens, chances, *context) for tokens, chances, context in read]
        columns = (verdicts[:, 0].tolist(), faults, found, rate(decoder, found))
        rows = zip((run[-1] for run in runs), *columns, strict=True)
        return [[*old, *(Judgement(text, *next(rows)) for text in new)] for old, new in stories]
