"""word2vec vectors, trained with gensim on the training split or taken from a file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from gensim.models import Word2Vec
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional as F
from tqdm import tqdm

from textseg_core.errors import InputError
from textseg_core.segmentation.spool import Spooled
from textseg_core.segmentation.vector_files import VectorFile
from textseg_core.text.vocabulary import SPECIALS, Vocabulary

_GENSIM_MAX_WORDS = 10_000  # it ignores the rest of a longer text


@dataclass(frozen=True)
class _Texts:
    """gensim reads its corpus once an epoch, so a generator will not do."""

    examples: Sequence[Spooled]
    vocabulary: Vocabulary

    def __iter__(self) -> Iterator[list[str]]:
        words = np.array(self.vocabulary.words, dtype=object)
        for example in self.examples:
            ids = example.load().passage.ids
            known = ids[ids < len(words)]
            for start in range(0, len(known), _GENSIM_MAX_WORDS):
                yield words[known[start : start + _GENSIM_MAX_WORDS]].tolist()


def train_word_vectors(
    examples: Sequence[Spooled], vocabulary: Vocabulary, size: int, epochs: int, seed: int
) -> Tensor:  # [V, size], centred, with unit variance
    # A wide window favours topic over syntax. More than one worker would not repeat a seed.
    trained = Word2Vec(
        _Texts(examples, vocabulary),
        vector_size=size,
        window=10,
        min_count=1,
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
