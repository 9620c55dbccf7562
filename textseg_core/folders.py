"""An output folder that appears whole or not at all, and replaces nothing."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from textseg_core.errors import InputError


@contextmanager
def new_folder(out: Path) -> Iterator[Path]:
    """A hidden folder to fill. Its files move up into `out` if nothing goes wrong."""
    existed = out.exists()
    if existed and not out.is_dir():
        raise InputError(f"{out} is a file. Give a new or empty folder.")
    if existed and (held := next(out.iterdir(), None)):
        raise InputError(f"{out} already holds {held.name}. Give a new or empty folder.")
    out.mkdir(parents=True, exist_ok=True)
    try:
        with TemporaryDirectory(prefix=".unfinished-", dir=out) as staging:
            yield Path(staging)
            for file in Path(staging).iterdir():
                file.rename(out / file.name)
    except BaseException:
        if not existed:
            with suppress(OSError):
                out.rmdir()
        raise
