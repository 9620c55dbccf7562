"""word2vec vectors, trained with gensim on the training split or read from a file."""

import lzma
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from gensim import utils
from gensim.models import KeyedVectors, Word2Vec
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional as F
from tqdm import tqdm

from textseg_core.errors import InputError
from textseg_core.segmentation.task.spool import SpooledExample
from textseg_core.text.vocabulary import SPECIALS, Vocabulary

_HEADER = re.compile(rb"\d+ (\d+)\s*")
_TEXT_ENTRY = re.compile(rb"\S+(?: (?:[-+.\deE]+|nan|-?inf)){2,}\s*")
_LONGEST_LINE = 2**20

_GENSIM_MAX_WORDS = 10_000  # it ignores the rest of a longer text


@dataclass(frozen=True)
class VectorFile:
    """Only its first lines are read until the vectors are asked for."""

    path: Path
    size: int
    binary: bool
    has_header: bool  # GloVe's text files have none

    @classmethod
    def open(cls, path: Path) -> "VectorFile":
        """Find the file's form and vector size, or raise `InputError`."""
        path = path.expanduser().absolute()
        if not path.is_file():
            raise InputError(
                f"There is no file {path}. Correct word2vec_file, or remove it to train vectors."
            )
        with _reading(path), utils.open(str(path), "rb") as file:
            first, second = file.readline(_LONGEST_LINE), file.readline(_LONGEST_LINE)
            # The content decides, since names such as .bin and .vec are used for both forms.
            if header := _HEADER.fullmatch(first):
                binary = not _TEXT_ENTRY.fullmatch(second)
                return cls(path, int(header[1]), binary, has_header=True)
            if _TEXT_ENTRY.fullmatch(first):
                return cls(path, len(first.split()) - 1, binary=False, has_header=False)
            raise ValueError("its first line is neither `COUNT SIZE` nor a word and its numbers")

    def read(self, limit: int) -> tuple[dict[str, int], NDArray[np.float32]]:
        """The first `limit` entries, in order, each with its row in the vectors [entries, size]."""
        with _reading(self.path):
            loaded = KeyedVectors.load_word2vec_format(
                str(self.path),
                binary=self.binary,
                no_header=not self.has_header,
                limit=limit,
                unicode_errors="replace",  # the original tool cuts long words within a character
            )
        return loaded.key_to_index, loaded.vectors


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError) as error:
        raise InputError(
            f"{path} cannot be read as word2vec vectors: {error}. If it is a download, fetch it "
            "again; if it is a gensim model, export it with save_word2vec_format."
        ) from None


@dataclass(frozen=True)
class _Texts:
    """gensim reads its corpus once an epoch, so a generator will not do."""

    examples: Sequence[SpooledExample]
    vocabulary: Vocabulary

    def __iter__(self) -> Iterator[list[str]]:
        words = np.array(self.vocabulary.words, dtype=object)
        for example in self.examples:
            ids = example.load().passage.ids
            known = ids[ids < len(words)]
            for start in range(0, len(known), _GENSIM_MAX_WORDS):
                yield words[known[start : start + _GENSIM_MAX_WORDS]].tolist()


def train_word_vectors(
    examples: Sequence[SpooledExample],
    vocabulary: Vocabulary,
    size: int,
    epochs: int,
    seed: int,
    min_count: int = 1,
) -> Tensor:  # [V, size], centred, with unit variance
    # A wide window favours topic over syntax. More than one worker would not repeat a seed.
    trained = Word2Vec(
        _Texts(examples, vocabulary),
        vector_size=size,
        window=10,
        min_count=min_count,
        sample=1e-4,
        alpha=0.05,
        epochs=epochs,
        seed=seed,
        workers=1,
    ).wv
    return _table(trained.vectors, vocabulary.encode(trained.index_to_key), len(vocabulary))


def load_word_vectors(file: VectorFile, vocabulary: Vocabulary, limit: int) -> Tensor:
    """[V, size], scaled as trained ones are. A word that the file lacks gets zeros."""
    entries, vectors = file.read(limit)
    # The commonest spelling comes first and wins: "Paris" has a better vector than "paris".
    row_of: dict[str, int] = {}
    for entry, row in entries.items():
        row_of.setdefault(entry.lower(), row)
    wanted = vocabulary.words[len(SPECIALS) :]
    # GoogleNews spells 1984 as ####.
    rows = {word: row_of.get(word, row_of.get(re.sub(r"\d", "#", word))) for word in wanted}
    found = {word: row for word, row in rows.items() if row is not None}
    if not found:
        raise InputError(
            f"None of the corpus's words is among the first {len(entries):,} in {file.path}. "
            "Use vectors of the same language, or raise word2vec_limit."
        )
    chosen = vectors[list(found.values())]
    if not np.isfinite(chosen).all():
        raise InputError(f"{file.path} holds numbers that are not finite. Fetch or save it again.")
    tqdm.write(f"{file.path.name} has vectors for {len(found):,} of {len(wanted):,} words.")
    return _table(chosen, vocabulary.encode(found), len(vocabulary))


def _table(found: NDArray[np.float32], ids: list[int], vocabulary_size: int) -> Tensor:
    directions = F.normalize(torch.tensor(found))
    size = directions.size(1)
    vectors = torch.zeros(vocabulary_size, size)
    vectors[ids] = F.normalize(directions - directions.mean(0)) * size**0.5
    return vectors
