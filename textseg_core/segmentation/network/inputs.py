"""Sentences to word ids, and documents to the batches that the network reads."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from textseg_core.segmentation.network import cohesion
from textseg_core.segmentation.network.embeddings import Embed, Embeddings
from textseg_core.segmentation.network.pieces import PieceIds, chunks
from textseg_core.text.vocabulary import PAD, UNK, Vocabulary
from textseg_core.text.words import words

MAX_SENTENCE_WORDS = 100
_MAX_SENTENCE_CHARACTERS = 10 * MAX_SENTENCE_WORDS  # the rest need not be split to be dropped
_HASH_BUCKETS = 2**24
_NO_WORDS = np.int32(PAD).tobytes()


@dataclass(frozen=True)
class Passage:
    """A run of N sentences with W words, or word pieces, in all."""

    ids: NDArray[np.int32]  # [W]; an unknown word's is a hash past the vocabulary's end
    lengths: NDArray[np.int64]  # [N], each at least 1
    paragraph_ends: NDArray[np.bool_]  # [N], all False where the text shows none
    speakers: NDArray[np.int64]  # [N], a number for each; all 0 where the text shows none
    embeddings: Embeddings  # [N, D]; D is 0 for a model with no base
    before: int = 0  # sentences of its document that lie outside it
    after: int = 0

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, span: slice) -> "Passage":
        start, stop, _ = span.indices(len(self))
        first, lengths = self.lengths[:start].sum(), self.lengths[span]
        return Passage(
            self.ids[first : first + lengths.sum()],
            lengths,
            self.paragraph_ends[span],
            self.speakers[span],
            self.embeddings[span],
            self.before + start,
            self.after + len(self) - stop,
        )


class Batch(NamedTuple):
    """B documents with N sentences and W words in all, laid end to end. U words are distinct."""

    distinct: Tensor  # [U], their ids
    words: Tensor  # [W], each word's place among those
    weights: Tensor  # [W], near 0 for the commonest words
    lengths: Tensor  # [N]
    features: Tensor  # [N, cohesion.FEATURES]
    context: Tensor  # [N, cohesion.CONTEXT]
    embeddings: Tensor  # [N, D]
    sizes: Tensor  # [B], sentences in each document


class Featurizer:
    """Turns sentences into what the network reads.

    A vocabulary of word pieces comes with each one's `rarity` [V], and a base with `embed`.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        rarity: NDArray[np.float32] | None = None,
        embed: Embed | None = None,
    ) -> None:
        self.vocabulary, self._rarity, self._embed = vocabulary, rarity, embed
        self._stems = np.array([self._stem_id(word) for word in vocabulary.words], dtype=np.int32)
        self._pieces = None if rarity is None else PieceIds(vocabulary.ids, self._stem_id)

    def __reduce__(self) -> tuple[type["Featurizer"], tuple[object, ...]]:
        """A worker that is sent one builds the look-up tables for itself."""
        return Featurizer, (self.vocabulary, self._rarity, self._embed)

    def encode(
        self,
        sentences: Sequence[str],
        paragraph_ends: Sequence[bool],
        speakers: Sequence[str] = (),
    ) -> Passage:
        """One document's word ids, paragraph breaks, speakers and embeddings."""
        rows = [row[: 4 * MAX_SENTENCE_WORDS] or _NO_WORDS for row in self._packed_ids(sentences)]
        numbers = {name: number for number, name in enumerate(dict.fromkeys(speakers))}
        return Passage(
            np.frombuffer(b"".join(rows), np.int32),
            np.array([len(row) // 4 for row in rows], np.int64),
            np.array(paragraph_ends, np.bool_),
            np.array([numbers[name] for name in speakers] or [0] * len(rows), np.int64),
            self._embed(sentences) if self._embed else np.empty((len(rows), 0), np.float16),
        )

    def collate(self, passages: Sequence[Passage], device: torch.device) -> Batch:
        """Lay passages end to end, with their word weights and cohesion features."""
        columns = []
        for passage in passages:
            known = passage.ids < len(self.vocabulary)
            ids = np.where(known, passage.ids, UNK)
            stems = np.where(known, self._stems[ids], passage.ids)
            # Smooth inverse frequency (Arora et al. 2017). For words, rank stands in for frequency.
            weights = (
                (passage.ids / (passage.ids + 150)).astype(np.float32)
                if self._rarity is None
                else self._rarity[ids]
            )
            lengths = passage.lengths
            features = cohesion.gap_features(stems, weights, lengths, passage.paragraph_ends)
            context = cohesion.context(lengths, passage.speakers, passage.before, passage.after)
            embeddings, size = passage.embeddings.astype(np.float32), np.array([len(passage)])
            columns.append((ids, weights, lengths, features, context, embeddings, size))
        ids, *others = map(np.concatenate, zip(*columns, strict=True))
        distinct, places = np.unique(ids, return_inverse=True)
        arrays = (distinct.astype(np.int64), places, *others)
        return Batch(*(torch.from_numpy(array).to(device) for array in arrays))

    def _packed_ids(self, sentences: Sequence[str]) -> list[bytes]:
        if self._pieces is not None:
            look_up = self._pieces.__getitem__
            return [
                b"".join(map(look_up, chunks(sentence[:_MAX_SENTENCE_CHARACTERS].lower())))
                for sentence in sentences
            ]
        known = self.vocabulary.ids.get
        rows = ([known(word) or self._stem_id(word) for word in words(s)] for s in sentences)
        return [np.array(row, np.int32).tobytes() for row in rows]

    def _stem_id(self, word: str) -> int:
        """A hash of a crude stem, so that "trains" matches "train", even if both are unknown."""
        stem = word.removesuffix("s")[:6].encode(errors="ignore")
        return len(self.vocabulary) + zlib.crc32(stem) % _HASH_BUCKETS
