"""Everything that a killed run needs to go on, in one atomically written file."""

from collections import defaultdict
from pathlib import Path

import msgspec
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save

from textseg_core.cards import Scores
from textseg_core.checkpoints import write_atomically
from textseg_core.errors import CheckpointError
from textseg_core.training.config import RunConfig


class Progress(msgspec.Struct):
    config: RunConfig
    started_from: str | None = None
    data_checksum: int | None = None
    epoch: int = 0
    step: int = 0  # batches done in this epoch
    losses: list[float] = []  # theirs
    seconds: float = 0.0
    core_seconds: float = 0.0
    curves: list[Scores] = []


def save_state(
    path: Path, progress: Progress, network: torch.nn.Module, optimizer: torch.optim.Optimizer
) -> None:
    tensors = {f"network/{name}": tensor for name, tensor in network.state_dict().items()}
    for index, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": tensor for name, tensor in moments.items()}
    metadata = {"progress": msgspec.json.encode(progress).decode()}
    write_atomically(path, save({key: value.cpu() for key, value in tensors.items()}, metadata))


def read_progress(path: Path) -> Progress:
    try:
        with safe_open(path, "pt") as file:
            return msgspec.json.decode(file.metadata()["progress"], type=Progress)
    except (SafetensorError, msgspec.DecodeError) as error:
        raise CheckpointError(
            f"{path} is damaged ({error}). Start a new run from the folder's weights with --init."
        ) from None


def restore_state(path: Path, network: torch.nn.Module, optimizer: torch.optim.Optimizer) -> None:
    groups: dict[str, dict[str, torch.Tensor]] = defaultdict(dict)
    for key, tensor in load_file(path).items():
        group, name = key.split("/")
        groups[group][name] = tensor
    network.load_state_dict(groups.pop("network"))
    moments = {int(index): tensors for index, tensors in groups.items()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
