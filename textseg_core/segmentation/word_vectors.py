"""word2vec vectors, trained with gensim on the training split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from gensim.models import Word2Vec
from torch import Tensor

from textseg_core.segmentation.inputs import Passage
from textseg_core.text.vocabulary import Vocabulary

_GENSIM_MAX_WORDS = 10_000  # it ignores the rest of a longer text


@dataclass(frozen=True)
class _Texts:
    """gensim reads its corpus once an epoch, so a generator will not do."""

    passages: Sequence[Passage]
    vocabulary: Vocabulary

    def __iter__(self) -> Iterator[list[str]]:
        words = np.array(self.vocabulary.words, dtype=object)
        for passage in self.passages:
            known = passage.ids[passage.ids < len(words)]
            for start in range(0, len(known), _GENSIM_MAX_WORDS):
                yield words[known[start : start + _GENSIM_MAX_WORDS]].tolist()


def train_word_vectors(
    passages: Sequence[Passage], vocabulary: Vocabulary, size: int, epochs: int, seed: int
) -> Tensor:  # [V, size], centred, with unit variance
    # A wide window favours topic over syntax. More than one worker would not repeat a seed.
    trained = Word2Vec(
        _Texts(passages, vocabulary),
        vector_size=size,
        window=10,
        min_count=1,
        sample=1e-4,
        alpha=0.05,
        epochs=epochs,
        seed=seed,
        workers=1,
    ).wv
    found = torch.nn.functional.normalize(torch.tensor(trained.vectors))
    vectors = torch.zeros(len(vocabulary), size)
    centred = torch.nn.functional.normalize(found - found.mean(0))
    vectors[vocabulary.encode(trained.index_to_key)] = centred * size**0.5
    return vectors
