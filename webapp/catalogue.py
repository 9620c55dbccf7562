"""The models that the server offers. A request names one of these, and never a path."""

import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from flask import Flask, current_app

import textseg_core
from textseg_core.checkpoints import Checkpoint, shipped_names
from textseg_core.errors import CheckpointError

_DEFAULTS = ("fast", "story-rnn")

Model = TypeVar("Model")


class Catalogue:
    def __init__(self, folders: Iterable[str | Path]) -> None:
        names = sorted(shipped_names(), key=lambda name: name not in _DEFAULTS)
        self.checkpoints = {name: Checkpoint.open(name) for name in names}
        self.checkpoints |= {Path(f).resolve().name: Checkpoint.open(Path(f)) for f in folders}
        self._loaded: dict[str, Any] = {}
        self._loading = threading.Lock()

    def names(self, task: str) -> list[str]:
        """The default comes first."""
        return [name for name, checkpoint in self.checkpoints.items() if checkpoint.task == task]

    def segmenter(self, name: str | None = None) -> "textseg_core.Segmenter":
        return self._load(name, "segmentation", textseg_core.Segmenter)

    def writer(self, name: str | None = None) -> "textseg_core.Writer":
        return self._load(name, "writing", textseg_core.Writer)

    def _load(self, name: str | None, task: str, build: Callable[[Checkpoint], Model]) -> Model:
        offered = self.names(task)
        name = name or next(iter(offered), "")
        if name not in offered:
            raise CheckpointError(f"Unknown model {name[:80]!r}. Choose {', '.join(offered)}.")
        with self._loading:
            if name not in self._loaded:
                self._loaded[name] = build(self.checkpoints[name])
            return self._loaded[name]


def init_app(app: Flask) -> None:
    app.extensions["catalogue"] = Catalogue(app.config["MODEL_FOLDERS"])


def catalogue() -> Catalogue:
    return current_app.extensions["catalogue"]
