"""The model card: what a checkpoint learnt from, for how long, and how well."""

import msgspec

from textseg_core.schema import Settings

Scores = dict[str, float]


class Source(Settings, frozen=True):
    """A training corpus. `name` is its folder under the data directory."""

    name: str
    credit: str = ""
    terms: str = ""


class Run(msgspec.Struct, frozen=True):
    """An earlier run of training, whose weights a later one started from."""

    command: str
    hours: float
    core_hours: float
    curves: list[Scores]


class Card(msgspec.Struct, frozen=True):
    """A checkpoint's card.json, which `/models` shows."""

    description: str = ""
    data: list[Source] = []
    command: str = ""
    started_from: str | None = None
    hours: float = 0.0
    core_hours: float = 0.0
    curves: list[Scores] = []  # one row for each validation
    scores: dict[str, dict[str, Scores]] = {}  # test set -> system -> measure
    earlier: list[Run] = []  # the oldest first

    @property
    def runs(self) -> list[Run]:
        """Every run behind these weights, the oldest first."""
        return [*self.earlier, Run(self.command, self.hours, self.core_hours, self.curves)]

    def after(self, start: "Card", name: str) -> "Card":
        """This card with the data and runs of `start`, whose weights training went on from."""
        data = [*dict.fromkeys([*start.data, *self.data])]
        return msgspec.structs.replace(self, data=data, started_from=name, earlier=start.runs)
