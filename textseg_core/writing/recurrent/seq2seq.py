"""The planner of Yao et al. 2019 and the Writing-Editing Network of Wang et al. 2018.

B batch, T target length, S source length, D draft length, E embedding size, H decoder size,
M encoder output size.
"""

import torch
from torch import Tensor, nn

from textseg_core.nn.attention import Attention
from textseg_core.nn.decoders import GRUDecoder
from textseg_core.nn.recurrent import BiRNN, SelfAttentiveBiGRU
from textseg_core.text.vocabulary import PAD
from textseg_core.writing.recurrent.prediction import Memory, Prediction
from textseg_core.writing.recurrent.settings import WriterSettings


class RevisionGate(nn.Module):
    """A GRU cell with the source context as its input and the draft context as its state."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.cell = nn.GRUCell(size, size)

    def forward(self, source: Tensor, draft: Tensor) -> Tensor:  # [B, T, M] each
        return self.cell(source.flatten(0, 1), draft.flatten(0, 1)).view_as(source)

    def kept(self, source: Tensor, draft: Tensor) -> Tensor:  # [B, T, M] each
        """The cell's update gate: the share of the draft context that passes unchanged."""
        cell, linear = self.cell, nn.functional.linear
        gates = linear(source, cell.weight_ih, cell.bias_ih)
        gates = gates + linear(draft, cell.weight_hh, cell.bias_hh)
        _reset, update, _new = gates.chunk(3, dim=-1)
        return update.sigmoid()


class Seq2Seq(nn.Module):
    """A BiGRU encoder and a GRU decoder with attention and copying. On its own, the planner."""

    def __init__(self, settings: WriterSettings, size: int, dropout: float) -> None:
        super().__init__()
        embedding_size, memory_size = settings.embedding_size, 2 * settings.encoder_size
        self.encoder = (
            SelfAttentiveBiGRU(embedding_size, settings.encoder_size, settings.attention_heads)
            if settings.self_attention
            else BiRNN("gru", embedding_size, settings.encoder_size)
        )
        self.bridge = nn.Linear(memory_size, size)
        self.decoder = GRUDecoder(embedding_size, size)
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
    """After the first pass it also attends to the previous draft."""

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
