"""The hierarchical segmenter of Koshorek et al. 2018.

B documents of up to T sentences; N sentences and W words in the whole batch.
"""

from collections.abc import Iterable
from typing import Annotated, Literal

import msgspec
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from textseg_core.models.hub import Base
from textseg_core.nn.encoders import BiRNN, Cell, Transformer
from textseg_core.schema import Positive, Settings, Share
from textseg_core.segmentation.kinds import KINDS, Kind, Tuning
from textseg_core.segmentation.network import cohesion
from textseg_core.segmentation.network.heads import HEADS, Head
from textseg_core.segmentation.network.inputs import Batch
from textseg_core.segmentation.network.sentence_encoders import (
    BagEncoder,
    ContextEncoder,
    Pooling,
    WordStates,
    make_pooling,
    regroup,
)
from textseg_core.segmentation.records import Granularity

VECTOR_STEP = 0.25  # of a piece's vector, which has unit variance and is kept in whole steps
SIDE_BOUNDARIES = 2  # paragraph and subsection ends
_GIVEN = cohesion.FEATURES + cohesion.CONTEXT  # the ties that come with a batch
_MEASURED = cohesion.SIMILARITIES + 2 * cohesion.NEIGHBOURS
_LOUD_DIRECTIONS = 64

Layers = Cell | Literal["transformer"]


class SegmenterSettings(Settings, frozen=True):
    """The `[model]` table of a segmenter."""

    vocabulary_size: Positive = 50_000
    vector_size: Positive = 128  # of word2vec
    # Above 0, the vocabulary is of word pieces, and each also has a vector of this size in a space
    # that all languages share.
    aligned_size: Annotated[int, msgspec.Meta(ge=0)] = 0
    sentence_encoder: Literal["bag"] | Layers = "bag"
    sentence_size: Positive = 128
    sentence_layers: Positive = 2  # not the bag encoder
    learnt_words: Positive = 6_000  # the bag encoder only
    pooling: Pooling = "max"
    cues: bool = True  # False gives the paper's model, which reads the pooled vector alone
    opening_words: Positive = 3  # of each sentence, among its cues
    document_cues: bool = False  # also reads the speakers and the whole length, and tells the kind
    document_encoder: Layers = "lstm"
    document_size: Positive = 128
    document_layers: Positive = 2
    attention_heads: Positive = 4  # Transformers only
    head: Literal["linear", "gap", "crf"] = "gap"
    granularity: Granularity = "coarse"
    heading_words: Positive = 200
    dropout: Share = 0.15
    window: Annotated[int, msgspec.Meta(ge=8)] = 400  # sentences read at once
    base: Base | None = None  # a pretrained encoder, whose embeddings are read as well
    base_layers: Positive | None = None  # the mean state of this layer is read; by default the last
    base_reader: bool = False  # True gives the embeddings a network of their own, and averages
    base_size: int = 0  # set from the base
    threshold: Share = 0.5  # set by validation
    kinds: dict[Kind, Tuning] = msgspec.field(default_factory=dict)  # likewise
    languages: tuple[str, ...] = ()  # set from the corpora

    def __post_init__(self) -> None:
        if self.base_reader and not (self.base and self.cues and self.document_cues):
            raise ValueError("base_reader needs a base, cues and document_cues")
        for level, layers, size in (
            ("sentence", self.sentence_encoder, self.sentence_size),
            ("document", self.document_encoder, self.document_size),
        ):
            if layers == "transformer" and 2 * size % self.attention_heads:
                raise ValueError(
                    f"attention_heads must divide the Transformer's width, {2 * size}, "
                    f"which is twice {level}_size"
                )


class SentenceCues(nn.Module):
    """Adds to a sentence's vector its opening words, its topic and its ties to its neighbours."""

    def __init__(self, settings: SegmenterSettings, word_size: int) -> None:
        super().__init__()
        self.output_size = 3 * settings.document_size // 2
        self.opening_words, self.document_cues = settings.opening_words, settings.document_cues
        topic_size = settings.vector_size + settings.aligned_size
        content_size = (1 + self.opening_words) * word_size + topic_size
        ties_size = cohesion.FEATURES + cohesion.SIMILARITIES
        if self.document_cues:
            ties_size += cohesion.CONTEXT + _MEASURED
        self.content = nn.Linear(content_size, self.output_size)
        self.ties = nn.Linear(ties_size, self.output_size)
        self.norm = nn.LayerNorm(self.output_size)
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, pooled: Tensor, words: WordStates, batch: Batch, vectors: Tensor) -> Tensor:
        """Each sentence's vector [N, S], from its `pooled` vector and its words."""
        starts = batch.lengths.cumsum(0) - batch.lengths  # [N]
        places = torch.arange(self.opening_words, device=starts.device)
        openings = words.at(starts[:, None] + places.minimum(batch.lengths[:, None] - 1))
        sums = WordStates(vectors, batch.words).reduce(batch.lengths, "sum", batch.weights)
        topics = F.normalize(sums, dim=-1)  # [N, E]

        padded, mask = regroup(topics, batch.sizes)
        given, measured = [batch.features], [cohesion.window_similarities(padded, mask)]
        if self.document_cues:
            given.append(batch.context)
            measured.append(cohesion.window_similarities(cohesion.centred(padded, mask), mask))
            measured.append(3 * cohesion.neighbour_similarities(padded))
        ties = torch.cat([*given, torch.cat(measured, dim=-1)[mask]], dim=-1)
        scaled = topics * topics.size(1) ** 0.5
        content = torch.cat([pooled, openings.flatten(1), scaled], dim=-1)
        return F.gelu(self.norm(self.content(self.dropout(content)) + self.ties(ties)))


class BaseCues(nn.Module):
    """A correction to a sentence's vector from its embedding, and from those around it.

    It starts at zero, so a trained model that gains a base begins as good as it was.
    """

    def __init__(self, settings: SegmenterSettings, output_size: int) -> None:
        super().__init__()
        self.content = nn.Linear(settings.base_size, output_size)
        self.ties = nn.Linear(_MEASURED, output_size)
        self.output = nn.Linear(output_size, output_size, bias=False)
        self.dropout = nn.Dropout(settings.dropout)
        nn.init.zeros_(self.output.weight)

    def forward(self, embeddings: Tensor, sizes: Tensor) -> Tensor:  # [N, D], [B] -> [N, S]
        """What to add to each sentence's vector."""
        padded, mask = regroup(embeddings, sizes)
        ties = _measured_ties(padded, mask, neighbour_scale=4)
        content = self.content(self.dropout(embeddings * embeddings.size(1) ** 0.5))
        return self.output(F.gelu(content + self.ties(ties)))


class BaseReader(nn.Module):
    """A second opinion on each gap, from the base's embeddings and the layout, without the words.

    A network that has learnt its corpora from their words finds little left to learn from their
    embeddings. One that has only the embeddings learns anew, and errs in other places.
    """

    loud: Tensor  # [D, K], the directions in which embeddings vary most, scaled by their excess

    def __init__(self, settings: SegmenterSettings, sentence_size: int) -> None:
        super().__init__()
        directions = min(_LOUD_DIRECTIONS, settings.base_size // 2)
        self.register_buffer("loud", torch.zeros(settings.base_size, directions))
        self.content = nn.Linear(settings.base_size, sentence_size)
        self.ties = nn.Linear(_GIVEN + _MEASURED, sentence_size)
        self.norm = nn.LayerNorm(sentence_size)
        self.dropout = nn.Dropout(settings.dropout)
        self.document_encoder, self.head, self.side_head = _document_level(settings, sentence_size)

    def whiten_by(self, documents: Iterable[Tensor]) -> None:  # each [N, D]
        """Damp the loudest directions to the level of the next, as in Mu and Viswanath 2018.

        They would otherwise decide most of every cosine.
        """
        centred = torch.cat([F.normalize(each - each.mean(0)) for each in documents])
        variances, directions = torch.linalg.eigh(centred.T @ centred)  # the loudest last
        count, variances = self.loud.size(1), variances.clamp(min=1e-6)
        kept = (variances[-count - 1] / variances[-count:]).sqrt()
        self.loud.copy_(directions[:, -count:] * (1 - kept).sqrt())

    @torch.no_grad()
    def start_from(self, trained: "HierarchicalSegmenter") -> None:
        """Take what the word reader knows of layout, and of how sections follow each other."""
        self.load_state_dict(trained.state_dict(), strict=False)
        if trained.cues:
            self.norm.load_state_dict(trained.cues.norm.state_dict())
            self.ties.weight[:, :_GIVEN] = trained.cues.ties.weight[:, :_GIVEN]

    def encode(self, batch: Batch) -> tuple[Tensor, Tensor]:  # states [B, T, H], mask [B, T]
        """Each sentence's state in the context of its document."""
        whitened = batch.embeddings - batch.embeddings @ self.loud @ self.loud.T
        padded, mask = regroup(whitened, batch.sizes)
        # Where all the sentences are the same, only rounding is left, and must stay small.
        padded = F.normalize(cohesion.centred(padded, mask), dim=-1, eps=1e-2)  # [B, T, D]
        measured = _measured_ties(padded, mask, neighbour_scale=6)
        ties = torch.cat([batch.features, batch.context, measured], dim=-1)
        content = self.content(self.dropout(padded[mask] * padded.size(2) ** 0.5))
        documents, _ = regroup(F.gelu(self.norm(content + self.ties(ties))), batch.sizes)
        return self.document_encoder(documents, mask) * mask[..., None], mask


class HierarchicalSegmenter(nn.Module):
    """Reads words into sentence vectors, reads those in order, and scores each gap."""

    vectors: Tensor  # [V, E], frozen: word2vec, and for pieces the aligned vector after it
    rarity: Tensor | None  # [V], of pieces; near 0 for one that is common in any language

    def __init__(self, settings: SegmenterSettings, vocabulary_size: int) -> None:
        super().__init__()
        sizes = settings.vector_size + settings.aligned_size, settings.sentence_size
        pieces = settings.aligned_size > 0
        precision = torch.int8 if pieces else torch.float32
        self.register_buffer("vectors", torch.zeros(vocabulary_size, sizes[0], dtype=precision))
        self.register_buffer("rarity", torch.ones(vocabulary_size) if pieces else None)
        self.sentence_encoder = (
            BagEncoder(*sizes, settings.learnt_words)
            if settings.sentence_encoder == "bag"
            else ContextEncoder(
                _stack(settings.sentence_encoder, *sizes, settings.sentence_layers, settings)
            )
        )
        self.pooling = make_pooling(settings.pooling, self.sentence_encoder.output_size)
        self.cues = (
            SentenceCues(settings, self.sentence_encoder.output_size) if settings.cues else None
        )
        sentence_size = (self.cues or self.sentence_encoder).output_size
        corrects = settings.base and not settings.base_reader
        self.base_cues = BaseCues(settings, sentence_size) if corrects else None
        self.document_encoder, self.head, self.side_head = _document_level(settings, sentence_size)
        size = self.document_encoder.output_size
        self.kind_head = nn.Linear(size, len(KINDS)) if settings.document_cues else None
        self.base_reader = BaseReader(settings, sentence_size) if settings.base_reader else None

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor | None]:
        """Each sentence's boundary logit [N], and each document's logits of `KINDS` [B, K].

        The boundary logit of a document's last sentence means nothing.
        """
        states, mask = self.encode(batch)
        logits = self.head(states, gaps := gap_mask(mask))
        if other := self.base_reader:
            logits = (logits + other.head(other.encode(batch)[0], gaps)) / 2
        return logits[mask], self.kind_logits(states, batch)

    def kind_logits(self, states: Tensor, batch: Batch) -> Tensor | None:  # [B, T, H] -> [B, K]
        """From each document's mean state. None for a model that does not tell the kind."""
        return self.kind_head(states.sum(1) / batch.sizes[:, None]) if self.kind_head else None

    def encode(self, batch: Batch) -> tuple[Tensor, Tensor]:  # states [B, T, H], mask [B, T]
        """Each sentence's state in the context of its document."""
        vectors = self.vectors.index_select(0, batch.distinct)  # [U, E]
        if not vectors.is_floating_point():
            vectors = vectors.float().mul_(VECTOR_STEP)
        words = self.sentence_encoder(batch, vectors)
        sentences = self.pooling(words, batch.lengths)  # [N, S]
        if self.cues:
            sentences = self.cues(sentences, words, batch, vectors)
        if self.base_cues:
            sentences = sentences + self.base_cues(batch.embeddings, batch.sizes)
        documents, mask = regroup(sentences, batch.sizes)  # [B, T, S], [B, T]
        return self.document_encoder(documents, mask) * mask[..., None], mask


def gap_mask(mask: Tensor) -> Tensor:  # [B, T] -> [B, T], without each document's last sentence
    return F.pad(mask[:, 1:], (0, 1))


def _measured_ties(embeddings: Tensor, mask: Tensor, neighbour_scale: float) -> Tensor:
    """Cosines across each gap and with each neighbour: [B, T, D], [B, T] -> [N, _MEASURED]."""
    across = cohesion.window_similarities(embeddings, mask)
    beside = neighbour_scale * cohesion.neighbour_similarities(embeddings)
    return torch.cat([across, beside], dim=-1)[mask]


def _document_level(
    settings: SegmenterSettings, sentence_size: int
) -> tuple[BiRNN | Transformer, Head, nn.Linear]:
    """The encoder over sentences, its boundary head, and its head for the side losses."""
    sizes = sentence_size, settings.document_size, settings.document_layers
    encoder = _stack(settings.document_encoder, *sizes, settings)
    head = HEADS[settings.head](encoder.output_size)
    return encoder, head, nn.Linear(encoder.output_size, SIDE_BOUNDARIES + settings.heading_words)


def _stack(
    layers: Layers, input_size: int, size: int, depth: int, settings: SegmenterSettings
) -> BiRNN | Transformer:
    """`size` is that of one direction, so that every choice gives states of twice it."""
    if layers == "transformer":
        return Transformer(input_size, 2 * size, depth, settings.attention_heads, settings.dropout)
    return BiRNN(layers, input_size, size, depth, settings.dropout)
