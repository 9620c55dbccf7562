"""What a model gives the training loop, and what it gets from it."""

from collections.abc import Collection, Iterable, Sequence, Sized
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Protocol, TypeVar

import msgspec
import torch
from torch import Tensor, nn

from textseg_core.corpus_io.splits import Corpus
from textseg_core.errors import InputError
from textseg_core.models.cards import Scores
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.schema import Settings, parse
from textseg_core.text.vocabulary import Vocabulary
from textseg_core.training.config import RunConfig

Batch = TypeVar("Batch")
ModelSettings = TypeVar("ModelSettings", bound=Settings)
Example = TypeVar("Example", bound=Sized)


@dataclass(frozen=True)
class Setup:
    """What a task is built from."""

    config: RunConfig
    corpora: Sequence[Corpus]
    cache: Path  # outlives the process, for whatever is slow to prepare
    device: torch.device
    start: Checkpoint | None  # the task takes its vocabulary, settings and weights

    def settings(self, schema: type[ModelSettings], free: Collection[str]) -> ModelSettings:
        """The config's `[model]` table, over the starting checkpoint's if there is one.

        Only the `free` keys may then differ, since the weights depend on the others.
        """
        if not self.start:
            return parse(self.config.model, schema, "[model]")
        kept = self.start.settings(schema)
        wanted = parse(msgspec.to_builtins(kept) | self.config.model, schema, "[model]")
        for key in self.config.model:
            if key not in free and getattr(wanted, key) != (value := getattr(kept, key)):
                raise InputError(
                    f"[model] changes `{key}`, but the weights of {self.start.folder.name} were "
                    f"trained with {msgspec.json.encode(value).decode()}. Remove the key, or "
                    "train without --init."
                )
        return wanted


class Task(Protocol[Batch]):
    """A model with its data and objective."""

    @property
    def network(self) -> nn.Module:
        """What is trained and saved. A frozen base stays outside it."""

    @property
    def vocabulary(self) -> Vocabulary | None:
        """None where a pretrained base brings its own."""

    @property
    def settings(self) -> Settings:
        """What rebuilds the network, with anything that the last validation tuned."""

    @property
    def monitor(self) -> str:
        """The validation score that picks the best checkpoint. Lower is better."""

    def batches(self, size: int, random: Random) -> Sequence[Batch]:
        """One epoch. The same `random` must give the same batches, so that a run can resume."""

    def loss(self, batch: Batch) -> Tensor:
        """The training loss of one batch."""

    def validate(self) -> Scores:
        """The scores on the dev split, `monitor` among them."""


def sort_by_length(examples: Iterable[Example], random: Random) -> list[Example]:
    """Nearly sorted, so that a batch of neighbours has little padding yet differs each epoch."""
    return sorted(examples, key=lambda example: len(example) * random.uniform(0.95, 1.05))
