"""Trains the hierarchical segmenter."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from random import Random
from typing import Literal

import numpy as np
import torch
from msgspec import field
from msgspec.structs import replace
from safetensors.torch import load_file, save
from torch import Tensor
from torch.nn import functional as F
from tqdm import tqdm

from textseg_core.corpus_io.splits import Corpus
from textseg_core.errors import InputError
from textseg_core.files import write_atomically
from textseg_core.models.cards import Scores
from textseg_core.schema import NonNegative, Positive, Settings, Share, parse
from textseg_core.segmentation import metrics
from textseg_core.segmentation.corpus.labelled import Ends, LabelledDocument, read_documents
from textseg_core.segmentation.kinds import Speech
from textseg_core.segmentation.network.embeddings import Embed, Embedder
from textseg_core.segmentation.network.inference import predict
from textseg_core.segmentation.network.inputs import Featurizer
from textseg_core.segmentation.network.model import (
    SIDE_BOUNDARIES,
    HierarchicalSegmenter,
    SegmenterSettings,
    gap_mask,
)
from textseg_core.segmentation.task.examples import (
    CorpusCounts,
    Example,
    as_word_windows,
    crop,
    join_excerpts,
    vary_paragraphs,
)
from textseg_core.segmentation.task.spool import SpooledExample, cached, spool
from textseg_core.segmentation.task.tuning import (
    ScoredDocument,
    best_threshold,
    tune,
)
from textseg_core.segmentation.task.word_vectors import (
    VectorFile,
    load_word_vectors,
    train_word_vectors,
)
from textseg_core.text.vocabulary import PAD, Vocabulary
from textseg_core.training.task import Setup, sort_by_length

WORD2VEC = "word2vec.safetensors"  # in the run's cache


class Objective(Settings, frozen=True):
    """The `[objective]` table of a segmenter."""

    dev: tuple[str, ...] = ()  # the corpora that pick the checkpoint and threshold; by default all
    # For each kind of speech, the corpora whose dev sets pick its settings.
    kinds: dict[Speech, tuple[str, ...]] = field(default_factory=dict)
    max_documents: Positive | None = None  # from each corpus's training split
    max_dev_documents: Positive = 2_000  # from each corpus; unlike the rest, they stay in memory
    word2vec_epochs: Positive = 4
    word2vec_file: str | None = None  # read the vectors, instead of training them
    word2vec_limit: Positive = 1_000_000  # of its entries; all of GoogleNews would take 3.6 GB
    side_boundary_weight: NonNegative = 0.4
    heading_weight: NonNegative = 0.05
    paragraphs_shown: Share = 0.35
    joined_share: Share = 0.2
    windowed_share: Share = 0.05
    # The parts that keep their starting weights.
    frozen: tuple[Literal["sentence_encoder", "cues", "document_encoder"], ...] = ()


class SegmentationTask:
    """Learns boundaries, and as side losses paragraph ends, subsection ends and headings."""

    monitor = "pk"

    def __init__(self, setup: Setup) -> None:
        config, start = setup.config, setup.start
        self.device, self._cache = setup.device, setup.cache
        self.objective = parse(config.objective, Objective, "[objective]")
        if self.objective.frozen and not start:
            raise InputError("[objective] freezes parts that are untrained. Give --init MODEL.")
        self.settings = _settings(setup)
        word2vec = setup.cache / WORD2VEC
        # Opened first, so that a wrong file is reported before the corpora are read.
        vector_file = None if start or word2vec.exists() else self._open_vector_file()

        def named(names: Sequence[str]) -> list[Corpus]:
            return [corpus for corpus in setup.corpora if corpus.name in names]

        tuning = [*chain(*self.objective.kinds.values())]
        if stray := {*tuning} - {source.name for source in config.data}:
            raise InputError(f"[objective.kinds] names {min(stray)!r}, which no [[data]] does.")
        teaching = [c for c in setup.corpora if c.has("train") or c.name not in tuning]
        counts = CorpusCounts(d for corpus in teaching for d in self._read(corpus, "train"))
        judging = named(self.objective.dev) or teaching
        self.dev = [document for corpus in judging for document in self._read(corpus, "dev")]
        self.dev_by_kind = {
            kind: [[*self._read(corpus, "dev")] for corpus in corpora]
            for kind, names in self.objective.kinds.items()
            if (corpora := named(names))
        }
        if "kinds" not in config.model:
            self._drop_stale_kinds()
        if not (counts.documents and self.dev and all(chain(*self.dev_by_kind.values()))):
            raise InputError("Both train and dev need a document of two sentences or more.")

        size = self.settings.vocabulary_size
        self.vocabulary = (
            start.vocabulary() if start else Vocabulary.from_counts(counts.words, size)
        )
        self.featurizer = Featurizer(self.vocabulary, self._open_base(setup.cache))
        encoded = (self._encode(self._read(corpus, "train"), counts) for corpus in teaching)
        self.corpora = [corpus for each in encoded if (corpus := spool(each, setup.cache))]
        self.train = [*chain(*self.corpora)]
        self.network = HierarchicalSegmenter(self.settings, len(self.vocabulary))
        for name, part in self.network.named_children():
            part.requires_grad_(name not in self.objective.frozen)
        if start:
            start.load_weights(self.network, optional=("base_cues.",))
        else:
            if not word2vec.exists():
                vectors = self._word_vectors(vector_file, config.training.seed)
                write_atomically(word2vec, save({"vectors": vectors}))
            self.network.vectors = load_file(word2vec)["vectors"]

    def batches(self, size: int, random: Random) -> list[list[SpooledExample]]:
        """One epoch of newly varied examples, in batches of similar length."""
        examples = spool(self._vary(random), self._cache)
        # Each batch has the sentences of `size` mean documents, so that all sentences count alike.
        quota = size * sum(map(len, examples)) / len(examples)
        batches: list[list[SpooledExample]] = [[]]
        for example in sort_by_length(examples, random):
            if len(batches[-1]) * len(example) >= quota:
                batches.append([])
            batches[-1].append(example)
        random.shuffle(batches)
        return batches

    def loss(self, spooled: Sequence[SpooledExample]) -> Tensor:
        """The boundary loss, plus the weighted side losses."""
        batch = [each.load() for each in spooled]
        inputs = self.featurizer.collate([example.passage for example in batch], self.device)
        states, mask = self.network.encode(inputs)  # [B, T, H], [B, T]
        side = self.network.side_head(states[mask])
        ends = torch.from_numpy(np.concatenate([e.ends for e in batch])).to(self.device)
        headings = torch.from_numpy(np.concatenate([e.headings for e in batch])).to(self.device)
        gaps = gap_mask(mask)  # [B, T]
        inner = gaps[mask]  # [N]

        def closes(unit: Ends, logits: Tensor) -> Tensor:
            return F.binary_cross_entropy_with_logits(logits[inner], (ends[inner] >= unit).float())

        smaller = closes(Ends.PARAGRAPH, side[:, 0]) + closes(Ends.SUBSECTION, side[:, 1])
        heading = F.cross_entropy(side[:, SIDE_BOUNDARIES:], headings, reduction="none")
        return (
            self.network.head.loss(states, gaps, ends[inner] == Ends.SECTION)
            + self.objective.side_boundary_weight * smaller
            + self.objective.heading_weight * (heading * (headings != PAD)).mean()
        )

    def validate(self) -> Scores:
        """Scores without paragraph marks, at the threshold with the least Pk."""
        gaps = [document.probabilities[:-1] for document in self._score(self.dev)]
        gold = [np.array(document.boundaries) for document in self.dev]
        threshold = best_threshold(gold, gaps)
        kinds = {kind: tune([*map(self._score, dev)]) for kind, dev in self.dev_by_kind.items()}
        self.settings = replace(
            self.settings, threshold=threshold, kinds=self.settings.kinds | kinds
        )
        truth, probability = np.concatenate(gold), np.concatenate(gaps)
        return {
            "dev_loss": float(-np.log(np.where(truth, probability, 1 - probability) + 1e-9).mean()),
            "accuracy": 100 * float(((probability >= threshold) == truth).mean()),
            **metrics.score(gold, [probabilities >= threshold for probabilities in gaps]),
            "threshold": threshold,
        }

    def _drop_stale_kinds(self) -> None:
        """A kind's threshold fits the weights that it was chosen for, and no others."""
        if stale := [kind for kind in self.settings.kinds if kind not in self.dev_by_kind]:
            tqdm.write(
                f"The starting model's settings for {', '.join(stale)} are left out, since this "
                "run has no dev set to choose them again."
            )
        self.settings = replace(self.settings, kinds={})

    def _read(self, corpus: Corpus, split: str) -> Iterator[LabelledDocument]:
        most = (
            self.objective.max_documents if split == "train" else self.objective.max_dev_documents
        )
        return islice(read_documents(corpus, split, self.settings.granularity), most)

    def _score(self, documents: Sequence[LabelledDocument]) -> list[ScoredDocument]:
        passages = [
            self.featurizer.encode(d.sentences, [False] * len(d.sentences)) for d in documents
        ]
        answers = predict(self.network, self.featurizer, passages, self.settings.window)
        return [
            ScoredDocument(document.boundaries, answer, passage.lengths)
            for document, answer, passage in zip(documents, answers, passages, strict=True)
        ]

    def _open_base(self, cache: Path) -> Embed | None:
        if not self.settings.base:
            return None
        embedder = Embedder(self.settings.base, str(self.device))
        self.settings = replace(self.settings, base_size=embedder.size)
        which = zlib.crc32(repr(self.settings.base).encode())
        return cached(embedder, cache / f"embeddings-{which:08x}")

    def _encode(
        self, documents: Iterable[LabelledDocument], counts: CorpusCounts
    ) -> Iterator[Example]:
        class_of = counts.heading_classifier(self.settings.heading_words)
        for document in tqdm(documents, "encoding", delay=5, mininterval=1):
            yield Example(
                self.featurizer.encode(document.sentences, document.paragraph_ends),
                np.array(document.ends),
                np.array([*map(class_of, document.headings)]),
            )

    def _vary(self, random: Random) -> Iterator[Example]:
        """One epoch's examples."""
        objective, joined = self.objective, round(len(self.train) * self.objective.joined_share)
        # Excerpts of one corpus differ in topic alone. Small corpora get more than their share.
        weights = [len(corpus) ** 0.5 for corpus in self.corpora]

        def excerpts_of(corpus: Sequence[SpooledExample]) -> Example:
            return join_excerpts(lambda: random.choice(corpus).load(), random)

        excerpts = map(excerpts_of, random.choices(self.corpora, weights, k=joined))
        for example in chain((each.load() for each in self.train), excerpts):
            if random.random() < objective.windowed_share:
                varied = as_word_windows(example, random)
            else:
                varied = vary_paragraphs(example, objective.paragraphs_shown, random)
            yield from (piece for piece in crop(varied, self.settings.window) if len(piece) > 1)

    def _open_vector_file(self) -> VectorFile | None:
        if self.objective.word2vec_file is None:
            return None
        file = VectorFile.open(Path(self.objective.word2vec_file))
        if file.size != self.settings.vector_size:
            raise InputError(
                f"The vectors in {file.path} have size {file.size}, not "
                f"{self.settings.vector_size}. Set vector_size = {file.size} under [model]."
            )
        return file

    def _word_vectors(self, file: VectorFile | None, seed: int) -> Tensor:
        if file:
            return load_word_vectors(file, self.vocabulary, self.objective.word2vec_limit)
        size, epochs = self.settings.vector_size, self.objective.word2vec_epochs
        return train_word_vectors(self.train, self.vocabulary, size, epochs, seed)


def _settings(setup: Setup) -> SegmenterSettings:
    free = ["granularity", "dropout", "window", "kinds"]
    if setup.start and not setup.start.base:
        free.append("base")  # its correction starts at zero, so it can be added to a trained model
    return setup.settings(SegmenterSettings, free)
