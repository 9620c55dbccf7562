"""Examples kept on disk, so that a corpus need not fit in memory."""

import weakref
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
from msgspec import msgpack

from textseg_core.segmentation.examples import Example
from textseg_core.segmentation.inputs import Passage


class _Scratch:
    """It has no name, so a killed run leaves nothing behind."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.file = TemporaryFile(dir=folder)  # noqa: SIM115 (it lives as long as its examples)
        weakref.finalize(self, self.file.close)


@dataclass(frozen=True, slots=True)
class Spooled:
    """Stands for an example, and knows its length without reading it."""

    scratch: _Scratch
    offset: int
    size: int  # in bytes
    sentences: int

    def __len__(self) -> int:
        return self.sentences

    def load(self) -> Example:
        self.scratch.file.seek(self.offset)
        packed = msgpack.decode(self.scratch.file.read(self.size))
        ends, headings, *passage = (np.ndarray(*array) for array in packed)
        return Example(Passage(*passage), ends, headings)


def spool(examples: Iterable[Example], folder: Path) -> list[Spooled]:
    scratch, spooled = _Scratch(folder), []
    for example in examples:
        arrays = (example.ends, example.headings, *vars(example.passage).values())
        packed = msgpack.encode([(a.shape, a.dtype.str, a.tobytes()) for a in arrays])
        spooled.append(Spooled(scratch, scratch.file.tell(), len(packed), len(example)))
        scratch.file.write(packed)
    return spooled
