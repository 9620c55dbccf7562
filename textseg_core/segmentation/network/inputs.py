"""Sentences to word ids, and documents to the batches that the network reads."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from textseg_core.segmentation.network.cohesion import gap_features
from textseg_core.segmentation.network.embeddings import Embed, Embeddings
from textseg_core.text.vocabulary import PAD, UNK, Vocabulary
from textseg_core.text.words import words

MAX_SENTENCE_WORDS = 100
_HASH_BUCKETS = 2**24


@dataclass(frozen=True)
class Passage:
    """A run of N sentences with W words in all."""

    ids: NDArray[np.int32]  # [W]; an unknown word's is a hash past the vocabulary's end
    lengths: NDArray[np.int64]  # [N], each at least 1
    paragraph_ends: NDArray[np.bool_]  # [N], all False where the text shows none
    embeddings: Embeddings  # [N, D]; D is 0 for a model with no base

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, span: slice) -> "Passage":
        first = self.lengths[: span.start].sum()
        lengths = self.lengths[span]
        ids = self.ids[first : first + lengths.sum()]
        return Passage(ids, lengths, self.paragraph_ends[span], self.embeddings[span])


class Batch(NamedTuple):
    """B documents with N sentences and W words in all, laid end to end."""

    ids: Tensor  # [W]
    weights: Tensor  # [W], near 0 for the commonest words
    lengths: Tensor  # [N]
    features: Tensor  # [N, cohesion.FEATURES]
    embeddings: Tensor  # [N, D]
    sizes: Tensor  # [B], sentences in each document


class Featurizer:
    """Turns sentences into what the network reads. `embed` is for a model with a base."""

    def __init__(self, vocabulary: Vocabulary, embed: Embed | None = None) -> None:
        self.vocabulary, self._embed = vocabulary, embed
        self._stems = np.array([self._stem_id(word) for word in vocabulary.words], dtype=np.int32)

    def encode(self, sentences: Sequence[str], paragraph_ends: Sequence[bool]) -> Passage:
        """One document's word ids, paragraph breaks and embeddings."""
        known = self.vocabulary.ids.get
        rows = [
            [known(word) or self._stem_id(word) for word in words(sentence)[:MAX_SENTENCE_WORDS]]
            or [PAD]
            for sentence in sentences
        ]
        ids = np.array([word for row in rows for word in row], dtype=np.int32)
        lengths = np.array([len(row) for row in rows], dtype=np.int64)
        embeddings = self._embed(sentences) if self._embed else np.empty((len(rows), 0), np.float16)
        return Passage(ids, lengths, np.array(paragraph_ends, dtype=np.bool_), embeddings)

    def collate(self, passages: Sequence[Passage], device: torch.device) -> Batch:
        """Lay passages end to end, with their word weights and cohesion features."""
        columns = []
        for passage in passages:
            known = passage.ids < len(self.vocabulary)
            ids = np.where(known, passage.ids, UNK).astype(np.int64)
            stems = np.where(known, self._stems[ids], passage.ids)
            # Smooth inverse frequency (Arora et al. 2017). Rank stands in for frequency.
            weights = (passage.ids / (passage.ids + 150)).astype(np.float32)
            features = gap_features(stems, weights, passage.lengths, passage.paragraph_ends)
            embeddings, size = passage.embeddings.astype(np.float32), np.array([len(passage)])
            columns.append((ids, weights, passage.lengths, features, embeddings, size))
        arrays = map(np.concatenate, zip(*columns, strict=True))
        return Batch(*(torch.from_numpy(array).to(device) for array in arrays))

    def _stem_id(self, word: str) -> int:
        """A hash of a crude stem, so that "trains" matches "train", even if both are unknown."""
        stem = word.removesuffix("s")[:6]
        return len(self.vocabulary) + zlib.crc32(stem.encode()) % _HASH_BUCKETS
