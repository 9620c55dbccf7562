"""Corpora on disk: a folder of train, dev and test files in JSON Lines, plain or xz."""

import codecs
import lzma
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from textseg_core.errors import InputError

T = TypeVar("T")


def find_corpora(root: Path, names: Iterable[str]) -> list[Path]:
    """The named corpora, up to two levels under `root`; or `root`, if it is a corpus itself."""
    if has_split(root, "train"):
        return [root]
    folders = []
    for name in names:
        found = [path for path in (root / name, *root.glob(f"*/{name}")) if path.is_dir()]
        if not found:
            raise InputError(f"{root} holds neither train.jsonl nor a corpus folder {name!r}.")
        folders.append(found[0])
    return folders


def has_split(corpus: Path, split: str) -> bool:
    return bool(_split_files(corpus, split))


def fingerprint(corpora: Iterable[Path]) -> str:
    """Tells one set of training files from another, wherever they lie, without reading them."""
    files = (file for corpus in corpora for file in _split_files(corpus, "train"))
    return " ".join(f"{file.name}:{file.stat().st_size}" for file in files)


def read_split(path: Path, split: str, record: type[T]) -> Iterator[T]:
    """The records of one split of a corpus folder, or of the single file `path`."""
    files = [path] if path.is_file() else _split_files(path, split)
    if not files:
        raise InputError(f"{path} is not a file, nor a folder with {split}.jsonl[.xz].")
    decoder = msgspec.json.Decoder(record)
    for file in files:
        for number, line in _lines(file):
            try:
                yield decoder.decode(line)
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                raise InputError(
                    f"{file}, line {number}: {error}. Expected UTF-8 JSON, one record a line."
                ) from None


def _split_files(folder: Path, split: str) -> list[Path]:
    return sorted([*folder.glob(f"{split}*.jsonl"), *folder.glob(f"{split}*.jsonl.xz")])


def _lines(file: Path) -> Iterator[tuple[int, bytes]]:
    try:
        with lzma.open(file) if file.suffix == ".xz" else file.open("rb") as stream:
            # A binary stream ends its lines at a line feed only, never at a lone return.
            lines = (line for chunk in stream for line in chunk.splitlines())
            for number, line in enumerate(lines, start=1):
                if content := line.removeprefix(codecs.BOM_UTF8).strip():
                    yield number, content
    except (lzma.LZMAError, EOFError) as error:
        raise InputError(f"{file} is damaged: {error}.") from None
