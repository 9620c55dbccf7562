"""The model card: what a checkpoint learnt from, for how long, and how well."""

import msgspec

from textseg_core.schema import Settings

Scores = dict[str, float]


class Source(Settings, frozen=True):
    """A training corpus. `name` is its folder under the data directory."""

    name: str
    credit: str = ""
    terms: str = ""


class Card(msgspec.Struct, frozen=True):
    description: str = ""
    data: list[Source] = []
    command: str = ""
    started_from: str | None = None
    hours: float = 0.0
    core_hours: float = 0.0
    curves: list[Scores] = []  # one row for each validation
    scores: dict[str, dict[str, Scores]] = {}  # test set -> system -> measure
