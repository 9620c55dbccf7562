"""Pretrained bases. Each downloads once from huggingface.co, into the user's cache."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from textseg_core.errors import CheckpointError, DownloadError
from textseg_core.schema import NonNegative, Settings

# The weights come last, so that their presence marks a whole download.
FILES = ("config.json", "tokenizer.json", "model.safetensors")

ProgressCallback = Callable[[int, int], None]  # bytes done, and bytes in all


class Base(Settings, frozen=True):
    """A repository at one commit, or a local folder with the same files."""

    name: str
    revision: str = "main"
    megabytes: NonNegative = 0
    terms: str = ""


def find(base: Base) -> Path | None:
    """The base's folder, if it is on this computer. Never touches the network."""
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    if Path(base.name).is_dir():
        return Path(base.name)
    try:
        paths = [try_to_load_from_cache(base.name, file, revision=base.revision) for file in FILES]
    except HFValidationError:
        return None
    return Path(str(paths[-1])).parent if all(isinstance(path, str) for path in paths) else None


def fetch(base: Base, progress: ProgressCallback | None = None) -> Path:
    """Download what is missing, with a bar on the terminal unless `progress` is given.

    The hub's client locks each file and moves it into place only when it is whole, so an
    interrupted download and two at once are both safe.
    """
    from huggingface_hub import hf_hub_download

    if folder := find(base):
        return folder
    try:
        for file in FILES:
            bar = progress and _reporting_bar(progress if file == FILES[-1] else lambda *_: None)
            path = hf_hub_download(base.name, file, revision=base.revision, tqdm_class=bar)
    except Exception as error:  # the client lets through those of its HTTP and storage libraries
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise DownloadError(
            f"Could not download {base.name} ({base.megabytes:.0f} MB) from huggingface.co. Check "
            "the connection and the free disk space, and try again; fast and story-rnn need no "
            f"download. The cause: {cause}"
        ) from error
    return Path(path).parent


@contextmanager
def reading_base(folder: Path, architecture: str) -> Iterator[None]:
    """Raise any failure to read the base in `folder` as a `CheckpointError`."""
    from safetensors import SafetensorError

    try:
        yield
    except CheckpointError:
        raise
    except (OSError, ValueError, KeyError, msgspec.DecodeError, SafetensorError) as error:
        raise CheckpointError(
            f"The base in {folder} is damaged or is not a {architecture} model: {error}. "
            "If it was downloaded, delete the model's folder to download it again."
        ) from None


def _reporting_bar(progress: ProgressCallback) -> Any:
    from tqdm import tqdm

    # A Xet download opens two bars, for bytes written and bytes received. The first knows the
    # file's size, and either may be ahead.
    bars: list[Any] = []

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            bars.append(self)
            super().__init__(*args, **options | {"file": io.StringIO(), "disable": False})

        def display(self, *_: object, **__: object) -> None:
            done, total = int(max(bar.n for bar in bars)), int(bars[0].total or 0)
            progress(min(done, total or done), total)

    return Bar
