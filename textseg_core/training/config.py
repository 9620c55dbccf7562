"""A training run's TOML config."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from textseg_core.errors import InputError
from textseg_core.models.cards import Source
from textseg_core.schema import NonNegative, Positive, Settings, Share, parse


class Schedule(Settings, frozen=True):
    """The `[training]` table."""

    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] = 0
    epochs: Positive = 10
    minutes: NonNegative | None = None
    batch_size: Positive = 8
    batches_a_step: Positive = 1  # or one for each process, if that is more
    learning_rate: NonNegative = 1e-3
    warmup: Share = 0.02
    weight_decay: NonNegative = 0.0
    gradient_clip: Annotated[float, msgspec.Meta(gt=0)] = 1.0
    patience: Positive = 3
    precision: Literal["float32", "bfloat16"] = "float32"


class RunConfig(Settings, frozen=True):
    """A whole config file."""

    name: Annotated[str, msgspec.Meta(min_length=1)]
    task: str
    architecture: str = "recurrent"
    description: str = ""
    data: list[Source] = []
    training: Schedule = Schedule()
    # The task gives these two tables their meaning. Only `model` goes into the checkpoint.
    model: dict[str, Any] = {}
    objective: dict[str, Any] = {}

    @property
    def corpus_names(self) -> list[str]:
        """The folders that `[[data]]` names."""
        return [source.name for source in self.data]


def read_config(path: Path) -> RunConfig:
    """Read and check a TOML config. One that `extends` another holds only what differs."""
    return parse(_read_tables(path), RunConfig, str(path))


def _read_tables(path: Path, extending: tuple[Path, ...] = ()) -> dict[str, Any]:
    if path.resolve() in extending:
        raise InputError(f"{path} extends itself.")
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not a UTF-8 TOML file: {error}") from None
    if "extends" not in tables:
        return tables
    other = parse(tables.pop("extends"), str, f"`extends` in {path}")
    return _merged(_read_tables(path.parent / other, (*extending, path.resolve())), tables)


def _merged(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merged(old.get(key), value) for key, value in new.items()}
    return new
