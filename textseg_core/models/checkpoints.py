"""Checkpoint folders: config.json, model.safetensors, vocabulary.txt and card.json."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from textseg_core.errors import CheckpointError
from textseg_core.files import write_atomically
from textseg_core.models.cards import Card
from textseg_core.models.hub import Base
from textseg_core.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from torch import nn

FORMAT_VERSION = 2  # adds word pieces to a segmenter; format 1 is read unchanged
PRETRAINED = Path(__file__).parents[1] / "pretrained"

CONFIG = "config.json"
WEIGHTS = "model.safetensors"
VOCABULARY = "vocabulary.txt"
CARD = "card.json"
FILES = (CONFIG, WEIGHTS, VOCABULARY, CARD)

T = TypeVar("T")


class Config(msgspec.Struct, frozen=True):
    """A checkpoint's config.json. `model` holds the settings that rebuild its network."""

    format_version: int
    name: str
    task: str
    model: dict[str, Any]
    architecture: str = "recurrent"


@dataclass(frozen=True)
class Checkpoint:
    """A checkpoint on disk. Only its config is read until more is asked for."""

    folder: Path
    config: Config

    @classmethod
    def open(cls, model: str | Path, task: str | None = None) -> "Checkpoint":
        """Open a shipped model by name, or any checkpoint by its folder."""
        folder = PRETRAINED / model if model in shipped_names() else Path(model)
        if not os.path.isfile(folder / CONFIG):  # noqa: PTH113 (Path raises on too long a name)
            offered = [name for name in shipped_names() if task in (None, cls.open(name).task)]
            raise CheckpointError(
                f"Unknown model {str(model)!r}. Choose {', '.join(offered)}, "
                f"or a checkpoint folder that holds a {CONFIG}."
            )
        with _reading(folder, CONFIG) as path:
            config = msgspec.json.decode(path.read_bytes(), type=Config)
        if config.format_version > FORMAT_VERSION:
            raise CheckpointError(
                f"The checkpoint {folder.name!r} has format {config.format_version}, and this "
                f"release reads up to {FORMAT_VERSION}. Upgrade TextSeg Studio."
            )
        if task not in (None, config.task):
            raise CheckpointError(f"{folder.name!r} is a {config.task} model, not a {task} model.")
        return cls(folder, config)

    @property
    def task(self) -> str:
        """The job that it does: "segmentation" or "writing"."""
        return self.config.task

    @property
    def base(self) -> Base | None:
        """The pretrained model that these weights adapt, if any."""
        with _reading(self.folder, CONFIG):
            return msgspec.convert(self.config.model.get("base"), Base | None)

    def settings(self, schema: type[T]) -> T:
        """The config's `model` table, checked against `schema`."""
        with _reading(self.folder, CONFIG):
            return msgspec.convert(self.config.model, schema)

    def vocabulary(self) -> Vocabulary:
        """Read its vocabulary. An adapted writer has none."""
        with _reading(self.folder, VOCABULARY) as path:
            return Vocabulary(path.read_text(encoding="utf-8").splitlines())

    def card(self) -> Card:
        """Read its card."""
        with _reading(self.folder, CARD) as path:
            return msgspec.json.decode(path.read_bytes(), type=Card)

    def load_weights(self, network: "nn.Module", optional: tuple[str, ...] = ()) -> None:
        """Fill `network` with these weights, which must fit it exactly.

        `optional` names modules that either side may lack. They load only if both have them.
        """
        from safetensors import SafetensorError
        from safetensors.torch import load

        with _reading(self.folder, WEIGHTS, SafetensorError) as path:
            own, stored = network.state_dict(), load(path.read_bytes())
            weights = {n: t for n, t in own.items() if n.startswith(optional)}
            weights |= {n: t for n, t in stored.items() if n in own or not n.startswith(optional)}
            shapes = {name: tensor.shape for name, tensor in own.items()}
            if shapes != {name: tensor.shape for name, tensor in weights.items()}:
                raise ValueError(f"its shapes do not fit {CONFIG} and {VOCABULARY}")
            if not all(tensor.isfinite().all() for tensor in weights.values()):
                raise ValueError("some weights are not finite")
            network.load_state_dict(weights)


def shipped_names() -> list[str]:
    """The names of the models that come with the package."""
    return sorted(path.parent.name for path in PRETRAINED.glob(f"*/{CONFIG}"))


def save_checkpoint(
    folder: Path, config: Config, network: "nn.Module", vocabulary: Vocabulary | None, card: Card
) -> None:
    """Write a checkpoint in half precision.

    Each file is replaced atomically, and the config, which marks a folder as a checkpoint, goes
    last. The shapes never change within a run, so the folder loads whenever the run is killed.
    """
    from safetensors.torch import save

    weights = {
        name: tensor.cpu().half() if tensor.is_floating_point() else tensor.cpu()
        for name, tensor in network.state_dict().items()
    }
    write_atomically(folder / WEIGHTS, save(weights))
    if vocabulary:
        write_atomically(folder / VOCABULARY, "".join(f"{w}\n" for w in vocabulary.words).encode())
    save_card(folder, card)
    write_atomically(folder / CONFIG, _pretty_json(config))


def save_card(folder: Path, card: Card) -> None:
    """Replace a checkpoint's card."""
    write_atomically(folder / CARD, _pretty_json(card))


def _pretty_json(value: msgspec.Struct) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=2) + b"\n"


@contextmanager
def _reading(folder: Path, name: str, *faults: type[Exception]) -> Iterator[Path]:
    damage: tuple[type[Exception], ...] = (OSError, ValueError, msgspec.DecodeError, *faults)
    try:
        yield folder / name
    except damage as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise CheckpointError(
            f"The checkpoint {folder.name!r} is damaged: {name}: {cause}. "
            "Restore the folder or train the model again."
        ) from None
