"""The planner of Yao et al. 2019 and the Writing-Editing Network of Wang et al. 2018.

B batch, T target length, S source length, D draft length, K sentences in a story,
E embedding size, H decoder size, M encoder output size.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from textseg_core.nn.attention import Attention
from textseg_core.nn.recurrent import BiRNN
from textseg_core.nn.softmax import TiedAdaptiveSoftmax, draw
from textseg_core.schema import Positive, Settings, Share
from textseg_core.text.vocabulary import PAD, UNK, Vocabulary
from textseg_core.writing.tokens import SENTENCE_ENDS


class WriterSettings(Settings, frozen=True):
    vocabulary_size: Positive = 12_000
    softmax_cutoffs: tuple[Positive, ...] = (1_000, 4_000)
    sentences: Positive = 5
    embedding_size: Positive = 256
    encoder_size: Positive = 128
    decoder_size: Positive = 512
    planner_size: Positive = 256
    dropout: Share = 0.15
    planner_dropout: Share = 0.3


class Memory(NamedTuple):
    """An encoded sequence, to attend to and copy from."""

    ids: Tensor  # [B, S]
    states: Tensor  # [B, S, M]

    def rows(self, index: Tensor | slice) -> "Memory":
        return Memory(self.ids[index], self.states[index])


class Prediction(NamedTuple):
    """The next word's distribution: a mixture of generating it and copying it from a memory."""

    features: Tensor  # [B, T, E], for the softmax over the vocabulary
    generate: Tensor  # [B, T], that softmax's share
    copy: Tensor  # [B, T, S + D], the share of each memory position
    copy_ids: Tensor  # [B, S + D]


class Words(TiedAdaptiveSoftmax):
    """The one embedding table, and what turns a `Prediction` into words."""

    def embed(self, ids: Tensor) -> Tensor:
        return super().embed(self._known(ids))

    def log_likelihood(self, prediction: Prediction, targets: Tensor) -> Tensor:  # [real targets]
        real = targets != PAD
        matches = prediction.copy_ids[:, None] == targets[..., None]
        copied = (prediction.copy * matches).sum(-1)[real]
        words = targets[real]
        generated = self.target_log_probs(prediction.features[real], self._known(words)).exp()
        # An unknown word must be copied if it can be. Otherwise <unk> is the right answer.
        must_copy = (words >= self.vocabulary_size) & matches.any(-1)[real]
        return (generated * prediction.generate[real] * ~must_copy + copied + 1e-12).log()

    def next_probabilities(self, prediction: Prediction, size: int) -> Tensor:  # [B, size]
        generated = self.log_probs(prediction.features[:, -1]).exp() * prediction.generate[:, -1:]
        widened = nn.functional.pad(generated, (0, size - self.vocabulary_size))
        return widened.scatter_add(1, prediction.copy_ids, prediction.copy[:, -1])

    def sample_next(self, prediction: Prediction, temperature: float) -> Tensor:  # [B]
        """Samples without the whole distribution, cheaply enough to run during training."""
        generated = self.sample(prediction.features[:, -1], temperature)
        options = torch.cat([generated[:, None], prediction.copy_ids], dim=1)
        shares = torch.cat([prediction.generate[:, -1:], prediction.copy[:, -1]], dim=1)
        return options.gather(1, draw(shares.log())[:, None])[:, 0]

    def _known(self, ids: Tensor) -> Tensor:
        return ids.masked_fill(ids >= self.vocabulary_size, UNK)


class RevisionGate(nn.Module):
    """A GRU cell with the source context as its input and the draft context as its state."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.cell = nn.GRUCell(size, size)

    def forward(self, source: Tensor, draft: Tensor) -> Tensor:  # [B, T, M] each
        return self.cell(source.flatten(0, 1), draft.flatten(0, 1)).view_as(source)


class Seq2Seq(nn.Module):
    """A BiGRU encoder and a GRU decoder with attention and copying. On its own, the planner."""

    def __init__(self, settings: WriterSettings, size: int, dropout: float) -> None:
        super().__init__()
        embedding_size, memory_size = settings.embedding_size, 2 * settings.encoder_size
        self.encoder = BiRNN("gru", embedding_size, settings.encoder_size)
        self.bridge = nn.Linear(memory_size, size)
        self.decoder = nn.GRU(embedding_size, size, batch_first=True)
        self.attention = Attention(size, memory_size)
        self.readout = nn.Linear(size + memory_size, embedding_size)
        self.switch = nn.Linear(size + memory_size, 3)  # generate, copy the source, copy the draft
        self.dropout = nn.Dropout(dropout)

    def encode(self, ids: Tensor, vectors: Tensor) -> Memory:  # [B, S], [B, S, E]
        return Memory(ids, self.encoder(self.dropout(vectors), ids != PAD))

    def initial_state(self, source: Memory) -> Tensor:  # [B, H]
        last = (source.ids != PAD).sum(1) - 1
        forwards, backwards = source.states.chunk(2, dim=-1)
        final = torch.cat([forwards[torch.arange(len(last)), last], backwards[:, 0]], dim=-1)
        return torch.tanh(self.bridge(final))

    def decode(self, vectors: Tensor, state: Tensor) -> Tensor:  # [B, T, E], [B, H] -> [B, T, H]
        return self.decoder(self.dropout(vectors), state[None].contiguous())[0]

    def predict(self, states: Tensor, source: Memory) -> Prediction:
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
    """One decoder for every pass. After the first it also attends to the previous draft."""

    def __init__(self, settings: WriterSettings) -> None:
        super().__init__(settings, settings.decoder_size, settings.dropout)
        memory_size = 2 * settings.encoder_size
        self.draft_encoder = BiRNN("gru", settings.embedding_size, settings.encoder_size)
        self.draft_attention = Attention(settings.decoder_size, memory_size)
        self.revision_gate = RevisionGate(memory_size)

    def encode_draft(self, ids: Tensor, vectors: Tensor) -> Memory:  # [B, D], [B, D, E]
        return Memory(ids, self.draft_encoder(self.dropout(vectors), ids != PAD))

    def predict(self, states: Tensor, source: Memory, draft: Memory | None = None) -> Prediction:
        if draft is None:
            return super().predict(states, source)
        source_context, on_source = self.attention(states, source.states, source.ids != PAD)
        draft_context, on_draft = self.draft_attention(states, draft.states, draft.ids != PAD)
        context = self.revision_gate(source_context, draft_context)
        return self._read_out(states, context, [(source, on_source), (draft, on_draft)])


class Plan(NamedTuple):
    """A title and storyline, encoded once for all passes."""

    source: Memory
    cues: Tensor  # [B, K, E]: each sentence's place and keyword, added to the decoder's input


class StoryNetwork(nn.Module):
    """The static schema: title to storyline, then title and storyline to story."""

    sentence_ends: Tensor

    def __init__(self, settings: WriterSettings, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.words = Words(len(vocabulary), settings.embedding_size, settings.softmax_cutoffs)
        self.places = nn.Parameter(torch.randn(settings.sentences, settings.embedding_size) / 2)
        self.keyword_cue = nn.Linear(settings.embedding_size, settings.embedding_size, bias=False)
        self.planner = Seq2Seq(settings, settings.planner_size, settings.planner_dropout)
        self.writer = WritingEditingNetwork(settings)
        ends = vocabulary.encode(mark for mark in SENTENCE_ENDS if mark in vocabulary)
        self.register_buffer("sentence_ends", torch.tensor(ends), persistent=False)

    def encode_title(self, title: Tensor) -> Memory:  # [B, S]
        return self.planner.encode(title, self.words.embed(title))

    def encode_plan(self, title: Tensor, storyline: Tensor) -> Plan:  # [B, S], [B, K]
        keywords = self.words.embed(storyline)
        # The storyline goes first, so that all the padding is at the end.
        ids = torch.cat([storyline, title], dim=1)
        vectors = torch.cat([keywords + self.places, self.words.embed(title)], dim=1)
        return Plan(self.writer.encode(ids, vectors), self.keyword_cue(keywords) + self.places)

    def encode_draft(self, draft: Tensor) -> Memory:  # [B, D]
        places = self.sentence_index(draft.roll(1, dims=1).index_fill(1, draft.new_zeros(1), PAD))
        return self.writer.encode_draft(draft, self.words.embed(draft) + self.places[places])

    def read(self, previous: Tensor, cues: Tensor, state: Tensor) -> Tensor:
        """The writer's states [B, T, H] after the words [B, T], under cues [B, T or 1, E]."""
        return self.writer.decode(self.words.embed(previous) + cues, state)

    def read_story(self, previous: Tensor, plan: Plan) -> Tensor:  # [B, T] -> [B, T, H]
        cues = plan.cues.take_along_dim(self.sentence_index(previous)[..., None], dim=1)
        return self.read(previous, cues, self.writer.initial_state(plan.source))

    def sentence_index(self, previous: Tensor) -> Tensor:  # [B, T] -> [B, T]
        """The sentence of the word that follows each of these."""
        return torch.isin(previous, self.sentence_ends).cumsum(1).clamp(max=len(self.places) - 1)
