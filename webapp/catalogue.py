"""The models that the server offers. A request names one of these, and never a path."""

import threading
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from flask import Flask, current_app

import textseg_core
from textseg_core import hub
from textseg_core.checkpoints import Checkpoint, shipped_names
from textseg_core.errors import CheckpointError
from webapp.downloads import Downloads

_ORDER = ("fast", "accurate", "paper", "story", "story-rnn")  # the rest follow

# Two threads that enter torch's circular imports at different modules can deadlock.
_IMPORTING = threading.Lock()

Model = TypeVar("Model", "textseg_core.Segmenter", "textseg_core.Writer")


class Catalogue:
    def __init__(self, folders: Iterable[str | Path]) -> None:
        found = {name: Checkpoint.open(name) for name in shipped_names()}
        own: dict[str, Path] = {}
        for folder in (Path(folder).resolve() for folder in folders):
            if (other := own.setdefault(folder.name, folder)) != folder:
                raise CheckpointError(f"{other} and {folder} would have one name. Rename either.")
        found |= {name: Checkpoint.open(folder) for name, folder in own.items()}
        self.checkpoints = {name: found[name] for name in _ORDER if name in found} | found
        self.downloads = Downloads()
        self._loaded: dict[str, Any] = {}
        self._loading = {name: threading.Lock() for name in found}

    def names(self, task: str) -> list[str]:
        """The default comes first."""
        return [name for name, checkpoint in self.checkpoints.items() if checkpoint.task == task]

    def labels(self, task: str) -> dict[str, str]:
        """Each name as a menu shows it, so that no download comes unasked."""
        bases = {name: self.missing_base(name) for name in self.names(task)}
        return {
            name: f"{name} (downloads {base.megabytes:,.0f} MB, once)" if base else name
            for name, base in bases.items()
        }

    def choose(self, name: str | None, task: str) -> str:
        offered = self.names(task)
        name = name or next(iter(offered), "")
        if name not in offered:
            raise CheckpointError(f"Unknown model {name[:80]!r}. Choose {', '.join(offered)}.")
        return name

    def is_loaded(self, name: str) -> bool:
        return name in self._loaded

    def missing_base(self, name: str) -> hub.Base | None:
        """What must be downloaded before this model can be used."""
        base = None if self.is_loaded(name) else self.checkpoints[name].base
        return base if base and not hub.find(base) else None

    def standby_writer(self) -> str | None:
        """The writer to offer while another cannot be had."""
        return next((n for n in self.names("writing") if not self.checkpoints[n].base), None)

    def segmenter(self, name: str | None = None) -> "textseg_core.Segmenter":
        return self._load(self.choose(name, "segmentation"), lambda c: textseg_core.Segmenter(c))

    def writer(self, name: str | None = None) -> "textseg_core.Writer":
        return self._load(self.choose(name, "writing"), lambda c: textseg_core.Writer(c))

    def preload(self) -> None:
        """Load each job's default, unless that needs a download."""
        for task, load in (("segmentation", self.segmenter), ("writing", self.writer)):
            for name in self.names(task)[:1]:
                if not self.missing_base(name):
                    load(name)

    def _load(self, name: str, build: Callable[[Checkpoint], Model]) -> Model:
        if base := self.missing_base(name):
            self.downloads.start(base).wait()
        with self._loading[name]:
            if name not in self._loaded:
                with _IMPORTING:
                    import_module("torch")
                model = build(self.checkpoints[name])
                model.name = name  # a fine-tuned model still has its config's
                self._loaded[name] = model
            return self._loaded[name]


def init_app(app: Flask) -> None:
    app.extensions["catalogue"] = Catalogue(app.config["MODEL_FOLDERS"])


def catalogue() -> Catalogue:
    return current_app.extensions["catalogue"]
