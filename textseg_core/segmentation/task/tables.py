"""A new model's vocabulary and frozen vectors. They are slow to make, so the run keeps them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor

from textseg_core.errors import InputError
from textseg_core.files import write_atomically
from textseg_core.models.hub import Base
from textseg_core.schema import Positive, Settings
from textseg_core.segmentation.network.model import VECTOR_STEP, SegmenterSettings
from textseg_core.segmentation.network.pieces import chunks
from textseg_core.segmentation.task.examples import CorpusCounts
from textseg_core.segmentation.task.lexicon import Lexicon, build_lexicon
from textseg_core.segmentation.task.spool import SpooledExample
from textseg_core.segmentation.task.word_vectors import (
    VectorFile,
    load_word_vectors,
    train_word_vectors,
)
from textseg_core.text.vocabulary import Vocabulary
from textseg_core.text.words import words
from textseg_core.training.task import Setup

WORD2VEC, LEXICON = "word2vec.safetensors", "lexicon.safetensors"  # in the run's cache


class TableSources(Settings, frozen=True):
    """The `[objective]` keys that say where the frozen vectors come from."""

    word2vec_epochs: Positive = 4
    word2vec_min_count: Positive = 1  # a rarer word has no vector
    word2vec_file: str | None = None  # read the vectors, instead of training them
    word2vec_limit: Positive = 1_000_000  # of its entries; all of GoogleNews would take 3.6 GB
    aligned_base: Base | None = None  # the multilingual encoder that gives the aligned vectors


class Tables:
    """Ask for the `vocabulary` first, and for the `vectors` once the corpora are encoded."""

    def __init__(self, sources: TableSources, settings: SegmenterSettings, setup: Setup) -> None:
        self._sources, self._settings, self._setup = sources, settings, setup
        self._word2vec, self._lexicon_path = setup.cache / WORD2VEC, setup.cache / LEXICON
        if bool(settings.aligned_size) != bool(sources.aligned_base):
            raise InputError(
                "Give both [model] aligned_size and [objective.aligned_base], or neither."
            )
        self._file = None if self._word2vec.exists() else self._open_vector_file()
        self._lexicon = Lexicon.load(self._lexicon_path) if self._lexicon_path.exists() else None
        # What the vocabulary needs counted.
        self.counted = None if self._lexicon else chunks if sources.aligned_base else words

    def vocabulary(self, counts: CorpusCounts) -> Vocabulary:
        """The commonest words, or with an aligned base, word pieces."""
        size, base = self._settings.vocabulary_size, self._sources.aligned_base
        if not base:
            return Vocabulary.from_counts(sum(counts.words.values(), Counter()), size)
        if not self._lexicon:
            width, device = self._settings.aligned_size, str(self._setup.device)
            self._lexicon = build_lexicon(counts.words, base, size, width, device)
            self._lexicon.save(self._lexicon_path)
        return self._lexicon.vocabulary

    @property
    def rarity(self) -> Tensor | None:  # [V]
        """Of each piece, rounded as the checkpoint will keep it."""
        return self._lexicon.rarity.half().float() if self._lexicon else None

    def vectors(self, examples: Sequence[SpooledExample], vocabulary: Vocabulary) -> Tensor:
        """The network's table [V, E]."""
        if not self._word2vec.exists():
            made = self._word_vectors(examples, vocabulary)
            write_atomically(self._word2vec, save({"vectors": made}))
        vectors = load_file(self._word2vec)["vectors"]
        if not self._lexicon:
            return vectors
        steps = torch.cat([vectors, self._lexicon.aligned], dim=1) / VECTOR_STEP
        return steps.round().clamp(-127, 127).to(torch.int8)

    def _open_vector_file(self) -> VectorFile | None:
        if self._sources.word2vec_file is None:
            return None
        file = VectorFile.open(Path(self._sources.word2vec_file))
        if file.size != self._settings.vector_size:
            raise InputError(
                f"The vectors in {file.path} have size {file.size}, not "
                f"{self._settings.vector_size}. Set vector_size = {file.size} under [model]."
            )
        return file

    def _word_vectors(self, examples: Sequence[SpooledExample], vocabulary: Vocabulary) -> Tensor:
        sources, seed = self._sources, self._setup.config.training.seed
        if self._file:
            return load_word_vectors(self._file, vocabulary, sources.word2vec_limit)
        size, epochs = self._settings.vector_size, sources.word2vec_epochs
        return train_word_vectors(
            examples, vocabulary, size, epochs, seed, sources.word2vec_min_count
        )
