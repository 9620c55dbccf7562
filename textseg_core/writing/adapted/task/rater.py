"""Trains the critic's rater on rated sentences. The rest of the writer stays as it is."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Annotated, NamedTuple

import msgspec
import torch
from torch import Tensor
from torch.nn import functional as F
from tqdm import tqdm

from textseg_core.errors import InputError
from textseg_core.models.cards import Scores
from textseg_core.schema import NonNegative, Settings, parse
from textseg_core.training.task import Setup
from textseg_core.writing.adapted.critic import Critic, Review
from textseg_core.writing.adapted.decoder import Decoder
from textseg_core.writing.adapted.network import SURFACE_FEATURES, AdaptedSettings, Adapter, Rater

Sentence = Annotated[str, msgspec.Meta(pattern=r"\S")]


class Objective(Settings, frozen=True):
    """The `[objective]` table of a rater."""

    penalty: NonNegative = 0.001  # on the squared weights of the values


class Choice(msgspec.Struct, frozen=True):
    """Candidates for the sentence after `opening`, each with its rating."""

    title: str
    opening: list[Sentence]
    ratings: Annotated[dict[Sentence, float], msgspec.Meta(min_length=1)]


class Rated(NamedTuple):
    """Sentences' features, with their ratings."""

    features: Tensor  # [N, F]
    ratings: Tensor  # [N]


class RaterTask:
    """Ridge regression from sentences' features to their ratings."""

    monitor = "dev_loss"
    vocabulary = None

    def __init__(self, setup: Setup) -> None:
        if not setup.start:
            raise InputError("A rater reads a trained, adapted writer. Give one as --init.")
        self.settings = setup.settings(AdaptedSettings, ["rated"])
        self.objective = parse(setup.config.objective, Objective, "[objective]")
        splits = [
            [choice for corpus in setup.corpora for choice in corpus.read(split, Choice)]
            for split in ("train", "dev")
        ]
        if not all(splits):
            raise InputError("Both train and dev need rated sentences.")
        decoder = Decoder(setup.start)
        self.train, self.dev = ([*_read(decoder, split, setup.device)] for split in splits)
        self.network = Adapter(self.settings, decoder.llama.config).requires_grad_(False)
        self.rater = self.network.rater = Rater(decoder.llama.config).to(setup.device)
        self.rater.standardise(*_join(self.train))
        setup.start.load_weights(self.network, optional=("rater.",))

    def batches(self, size: int, random: Random) -> list[Rated]:
        """The candidates of `size` choices in each batch."""
        choices = random.sample(self.train, len(self.train))
        return [_join(choices[first : first + size]) for first in range(0, len(choices), size)]

    def loss(self, batch: Rated) -> Tensor:
        """The squared error, plus the penalty."""
        error = F.mse_loss(self.rater(batch.features), batch.ratings)
        return error + self.objective.penalty * self.rater.weight[SURFACE_FEATURES:].square().sum()

    def validate(self) -> Scores:
        """The dev loss, and the mean rating of the candidates that it and likelihood would pick."""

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
    """Each choice's features. An opening that the choice before has read is not read again."""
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
