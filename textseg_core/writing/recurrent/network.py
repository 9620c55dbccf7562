"""The planner of Yao et al. 2019 and the Writing-Editing Network of Wang et al. 2018.

B batch, T target length, S source length, D draft length, K sentences in a story, E embedding
size, H decoder size, P planner size, M encoder output size. A pass's `number` is 0 for the first
draft.
"""

from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple, cast

import msgspec
import torch
from torch import Tensor, nn

from textseg_core.nn.encoders import BiRNN
from textseg_core.schema import Positive, Settings, Share
from textseg_core.text.vocabulary import PAD, START, Vocabulary
from textseg_core.writing.recurrent.layers import (
    BilinearAttention,
    Decoder,
    GRUDecoder,
    RevisionGate,
    SelfAttentiveBiGRU,
    TransformerDecoder,
)
from textseg_core.writing.recurrent.output import Memory, PointerSoftmax, Prediction
from textseg_core.writing.tokens import SENTENCE_ENDS


class RecurrentSettings(Settings, frozen=True):
    """The `[model]` table of a recurrent writer."""

    vocabulary_size: Positive = 12_000
    softmax_cutoffs: tuple[Positive, ...] = (1_000, 4_000)
    genre: Literal["story", "abstract"] = "story"
    sentences: Positive = 5
    sentence_words: Positive = 22  # the most that it writes
    embedding_size: Positive = 256
    encoder_size: Positive = 128
    decoder_size: Positive = 512
    planner_size: Positive = 256
    dropout: Share = 0.15
    planner_dropout: Share = 0.3
    planning: Literal["static", "dynamic", "none"] = "static"
    self_attention: bool = False  # between two recurrent layers, in the encoders of title and plan
    # A decoder for each editing pass; later passes reuse the last. With none, all share the first.
    editors: Annotated[tuple[Literal["gru", "transformer"], ...], msgspec.Meta(max_length=8)] = ()
    attention_heads: Positive = 4

    def __post_init__(self) -> None:
        widths = {"2 * encoder_size": 2 * self.encoder_size} if self.self_attention else {}
        widths |= {"decoder_size": self.decoder_size} if "transformer" in self.editors else {}
        for name, width in widths.items():
            if width % self.attention_heads:
                raise ValueError(f"attention_heads must divide {name}, which is {width}")


class Seq2Seq(nn.Module):
    """A BiGRU encoder and a GRU decoder with attention and copying. On its own, the planner."""

    def __init__(self, settings: RecurrentSettings, size: int, dropout: float) -> None:
        super().__init__()
        embedding_size, memory_size = settings.embedding_size, 2 * settings.encoder_size
        self.encoder = (
            SelfAttentiveBiGRU(embedding_size, settings.encoder_size, settings.attention_heads)
            if settings.self_attention
            else BiRNN("gru", embedding_size, settings.encoder_size)
        )
        self.bridge = nn.Linear(memory_size, size)
        self.decoder = GRUDecoder(embedding_size, size)
        self.attention = BilinearAttention(size, memory_size)
        self.readout = nn.Linear(size + memory_size, embedding_size)
        self.switch = nn.Linear(size + memory_size, 3)  # generate, copy the source, copy the draft
        self.dropout = nn.Dropout(dropout)

    def encode(self, ids: Tensor, vectors: Tensor) -> Memory:  # [B, S], [B, S, E]
        """Encode the source from its embeddings."""
        return Memory(ids, self.encoder(self.dropout(vectors), ids != PAD))

    def initial_state(self, source: Memory) -> Tensor:  # [B, H]
        """The decoder's first state, from the encoder's last in each direction."""
        last = (source.ids != PAD).sum(1) - 1
        forwards, backwards = source.states.chunk(2, dim=-1)
        final = torch.cat([forwards[torch.arange(len(last)), last], backwards[:, 0]], dim=-1)
        return torch.tanh(self.bridge(final))

    def predict(self, states: Tensor, source: Memory) -> Prediction:
        """The next word after each of the decoder's `states` [B, T, H]."""
        context, weights = self.attention(states, source.states, source.ids != PAD)
        return self._read_out(states, context, [(source, weights)])

    def _read_out(
        self, states: Tensor, context: Tensor, attended: list[tuple[Memory, Tensor]]
    ) -> Prediction:
        both = self.dropout(torch.cat([states, context], dim=-1))
        generate, *shares = self.switch(both)[..., : 1 + len(attended)].softmax(-1).unbind(-1)
        copies = [s[..., None] * weights for s, (_, weights) in zip(shares, attended, strict=True)]
        copy_ids = torch.cat([memory.ids for memory, _ in attended], dim=-1)
        return Prediction(self.readout(both), generate, torch.cat(copies, dim=-1), copy_ids)


class WritingEditingNetwork(Seq2Seq):
    """After the first pass it also attends to the previous draft."""

    def __init__(self, settings: RecurrentSettings) -> None:
        super().__init__(settings, settings.decoder_size, settings.dropout)
        memory_size = 2 * settings.encoder_size
        self.draft_encoder = BiRNN("gru", settings.embedding_size, settings.encoder_size)
        self.draft_attention = BilinearAttention(settings.decoder_size, memory_size)
        self.revision_gate = RevisionGate(memory_size)

    def encode_draft(self, ids: Tensor, vectors: Tensor) -> Memory:  # [B, D], [B, D, E]
        """Encode the previous draft from its embeddings."""
        return Memory(ids, self.draft_encoder(self.dropout(vectors), ids != PAD))

    def predict(self, states: Tensor, source: Memory, draft: Memory | None = None) -> Prediction:
        """The next word after each state. A `draft` goes through the revision gate."""
        if draft is None:
            return super().predict(states, source)
        source_context, on_source = self.attention(states, source.states, source.ids != PAD)
        draft_context, on_draft = self.draft_attention(states, draft.states, draft.ids != PAD)
        context = self.revision_gate(source_context, draft_context)
        return self._read_out(states, context, [(source, on_source), (draft, on_draft)])


class Plan(NamedTuple):
    """A title and storyline, encoded once for all passes."""

    source: Memory
    storyline: Tensor  # [B, K], padding where there is no keyword
    cues: Tensor  # [B, K, E]: each sentence's place and keyword, added to the decoder's input

    def rows(self, index: Tensor | slice) -> "Plan":
        """These rows of the batch."""
        return Plan(self.source.rows(index), self.storyline[index], self.cues[index])


class StoryNetwork(nn.Module):
    """The planner, the story model and any editors' decoders, on one embedding table."""

    sentence_ends: Tensor

    def __init__(self, settings: RecurrentSettings, vocabulary: Vocabulary) -> None:
        super().__init__()
        size, self.planning = settings.embedding_size, settings.planning
        self.sentence_words = settings.sentence_words
        self.words = PointerSoftmax(len(vocabulary), size, settings.softmax_cutoffs)
        self.places = nn.Parameter(torch.randn(settings.sentences, size) / 2)
        if self.planning != "none":
            self.keyword_cue = nn.Linear(size, size, bias=False)
            self.planner = Seq2Seq(settings, settings.planner_size, settings.planner_dropout)
        if self.planning == "dynamic":
            self.story_cue = nn.Linear(settings.decoder_size, size)
        self.writer = WritingEditingNetwork(settings)
        self.editors = nn.ModuleList(
            GRUDecoder(size, settings.decoder_size)
            if kind == "gru"
            else TransformerDecoder(size, settings.decoder_size, settings.attention_heads)
            for kind in settings.editors
        )
        ends = vocabulary.encode(mark for mark in SENTENCE_ENDS if mark in vocabulary)
        self.register_buffer("sentence_ends", torch.tensor(ends), persistent=False)

    def encode_title(self, title: Tensor) -> Memory:  # [B, S]
        """Encode the title for the planner."""
        return self.planner.encode(title, self.words.embed(title))

    def read_storyline(
        self,
        previous: Tensor,  # [B, T]
        place: int,  # of the keyword that follows the first of these
        state: Tensor,  # [B, P]
        so_far: Tensor | None = None,  # [B, T, H], the writer's state before each sentence
    ) -> Tensor:  # [B, T, P]
        """The planner's state after each of the `previous` keywords."""
        vectors = self.words.embed(previous) + self.places[place : place + previous.size(1)]
        if so_far is not None:
            vectors = vectors + self.story_cue(so_far)
        return self.planner.decoder.read(self.planner.dropout(vectors), state)[0]

    def encode_plan(self, title: Tensor, storyline: Tensor) -> Plan:  # [B, S], [B, K]
        """Encode the title and storyline for the story model."""
        ids, vectors = title, self.words.embed(title)
        # In the dynamic schema later keywords are still to come, so they reach it as cues alone.
        if self.planning == "static":
            # The storyline goes first, so that all the padding is at the end.
            ids = torch.cat([storyline, title], dim=1)
            vectors = torch.cat([self.words.embed(storyline) + self.places, vectors], dim=1)
        return Plan(self.writer.encode(ids, vectors), storyline, self.cues(storyline))

    def cues(self, storyline: Tensor) -> Tensor:  # [B, K] -> [B, K, E]
        """For each sentence, a vector that tells the decoder its position and keyword."""
        if self.planning == "none":
            return self.places.expand(len(storyline), -1, -1)
        return self.keyword_cue(self.words.embed(storyline)) + self.places

    def encode_draft(self, draft: Tensor) -> Memory:  # [B, D]
        """Encode a draft, with each word marked by its sentence's position."""
        return self.writer.encode_draft(
            draft, self.words.embed(draft) + self.places[self.sentence_index(draft)]
        )

    def begin(self, plan: Plan, number: int = 0) -> Tensor:
        """The first state of this pass's decoder."""
        return self._decoder(number).begin(self.writer.initial_state(plan.source))

    def read(
        self, previous: Tensor, cues: Tensor, state: Tensor, number: int = 0
    ) -> tuple[Tensor, Tensor]:
        """The outputs [B, T, H] and new state after the words [B, T], under cues [B, T or 1, E]."""
        vectors = self.writer.dropout(self.words.embed(previous) + cues)
        return self._decoder(number).read(vectors, state)

    def read_story(self, story: Tensor, plan: Plan, number: int = 0) -> Tensor:
        """The outputs [B, T, H] that predict each word of `story` [B, T]."""
        cues = plan.cues.take_along_dim(self.sentence_index(story)[..., None], dim=1)
        return self.read(shift_right(story), cues, self.begin(plan, number), number)[0]

    def sentence_index(self, story: Tensor) -> Tensor:  # [B, T] -> [B, T]
        """The sentence that each word is in, counted from 0."""
        ended = torch.isin(shift_right(story, PAD), self.sentence_ends).cumsum(1)
        return ended.clamp(max=len(self.places) - 1)

    def _decoder(self, number: int) -> Decoder:
        if not (number and self.editors):
            return self.writer.decoder
        return cast(Decoder, self.editors[min(number, len(self.editors)) - 1])


def shift_right(ids: Tensor, first: int = START) -> Tensor:  # [B, T] -> [B, T]
    """The decoder's inputs for these targets."""
    return nn.functional.pad(ids[:, :-1], (1, 0), value=first)


def pad_ids(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:  # [rows, longest]
    width = max(1, *map(len, rows))
    padded = [[*row, *[PAD] * (width - len(row))] for row in rows]
    return torch.tensor(padded, dtype=torch.long, device=device)
