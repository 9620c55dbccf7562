"""Trains the hierarchical segmenter."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from random import Random
from typing import Literal

import numpy as np
import torch
from msgspec import field
from msgspec.structs import replace
from torch import Tensor
from torch.nn import functional as F
from tqdm import tqdm

from textseg_core.corpus_io.splits import Corpus
from textseg_core.errors import InputError
from textseg_core.models.cards import Scores
from textseg_core.schema import NonNegative, Positive, parse
from textseg_core.segmentation import metrics
from textseg_core.segmentation.corpus.labelled import (
    Ends,
    LabelledDocument,
    first_sentences,
    read_documents,
)
from textseg_core.segmentation.kinds import KINDS, Kind, Speech, Tuning
from textseg_core.segmentation.network.embeddings import Embed, Embedder
from textseg_core.segmentation.network.inference import predict
from textseg_core.segmentation.network.inputs import Batch, Featurizer
from textseg_core.segmentation.network.model import (
    SIDE_BOUNDARIES,
    BaseReader,
    HierarchicalSegmenter,
    SegmenterSettings,
    gap_mask,
)
from textseg_core.segmentation.task.epochs import Epochs, Mix
from textseg_core.segmentation.task.examples import CorpusCounts, Example
from textseg_core.segmentation.task.spool import SpooledExample, cached, spool
from textseg_core.segmentation.task.tables import Tables
from textseg_core.segmentation.task.translation import Translator
from textseg_core.segmentation.task.tuning import (
    ScoredDocument,
    best_threshold,
    tune,
)
from textseg_core.text.vocabulary import PAD
from textseg_core.training.task import Setup, sort_by_length

_KIND_WEIGHT = 0.05
_WHITENING_DOCUMENTS = 1_200
_WHITENING_SENTENCES = 100  # from each
_LANGUAGE_SENTENCES = 200  # a model that has read fewer does not know the language

Reader = HierarchicalSegmenter | BaseReader


class Objective(Mix, frozen=True):
    """The `[objective]` table of a segmenter."""

    dev: tuple[str, ...] = ()  # the corpora that pick the checkpoint and threshold; by default all
    # For each kind of speech, the corpora that teach it, and whose dev sets pick its settings.
    kinds: dict[Speech, tuple[str, ...]] = field(default_factory=dict)
    max_documents: Positive | None = None  # from each corpus's training split
    max_sentences: dict[str, Positive] = field(default_factory=dict)  # likewise, by corpus
    max_dev_documents: Positive = 2_000  # from each corpus; unlike the rest, they stay in memory
    max_dev_sentences: Positive | None = None  # likewise
    monitor: Literal["pk", "dev_loss"] = "pk"
    side_boundary_weight: NonNegative = 0.4
    near_weight: NonNegative = 0.0
    heading_weight: NonNegative = 0.05
    # The parts that keep their starting weights. "word_reader" is all but the base's reader.
    frozen: tuple[Literal["sentence_encoder", "cues", "document_encoder", "word_reader"], ...] = ()


class SegmentationTask:
    """Learns boundaries, and as side losses paragraph ends, subsection ends and headings."""

    def __init__(self, setup: Setup) -> None:
        config, start = setup.config, setup.start
        self.device, self._cache = setup.device, setup.cache
        self.objective = parse(config.objective, Objective, "[objective]")
        if self.objective.frozen and not start:
            raise InputError("[objective] freezes parts that are untrained. Give --init MODEL.")
        self.settings, self.monitor = _settings(setup), self.objective.monitor
        if "word_reader" in self.objective.frozen and not self.settings.base_reader:
            raise InputError("[objective] freezes the word_reader, and there is no base_reader.")
        # Opened first, so that a wrong file is reported before the corpora are read.
        tables = None if start else Tables(self.objective, self.settings, setup)

        def named(names: Sequence[str]) -> list[Corpus]:
            return [corpus for corpus in setup.corpora if corpus.name in names]

        tuning = [*chain(*self.objective.kinds.values())]
        if stray := {*tuning} - {source.name for source in config.data}:
            raise InputError(f"[objective.kinds] names {min(stray)!r}, which no [[data]] does.")
        teaching = [c for c in setup.corpora if c.has("train") or c.name not in tuning]
        documents = (d for corpus in teaching for d in self._read_train(corpus))
        counts = CorpusCounts(documents, tables.counted if tables else None)
        judging = named(self.objective.dev) or teaching
        self.dev_sets = {c.name: self._read_dev(c) for c in (*judging, *named(tuning))}
        self._judging = [corpus.name for corpus in judging]
        if "kinds" not in config.model:
            self._drop_stale_kinds()
        judged = any(self.dev_sets[name] for name in self._judging)
        if not (counts.documents and judged and all(self.dev_sets[c.name] for c in named(tuning))):
            raise InputError("Both train and dev need a document of two sentences or more.")

        learnt = {name for name, read in counts.sentences.items() if read >= _LANGUAGE_SENTENCES}
        languages = tuple(sorted({*self.settings.languages, *learnt}))
        self.settings = replace(self.settings, languages=languages)
        embed = self._open_base(setup.cache)
        if tables:
            self.vocabulary = tables.vocabulary(counts)
        elif start:
            self.vocabulary = start.vocabulary()
        self.network = network = HierarchicalSegmenter(self.settings, len(self.vocabulary))
        self._readers = self._freeze()
        if tables:
            network.rarity = tables.rarity
        elif start:
            start.load_weights(network, optional=("base_cues.", "base_reader."))
        rarity = None if network.rarity is None else network.rarity.numpy()
        self.featurizer = Featurizer(self.vocabulary, rarity, embed)

        spooled = {c.name: spool(self._encode(c, counts), setup.cache) for c in teaching}
        self.corpora = {name: examples for name, examples in spooled.items() if examples}
        self.train = [*chain(*self.corpora.values())]
        if tables:
            network.vectors = tables.vectors(self.train, self.vocabulary)
        if network.base_reader and not (start and start.base):
            network.base_reader.whiten_by(self._sample_embeddings())
            network.base_reader.start_from(network)
        self._epochs = Epochs(self.corpora, self.objective, self.vocabulary, self._translator())

    def batches(self, size: int, random: Random) -> list[list[SpooledExample]]:
        """One epoch of newly varied examples, in batches of similar length."""
        examples = spool(self._epochs.draw(self.settings.window, random), self._cache)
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
        """The sum of the losses of the readers that learn. Each must find the boundaries alone."""
        batch = [each.load() for each in spooled]
        inputs = self.featurizer.collate([example.passage for example in batch], self.device)
        return torch.stack([self._loss_of(reader, batch, inputs) for reader in self._readers]).sum()

    def _loss_of(self, reader: Reader, batch: Sequence[Example], inputs: Batch) -> Tensor:
        """The boundary loss, plus the weighted side losses."""
        states, mask = reader.encode(inputs)  # [B, T, H], [B, T]
        side = reader.side_head(states[mask])
        ends = torch.from_numpy(np.concatenate([e.ends for e in batch])).to(self.device)
        headings = torch.from_numpy(np.concatenate([e.headings for e in batch])).to(self.device)
        gaps = gap_mask(mask)  # [B, T]
        inner = gaps[mask]  # [N]

        def closes(unit: Ends, logits: Tensor) -> Tensor:
            return F.binary_cross_entropy_with_logits(logits[inner], (ends[inner] >= unit).float())

        smaller = closes(Ends.PARAGRAPH, side[:, 0]) + closes(Ends.SUBSECTION, side[:, 1])
        heading = F.cross_entropy(side[:, SIDE_BOUNDARIES:], headings, reduction="none")
        boundaries = ends[inner] == Ends.SECTION
        loss = (
            reader.head.loss(states, gaps, boundaries)
            + self.objective.side_boundary_weight * smaller
            + self.objective.heading_weight * (heading * (headings != PAD)).mean()
        )
        if self.objective.near_weight:
            logits = reader.head(states, gaps)
            loss = loss + self.objective.near_weight * _near_loss(logits, gaps, boundaries)
        kinds = self.network.kind_logits(states, inputs) if reader is self.network else None
        if kinds is not None and self.objective.kinds:
            truth = torch.tensor([example.kind for example in batch], device=self.device)
            loss = loss + _KIND_WEIGHT * F.cross_entropy(kinds, truth)
        return loss

    def validate(self) -> Scores:
        """Scores without paragraph marks, at the threshold with the least Pk."""
        bare = {name: self._score(documents) for name, documents in self.dev_sets.items()}
        judged = [document for name in self._judging for document in bare[name]]
        gaps = [document.probabilities[:-1] for document in judged]
        gold = [np.array(document.boundaries) for document in judged]
        threshold = best_threshold(gold, gaps)
        kinds = self.settings.kinds | self._tune_kinds(bare)
        self.settings = replace(self.settings, threshold=threshold, kinds=kinds)
        truth, probability = np.concatenate(gold), np.concatenate(gaps)
        scores = metrics.score(gold, [probabilities >= threshold for probabilities in gaps])
        return {
            "dev_loss": float(-np.log(np.where(truth, probability, 1 - probability) + 1e-9).mean()),
            "accuracy": 100 * float(((probability >= threshold) == truth).mean()),
            **{measure: scores[measure] for measure in ("pk", "windowdiff", "f1")},
            "threshold": threshold,
        }

    def _freeze(self) -> list[Reader]:
        """Freeze the parts that the objective names, and return the readers that still learn."""
        network, frozen = self.network, self.objective.frozen
        for name, part in network.named_children():
            reader = name if part is network.base_reader else "word_reader"
            part.requires_grad_(name not in frozen and reader not in frozen)
        readers: list[Reader] = [] if "word_reader" in frozen else [network]
        if network.base_reader:
            readers.append(network.base_reader)
        return readers

    def _sample_embeddings(self) -> Iterator[Tensor]:
        for each in self.train[:: -(-len(self.train) // _WHITENING_DOCUMENTS)]:
            yield torch.tensor(each.load().passage.embeddings[:_WHITENING_SENTENCES]).float()

    def _tune_kinds(self, bare: dict[str, list[ScoredDocument]]) -> dict[Kind, Tuning]:
        """On text as users bring it, where prose has its paragraphs."""
        groups: dict[Kind, dict[str, list[ScoredDocument]]] = defaultdict(dict)
        for name, documents in bare.items():
            if (listed := self._kind_of(name)) != "article":
                groups[listed][name] = documents
            elif self.settings.document_cues:
                for each in self._score(self.dev_sets[name], paragraphs=True):
                    # A run that names no kinds, as fine-tuning, goes by the model's own.
                    kind = "article" if self.objective.kinds else each.kind
                    groups[kind].setdefault(name, []).append(each)
        return {kind: tune(kind, [*corpora.values()]) for kind, corpora in groups.items()}

    def _kind_of(self, corpus: str) -> Kind:
        return next((k for k, names in self.objective.kinds.items() if corpus in names), "article")

    def _drop_stale_kinds(self) -> None:
        """A fixed threshold fits the weights that it was chosen for, and no others."""
        kept = {k: each for k, each in self.settings.kinds.items() if each.cut_share is not None}
        tuned = {*kept, *map(self._kind_of, self.dev_sets)}
        if stale := [kind for kind in self.settings.kinds if kind not in tuned]:
            tqdm.write(
                f"The starting model's settings for {', '.join(stale)} are left out, since this "
                "run has no dev set to choose them again."
            )
        self.settings = replace(self.settings, kinds=kept)

    def _read_train(self, corpus: Corpus) -> Iterator[LabelledDocument]:
        keep_lead = self.objective.lead_shown > 0
        documents = read_documents(corpus, "train", self.settings.granularity, keep_lead)
        most = self.objective.max_sentences.get(corpus.name)
        return first_sentences(islice(documents, self.objective.max_documents), most)

    def _read_dev(self, corpus: Corpus) -> list[LabelledDocument]:
        documents = read_documents(corpus, "dev", self.settings.granularity)
        most = self.objective.max_dev_sentences
        return [*first_sentences(islice(documents, self.objective.max_dev_documents), most)]

    def _score(
        self, documents: Sequence[LabelledDocument], paragraphs: bool = False
    ) -> list[ScoredDocument]:
        passages = [
            self.featurizer.encode(d.sentences, [paragraphs and end for end in d.paragraph_ends])
            for d in documents
        ]
        answers = predict(self.network, self.featurizer, passages, self.settings.window)
        return [
            ScoredDocument(document.boundaries, answer.probabilities, each.lengths, answer.kind())
            for document, answer, each in zip(documents, answers, passages, strict=True)
        ]

    def _open_base(self, cache: Path) -> Embed | None:
        base, layers = self.settings.base, self.settings.base_layers
        if not base:
            return None
        embedder = Embedder(base, str(self.device), layers)
        self.settings = replace(self.settings, base_size=embedder.size)
        which = zlib.crc32(repr((base, layers)).encode())
        return cached(embedder, cache / f"embeddings-{which:08x}")

    def _encode(self, corpus: Corpus, counts: CorpusCounts) -> Iterator[Example]:
        class_of = counts.heading_classifier(self.settings.heading_words)
        kind = KINDS.index(self._kind_of(corpus.name))
        for each in tqdm(self._read_train(corpus), corpus.name, delay=5, mininterval=1):
            passage = self.featurizer.encode(each.sentences, each.paragraph_ends, each.speakers)
            ends, headings = np.array(each.ends), np.array([*map(class_of, each.headings)])
            yield Example(passage, ends, headings, kind, each.language, each.lead)

    def _translator(self) -> Translator | None:
        if not (self.objective.translated_share or self.objective.speech.translated_share):
            return None
        if not self.settings.aligned_size:
            raise InputError("translated_share needs a model with an aligned_size.")
        aligned = self.network.vectors[:, self.settings.vector_size :]
        return Translator((each.load() for each in self.train), self.vocabulary, aligned)


def _near_loss(logits: Tensor, gaps: Tensor, boundaries: Tensor) -> Tensor:
    """[B, T], [B, T], [G]: how well each few gaps together tell whether one is a boundary.

    A speaker changes topic over several sentences, and a chapter's time is set by ear.
    """
    near = metrics.NEAR

    def summed(values: Tensor) -> Tensor:
        return F.pad(values * gaps, (near, near)).unfold(1, 2 * near + 1, 1).sum(-1)[gaps]

    log_none = summed(F.logsigmoid(-logits.float())).clamp(max=-1e-6)
    some = summed(gaps.masked_scatter(gaps, boundaries).float()) > 0
    return -torch.where(some, (-log_none.expm1()).log(), log_none).mean()


def _settings(setup: Setup) -> SegmenterSettings:
    free = ["granularity", "dropout", "window", "kinds"]
    if setup.start and not setup.start.base:
        # No trained weight depends on a base, so one can be added.
        free += ["base", "base_layers", "base_reader"]
    return setup.settings(SegmenterSettings, free)
