"""Corpora on disk: a folder of train, dev and test files in JSON Lines, plain or xz."""

import codecs
import lzma
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar

import msgspec

from textseg_core.errors import InputError

T = TypeVar("T")


class Corpus(Protocol):
    """Records in train, dev and test splits."""

    @property
    def name(self) -> str:
        """What a config and a model's card call it."""

    @property
    def fingerprint(self) -> str:
        """Tells one training split from another without reading either."""

    def has(self, split: str) -> bool:
        """Whether the split exists."""

    def read(self, split: str, record: type[T]) -> Iterator[T]:
        """The split's records, in order, each checked against `record`."""


@dataclass(frozen=True)
class CorpusFiles:
    """A `Corpus` in a folder with files for each split, or in one file that serves as any split."""

    path: Path

    def __str__(self) -> str:
        return str(self.path)

    @property
    def name(self) -> str:
        """The folder's or file's name."""
        # Not `resolve`, because a linked corpus goes by the link's name.
        return Path(os.path.abspath(self.path)).name  # noqa: PTH100

    @property
    def fingerprint(self) -> str:
        """The names and sizes of the training files."""
        return " ".join(f"{file.name}:{file.stat().st_size}" for file in self._files("train"))

    def has(self, split: str) -> bool:
        """Whether the folder has a file for the split."""
        return bool(self._files(split))

    def read(self, split: str, record: type[T]) -> Iterator[T]:
        """The split's records. A bad one raises `InputError` with its file and line."""
        files = [self.path] if self.path.is_file() else self._files(split)
        if not files:
            raise InputError(f"{self} is not a file, nor a folder with {split}.jsonl[.xz].")
        decoder = msgspec.json.Decoder(record)
        for file in files:
            for number, line in _lines(file):
                try:
                    yield decoder.decode(line)
                except (msgspec.DecodeError, UnicodeDecodeError) as error:
                    raise InputError(
                        f"{file}, line {number}: {error}. Expected UTF-8 JSON, one record a line."
                    ) from None

    def _files(self, split: str) -> list[Path]:
        return sorted([*self.path.glob(f"{split}*.jsonl"), *self.path.glob(f"{split}*.jsonl.xz")])


def find_corpora(root: Path, names: Iterable[str]) -> list[CorpusFiles]:
    """The named corpora, up to two levels under `root`; or `root`, if it is a corpus itself."""
    if (single := CorpusFiles(root)).has("train"):
        return [single]
    corpora = []
    for name in names:
        found = [path for path in (root / name, *root.glob(f"*/{name}")) if path.is_dir()]
        if not found:
            raise InputError(f"{root} holds neither train.jsonl nor a corpus folder {name!r}.")
        corpora.append(CorpusFiles(found[0]))
    return corpora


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
