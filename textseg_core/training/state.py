"""Everything that a killed run needs to go on, in one atomically written file."""

import os
from collections import defaultdict
from pathlib import Path

import msgspec
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save

from textseg_core.errors import CheckpointError, InputError
from textseg_core.files import write_atomically
from textseg_core.models import checkpoints
from textseg_core.models.cards import Scores
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.training.config import RunConfig

STATE = "run/state.safetensors"  # under the output folder


class Progress(msgspec.Struct):
    """How far a run has come."""

    config: RunConfig
    started_from: str | None = None
    data_checksum: int | None = None
    epoch: int = 0
    step: int = 0  # batches done in this epoch
    losses: list[float] = []  # of this epoch's steps
    seconds: float = 0.0
    core_seconds: float = 0.0
    curves: list[Scores] = []


def check_output_folder(out: Path) -> None:
    """Refuse a folder in which a run would replace a file that it did not write."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Give a folder as --out.")
    if (out / STATE).exists():
        return
    if held := [name for name in checkpoints.FILES if os.path.lexists(out / name)]:
        is_checkpoint = {checkpoints.CONFIG, checkpoints.WEIGHTS} <= {*held}
        raise InputError(
            f"{out} already holds {', '.join(held)}, which this run would replace. Choose another "
            f"--out{'; to go on from its weights, give it as --init' if is_checkpoint else ''}."
        )


def open_run(out: Path, config: RunConfig, start: Checkpoint | None) -> Progress:
    """The progress of the run in `out`, which must be this one, or else of a new run."""
    check_output_folder(out)
    if start and start.config.architecture != config.architecture:
        raise InputError(
            f"The config's architecture is {config.architecture}, and that of --init is "
            f"{start.config.architecture}. Start from a model of the same architecture."
        )
    started_from = str(start.folder.resolve()) if start else None
    if not (out / STATE).exists():
        return Progress(config, started_from)
    progress = _read_progress(out / STATE)
    for part in ("task", "architecture", "model", "objective", "data"):
        if getattr(progress.config, part) != getattr(config, part):
            raise InputError(f"{out} holds a run with another `{part}`. Choose another --out.")
    if (seed := progress.config.training.seed) != config.training.seed:
        raise InputError(
            f"{out} holds a run with the seed {seed}. Give that seed, or choose another --out."
        )
    if started_from not in (None, progress.started_from):
        raise InputError(f"{out} holds a run from other weights. Choose another --out.")
    return progress


def save_state(
    path: Path, progress: Progress, network: torch.nn.Module, optimizer: torch.optim.Optimizer
) -> None:
    """Write the progress, the weights and the optimiser's moments."""
    tensors = {f"network/{name}": tensor for name, tensor in network.state_dict().items()}
    for index, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": tensor for name, tensor in moments.items()}
    metadata = {"progress": msgspec.json.encode(progress).decode()}
    write_atomically(path, save({key: value.cpu() for key, value in tensors.items()}, metadata))


def _read_progress(path: Path) -> Progress:
    try:
        with safe_open(path, "pt") as file:
            return msgspec.json.decode(file.metadata()["progress"], type=Progress)
    except (SafetensorError, msgspec.DecodeError) as error:
        raise CheckpointError(
            f"{path} is damaged ({error}). Start a new run from the folder's weights with --init."
        ) from None


def restore_state(path: Path, network: torch.nn.Module, optimizer: torch.optim.Optimizer) -> None:
    """Load the weights and the optimiser's moments."""
    groups: dict[str, dict[str, torch.Tensor]] = defaultdict(dict)
    for key, tensor in load_file(path).items():
        group, name = key.split("/")
        groups[group][name] = tensor
    if groups["network"].keys() != network.state_dict().keys():
        raise CheckpointError(
            f"{path} is of another network. Start a new run from the folder's weights with --init."
        )
    network.load_state_dict(groups.pop("network"))
    moments = {int(index): tensors for index, tensors in groups.items()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
