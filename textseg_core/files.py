"""Listing a folder's files without missing any, and writing files without losing any."""

import os
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from textseg_core.errors import InputError

_HIDDEN = (".", "~$", "__MACOSX")  # "~$" starts the lock file of an open Office document
_STAGING, _LOCK = ".textseg-unfinished", ".lock"


def visible_entries(folder: Path) -> list[Path]:
    """What a folder holds, less hidden files, in an order that is the same on every system."""
    paths = (path for path in folder.iterdir() if not path.name.startswith(_HIDDEN))
    return sorted(paths, key=lambda path: path.name)


def walk(folder: Path, report: Callable[[Path, str], None]) -> Iterator[Path]:
    """Every visible file under `folder`, through links too.

    `report` gets the path of anything that cannot be listed or is no ordinary file, and the cause.
    """

    def visit(path: Path, above: frozenset[Path]) -> Iterator[Path]:
        try:
            if path.is_file():
                yield path
            elif not path.is_dir():
                path.stat()  # raises the cause, if it is a broken link
                report(path, "It is neither a file nor a folder.")
            elif (real := path.resolve()) not in above:  # a link to a folder above would never end
                for entry in visible_entries(path):
                    yield from visit(entry, above | {real})
        except OSError as error:
            report(path, f"Cannot read it: {error.strerror}.")

    return visit(folder, frozenset())


def write_atomically(path: Path, content: bytes) -> None:
    """Write the whole file or, if anything goes wrong, leave what was there."""
    partial = path.with_name(f".textseg-{zlib.crc32(os.fsencode(path.name)):08x}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            partial.unlink()


@contextmanager
def new_folder(out: Path) -> Iterator[Path]:
    """A hidden folder to fill. Its files move up into `out` if nothing goes wrong.

    `out` must be new or empty. What a killed command left in the hidden folder is deleted.
    """
    from filelock import FileLock, Timeout  # slow to import, and few commands need it

    existed, staging = out.exists(), out / _STAGING
    if existed and not out.is_dir():
        raise InputError(f"{out} is a file. Give a new or empty folder.")
    if existed and (held := next((path for path in out.iterdir() if path != staging), None)):
        raise InputError(f"{out} already holds {held.name}. Give a new or empty folder.")
    staging.mkdir(parents=True, exist_ok=True)
    # The system frees the lock when its process dies, which tells a killed command from a live one.
    lock, files = FileLock(staging / _LOCK, blocking=False), staging / "files"
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"Another command is writing to {out}. Give another folder.") from None
    try:
        shutil.rmtree(files, ignore_errors=True)
        files.mkdir()
        yield files
        for file in files.iterdir():
            file.rename(out / file.name)
    finally:
        lock.release()
        shutil.rmtree(staging, ignore_errors=True)
        if not existed:
            with suppress(OSError):
                out.rmdir()  # fails, as it should, if the files arrived
