"""Trains the critic's rater on rated sentences. The rest of the writer stays as it is."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Annotated, NamedTuple

import msgspec
import torch
from msgspec.structs import replace
from torch import Tensor
from torch.nn import functional as F
from tqdm import tqdm

from textseg_core.cards import Scores
from textseg_core.errors import InputError
from textseg_core.schema import NonNegative, Settings, parse
from textseg_core.splits import read_split
from textseg_core.training.task import Setup
from textseg_core.writing.adapted.critic import Critic, Review
from textseg_core.writing.adapted.decoder import Decoder
from textseg_core.writing.adapted.network import CUES, Adapter, Rater

Sentence = Annotated[str, msgspec.Meta(pattern=r"\S")]


class Objective(Settings, frozen=True):
    penalty: NonNegative = 0.001  # on the squared weights of the values


class Choice(msgspec.Struct, frozen=True):
    """Candidates for the sentence after `opening`, each with its rating."""

    title: str
    opening: list[Sentence]
    ratings: Annotated[dict[Sentence, float], msgspec.Meta(min_length=1)]


class Rated(NamedTuple):
    features: Tensor  # [N, F]
    ratings: Tensor  # [N]


class RaterTask:
    monitor = "dev_loss"
    vocabulary = None

    def __init__(self, setup: Setup) -> None:
        if not (setup.start and setup.start.config.architecture == "adapted"):
            raise InputError("A rater reads a trained, adapted writer. Give one as --init.")
        self.objective = parse(setup.config.objective, Objective, "[objective]")
        splits = [
            [choice for corpus in setup.corpora for choice in read_split(corpus, split, Choice)]
            for split in ("train", "dev")
        ]
        if not all(splits):
            raise InputError("Both train and dev need rated sentences.")
        decoder = Decoder(setup.start)
        self.train, self.dev = ([*_read(decoder, split, setup.device)] for split in splits)
        self.settings = replace(decoder.settings, rated=True)
        self.network = Adapter(self.settings, decoder.llama.shape).requires_grad_(False)
        self.rater = self.network.rater = Rater(decoder.llama.shape).to(setup.device)
        self.rater.standardise(*_join(self.train))

    def batches(self, size: int, random: Random) -> list[Rated]:
        choices = random.sample(self.train, len(self.train))
        return [_join(choices[first : first + size]) for first in range(0, len(choices), size)]

    def loss(self, batch: Rated) -> Tensor:
        error = F.mse_loss(self.rater(batch.features), batch.ratings)
        return error + self.objective.penalty * self.rater.weight[CUES:].square().sum()

    def validate(self) -> Scores:
        """`picked` is the mean rating of the rater's favourites, and `likeliest` of fluency's."""

        def mean_rating(picks: Iterator[Tensor]) -> float:
            chosen = [each.ratings[pick] for each, pick in zip(self.dev, picks, strict=True)]
            return torch.stack(chosen).mean().item()

        features, ratings = _join(self.dev)
        return {
            "dev_loss": F.mse_loss(self.rater(features), ratings).item(),
            "picked": mean_rating(self.rater(each.features).argmax() for each in self.dev),
            "likeliest": mean_rating(each.features[:, 0].argmax() for each in self.dev),
        }


def _read(decoder: Decoder, choices: Sequence[Choice], device: torch.device) -> Iterator[Rated]:
    """A choice that goes on from the one before it reuses that one's reading."""
    title, known = None, dict[tuple[str, ...], Review]()
    for choice in tqdm(choices, "reading", delay=5, mininterval=1):
        if choice.title != title:
            title, critic, known = choice.title, Critic(decoder, choice.title), {}
        opening = known.get((*choice.opening,), [])
        if choice.opening and not opening:
            (opening,) = critic.review([([], choice.opening)])
        reviews = critic.review([(opening, [text]) for text in choice.ratings])
        known = {(*choice.opening, review[-1].text): review for review in reviews}
        rows = torch.stack([review[-1].features for review in reviews])
        yield Rated(rows.to(device), torch.tensor([*choice.ratings.values()], device=device))


def _join(some: Sequence[Rated]) -> Rated:
    return Rated(*map(torch.cat, zip(*some, strict=True)))
