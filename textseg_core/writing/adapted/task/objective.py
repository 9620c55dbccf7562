"""Trains one adapter to plan, draft and revise, and the critic with it."""

from collections.abc import Sequence
from random import Random

import torch
from msgspec.structs import replace
from torch import Tensor
from torch.nn import functional as F
from tqdm import tqdm

from textseg_core.errors import InputError
from textseg_core.models import hub
from textseg_core.models.cards import Scores
from textseg_core.schema import NonNegative, Positive, Settings, parse
from textseg_core.training.task import Setup
from textseg_core.writing.adapted.llama import Llama, LlamaConfig, Projection, ancestry
from textseg_core.writing.adapted.network import AdaptedSettings, Adapter, read_tokenizer
from textseg_core.writing.adapted.task.examples import PARTS, Batch, BatchBuilder
from textseg_core.writing.adapted.task.stories import (
    Corrupter,
    TrainingStory,
    learn_names,
    training_stories,
)
from textseg_core.writing.corpus.records import learn_case, read_stories

CRITIC = "critic"

# The stories of an epoch take these roles in turn.
_ROLES = (
    *(BatchBuilder.static, BatchBuilder.review, BatchBuilder.revise, BatchBuilder.plan) * 2,
    *(BatchBuilder.dynamic, BatchBuilder.review, BatchBuilder.plan, BatchBuilder.plan),
)


class Objective(Settings, frozen=True):
    """The `[objective]` table of an adapted writer."""

    # A laptop gets through a small part of the corpus, so an epoch is a sample of it.
    epoch_stories: Positive = 1500
    dev_stories: Positive = 60
    planner_weight: NonNegative = 0.2
    editor_weight: NonNegative = 0.3
    critic_weight: NonNegative = 0.6


class AdaptedTask:
    """Learns the LoRA updates and the critic's head. The base stays frozen."""

    monitor = "dev_loss"
    vocabulary = None

    def __init__(self, setup: Setup) -> None:
        config, start = setup.config, setup.start
        self.device = setup.device
        self.objective = parse(config.objective, Objective, "[objective]")
        self.settings = replace(setup.settings(AdaptedSettings, ["rated"]), rated=False)
        if start and start.settings(AdaptedSettings).rated:
            tqdm.write(
                "The starting model's rater is left out, since it fits only the adapter that it "
                "was trained on. Train one again after this run, with configs/story-rater.toml."
            )
        records = read_stories(setup.corpora, "train")
        truecaser, length = learn_case(records), self.settings.sentences
        names = learn_names(records, truecaser)
        self.train = training_stories(records, truecaser, names, length)
        dev = training_stories(read_stories(setup.corpora, "dev"), truecaser, names, length)
        if not (self.train and dev and length > 1):
            raise InputError(
                f"Both train and dev need titled, cased stories of {length} sentences."
            )
        self.corrupter = Corrupter(self.train)

        self.dtype: torch.dtype = getattr(torch, config.training.precision)
        folder = hub.fetch(self.settings.base)
        with hub.reading_base(folder, "Llama"):
            self.tokenizer = read_tokenizer(folder)
            self.network = Adapter(self.settings, LlamaConfig.read(folder))
            self.base = Llama(folder, self._project, str(self.device))
        if start:
            start.load_weights(self.network, optional=("rater.",))
        size = config.training.batch_size
        self.dev = self._batches(dev[: self.objective.dev_stories], size, Random(0))

    def batches(self, size: int, random: Random) -> list[Batch]:
        """A sample of the stories, which take the skills in turn."""
        stories = random.sample(self.train, min(len(self.train), self.objective.epoch_stories))
        return self._batches(stories, size, random)

    def loss(self, batch: Batch) -> Tensor:
        """The weighted losses of the planner, writer, editor and critic."""
        return self._weigh({part: _mean(each) for part, each in self._losses(batch).items()})

    def validate(self) -> Scores:
        """The dev loss, each skill's perplexity, and the critic's loss."""
        batches = [self._losses(batch) for batch in self.dev]
        means = {part: _mean(torch.cat([each[part] for each in batches])) for part in batches[0]}
        return {
            "dev_loss": self._weigh(means).item(),
            **{f"{part}_perplexity": means[part].exp().item() for part in PARTS},
            "critic_loss": means[CRITIC].item(),
        }

    def _project(self, name: str, weight: Tensor) -> Projection:
        weight, updates = weight.to(self.dtype), self.network.updates

        def apply(states: Tensor) -> Tensor:
            frozen = F.linear(states.to(weight.dtype), weight)
            return frozen + updates[name](states) if name in updates else frozen

        return apply

    def _batches(self, stories: Sequence[TrainingStory], size: int, random: Random) -> list[Batch]:
        batches, start_id = [], self.base.config.bos_token_id
        for first in range(0, len(stories), size):
            builder = BatchBuilder(self.tokenizer, start_id, self.corrupter, random)
            for index, story in enumerate(stories[first : first + size], first):
                _ROLES[index % len(_ROLES)](builder, story)
            batches.append(builder.batch)
        return batches

    def _weigh(self, means: dict[str, Tensor]) -> Tensor:
        objective = self.objective
        weights = (objective.planner_weight, 1, objective.editor_weight, objective.critic_weight)
        parts = zip((*PARTS, CRITIC), weights, strict=True)
        return torch.stack([weight * means[part] for part, weight in parts]).sum()

    def _losses(self, batch: Batch) -> dict[str, Tensor]:
        """The negative log-likelihood of each target token, by part, and of each verdict."""
        ids, parents = self._tensor(batch.ids), self._tensor(batch.parents)
        visible = ancestry(batch.parents).to(self.device)
        states = self.base(ids, visible.sum(1) - 1, visible)

        targets = self._tensor([index for part in PARTS for index in batch.targets[part]])
        logits = self.base.logits(states[parents[targets]]).float()
        tokens = F.cross_entropy(logits, ids[targets], reduction="none")
        by_part = tokens.split([len(batch.targets[part]) for part in PARTS])

        logits = self.network.verdicts(states[self._tensor([*batch.verdicts])]).float()
        verdicts = F.cross_entropy(
            logits, self._tensor([*batch.verdicts.values()]), reduction="none"
        )
        return {**dict(zip(PARTS, by_part, strict=True)), CRITIC: verdicts}

    def _tensor(self, values: list[int]) -> Tensor:
        return torch.tensor(values, dtype=torch.long, device=self.device)


def _mean(losses: Tensor) -> Tensor:
    """Zero for a part that a small batch leaves out."""
    return losses.sum() / max(1, len(losses))
