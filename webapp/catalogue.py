"""The models that the server offers, and the downloads of their bases."""

import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from flask import Flask, current_app

from textseg_core import Segmenter, Writer
from textseg_core.errors import CheckpointError, DownloadError
from textseg_core.models import hub
from textseg_core.models.checkpoints import Checkpoint, shipped_names

_ORDER = ("fast", "accurate", "paper", "story", "story-rnn")  # the rest follow

# Two threads that enter torch's circular imports at different modules can deadlock.
_IMPORTING = threading.Lock()

Model = TypeVar("Model", Segmenter, Writer)


class Download:
    """A base's download, in its own thread so that it outlives the request that started it."""

    def __init__(self, base: hub.Base) -> None:
        self.share = 0.0
        self.error: str | None = None
        self._thread = threading.Thread(target=self._fetch, args=(base,), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        """Whether it has neither finished nor failed."""
        return self._thread.is_alive()

    def wait(self) -> None:
        """Wait until it ends, and raise `DownloadError` if it failed."""
        self._thread.join()
        if self.error:
            raise DownloadError(self.error)

    def _fetch(self, base: hub.Base) -> None:
        try:
            hub.fetch(base, self._advance)
        except DownloadError as error:
            self.error = str(error)

    def _advance(self, done: int, total: int) -> None:
        self.share = done / total if total else 0.0


class Downloads:
    """Each base has one download, however many requests ask for it."""

    def __init__(self) -> None:
        self._latest: dict[tuple[str, str], Download] = {}
        self._starting = threading.RLock()

    def latest(self, base: hub.Base) -> Download | None:
        """The base's running or last download, if there was one."""
        with self._starting:
            return self._latest.get((base.name, base.revision))

    def start(self, base: hub.Base) -> Download:
        """Join the running download, or else begin one."""
        with self._starting:
            download = self.latest(base)
            if not (download and download.running):
                download = self._latest[base.name, base.revision] = Download(base)
            return download


class Catalogue:
    """The shipped models and those in `folders`, each loaded once and shared by all threads."""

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
        """The models for a task, the default first."""
        return [name for name, checkpoint in self.checkpoints.items() if checkpoint.task == task]

    def labels(self, task: str) -> dict[str, str]:
        """Each name as a menu shows it, with the size of any download that it needs."""
        bases = {name: self.missing_base(name) for name in self.names(task)}
        return {
            name: f"{name} (downloads {base.megabytes:,.0f} MB, once)" if base else name
            for name, base in bases.items()
        }

    def choose(self, name: str | None, task: str) -> str:
        """The offered model of this name, or with no name the default."""
        offered = self.names(task)
        name = name or next(iter(offered), "")
        if name not in offered:
            raise CheckpointError(f"Unknown model {name[:80]!r}. Choose {', '.join(offered)}.")
        return name

    def is_loaded(self, name: str) -> bool:
        """Whether the model is in memory."""
        return name in self._loaded

    def missing_base(self, name: str) -> hub.Base | None:
        """What must be downloaded before this model can be used."""
        base = None if self.is_loaded(name) else self.checkpoints[name].base
        return base if base and not hub.find(base) else None

    def standby_writer(self) -> str | None:
        """The writer to offer while another cannot be had."""
        return next((n for n in self.names("writing") if not self.checkpoints[n].base), None)

    def segmenter(self, name: str | None = None) -> Segmenter:
        """This segmenter or the default, downloaded and loaded if need be."""
        return self._load(self.choose(name, "segmentation"), Segmenter)

    def writer(self, name: str | None = None) -> Writer:
        """This writer or the default, downloaded and loaded if need be."""
        return self._load(self.choose(name, "writing"), Writer)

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
                    import torch  # noqa: F401
                model = build(self.checkpoints[name])
                model.name = name  # a fine-tuned model still has its config's
                self._loaded[name] = model
            return self._loaded[name]


def init_app(app: Flask) -> None:
    app.extensions["catalogue"] = Catalogue(app.config["MODEL_FOLDERS"])


def catalogue() -> Catalogue:
    """The current app's catalogue."""
    return current_app.extensions["catalogue"]
