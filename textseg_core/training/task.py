"""What a model gives the training loop, and what it gets from it."""

from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Protocol, TypeVar

import torch
from torch import Tensor, nn

from textseg_core.cards import Scores
from textseg_core.checkpoints import Checkpoint
from textseg_core.schema import Settings
from textseg_core.text.vocabulary import Vocabulary
from textseg_core.training.config import RunConfig

Batch = TypeVar("Batch")
Example = TypeVar("Example", bound=Sized)


@dataclass(frozen=True)
class Setup:
    config: RunConfig
    corpora: list[Path]
    cache: Path  # outlives the process, for whatever is slow to prepare
    device: torch.device
    start: Checkpoint | None  # its vocabulary and settings stand; the loop loads its weights


class Task(Protocol[Batch]):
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

    def loss(self, batch: Batch) -> Tensor: ...

    def validate(self) -> Scores: ...


def sort_by_length(examples: Iterable[Example], random: Random) -> list[Example]:
    """Nearly sorted, so that a batch of neighbours has little padding yet differs each epoch."""
    return sorted(examples, key=lambda example: len(example) * random.uniform(0.95, 1.05))
