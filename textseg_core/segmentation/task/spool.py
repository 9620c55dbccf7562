"""What a run keeps on disk, so that a corpus need not fit in memory or be embedded twice."""

import hashlib
import io
import weakref
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import msgspec
import numpy as np
from msgspec import msgpack

from textseg_core.files import write_atomically
from textseg_core.segmentation.network.embeddings import (
    Embed,
    Embeddings,
)
from textseg_core.segmentation.network.inputs import Passage
from textseg_core.segmentation.task.examples import Example


class _Scratch:
    """A file that is deleted when the process exits, even if it is killed."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.file = TemporaryFile(dir=folder)  # noqa: SIM115 (it lives as long as its examples)
        weakref.finalize(self, self.file.close)


@dataclass(frozen=True, slots=True)
class SpooledExample:
    """A handle to an example on disk. Its length is known without reading it."""

    scratch: _Scratch
    offset: int
    size: int  # in bytes
    sentences: int

    def __len__(self) -> int:
        return self.sentences

    def load(self) -> Example:
        """Read the example from disk."""
        self.scratch.file.seek(self.offset)
        arrays, (before, after), labels = msgpack.decode(self.scratch.file.read(self.size))
        ends, headings, ids, lengths, breaks, speakers, embeddings = (
            np.frombuffer(content, dtype).reshape(shape) for shape, dtype, content in arrays
        )
        passage = Passage(ids, lengths, breaks, speakers, embeddings, before, after)
        return Example(passage, ends, headings, *labels)


def spool(examples: Iterable[Example], folder: Path) -> list[SpooledExample]:
    """Write the examples to a temporary file in `folder`, and return a handle for each."""
    scratch, spooled = _Scratch(folder), []
    for example in examples:
        *inputs, before, after = vars(example.passage).values()
        arrays = [
            (array.shape, array.dtype.str, array.tobytes())
            for array in (example.ends, example.headings, *inputs)
        ]
        labels = example.kind, example.language, example.lead
        packed = msgpack.encode([arrays, (int(before), int(after)), labels])
        spooled.append(SpooledExample(scratch, scratch.file.tell(), len(packed), len(example)))
        scratch.file.write(packed)
    return spooled


def cached(embed: Embed, folder: Path) -> Embed:
    """Keeps each document's embeddings in a file, so that a killed run does not repeat them."""

    def recall(sentences: Sequence[str]) -> Embeddings:
        path = folder / f"{hashlib.sha256(msgspec.json.encode(sentences)).hexdigest()[:32]}.npy"
        if not path.exists():
            np.save(content := io.BytesIO(), embed(sentences))
            write_atomically(path, content.getvalue())
        return np.load(path)

    return recall
