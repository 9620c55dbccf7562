"""The layers of the recurrent writer: attention, an encoder, decoders and the revision gate."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from textseg_core.nn.encoders import BiRNN, sinusoids


class BilinearAttention(nn.Module):
    """Bilinear attention (Luong et al. 2015), scaled, with padding masked."""

    def __init__(self, query_size: int, memory_size: int) -> None:
        super().__init__()
        self.query = nn.Linear(query_size, memory_size, bias=False)
        self.scale = memory_size**-0.25

    def forward(
        self,
        queries: Tensor,  # [B, T, Q]
        memory: Tensor,  # [B, S, M]
        mask: Tensor,  # [B, S]
    ) -> tuple[Tensor, Tensor]:  # context [B, T, M], weights [B, T, S]
        """For each query, a weighted mean of the memory, and the weights."""
        scores = self.query(queries) @ memory.transpose(1, 2) * self.scale
        weights = scores.masked_fill(~mask[:, None], -float("inf")).softmax(-1)
        return weights @ memory, weights


class SelfAttentiveBiGRU(nn.Module):
    """Two layers with multi-head self-attention between them: masked, normalised and residual."""

    def __init__(self, input_size: int, hidden_size: int, heads: int) -> None:
        super().__init__()
        self.lower = BiRNN("gru", input_size, hidden_size)
        self.norm = nn.LayerNorm(2 * hidden_size)
        self.attention = nn.MultiheadAttention(2 * hidden_size, heads, batch_first=True)
        self.upper = BiRNN("gru", 2 * hidden_size, hidden_size)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:  # [B, T, I], [B, T] -> [B, T, 2H]
        """Each step's forward and backward states, side by side."""
        states = self.lower(states, mask)
        normal = self.norm(states)
        context, _ = self.attention(normal, normal, normal, ~mask, need_weights=False)
        return self.upper(states + context, mask)


class GRUDecoder(nn.GRU):
    """A decoder of one GRU layer."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__(input_size, size, batch_first=True)

    def begin(self, summary: Tensor) -> Tensor:  # [B, H] -> [B, H]
        """The first state, which is the source's summary."""
        return summary

    def read(self, vectors: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """From [B, T, I]: the outputs [B, T, H], and the state after them."""
        outputs = self(vectors, state[None].contiguous())[0]
        return outputs, outputs[:, -1]


class TransformerDecoder(nn.Module):
    """A decoder of one Transformer layer. Its state is the keys and values so far."""

    def __init__(self, input_size: int, size: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.projection = nn.Linear(input_size, size)
        self.attention_norm = nn.LayerNorm(size)
        self.query = nn.Linear(size, size)
        self.key_value = nn.Linear(size, 2 * size)
        self.mix = nn.Linear(size, size)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(size), nn.Linear(size, 2 * size), nn.GELU(), nn.Linear(2 * size, size)
        )
        self.norm = nn.LayerNorm(size)

    def begin(self, summary: Tensor) -> Tensor:  # [B, H] -> [B, 1, 2H]
        """The first state: one key and value, from the source's summary."""
        return self.key_value(self.attention_norm(summary))[:, None]

    def read(self, vectors: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """From [B, T, I] and [B, P, 2H]: the outputs [B, T, H], and the state [B, P + T, 2H]."""
        past, total = state.size(1), state.size(1) + vectors.size(1)
        states = self.projection(vectors)
        states = states + sinusoids(total, states.size(2), states.device)[past:]
        normal = self.attention_norm(states)
        state = torch.cat([state, self.key_value(normal)], dim=1)
        heads = (
            part.unflatten(2, (self.heads, -1)).transpose(1, 2)
            for part in (self.query(normal), *state.chunk(2, dim=2))
        )
        visible = torch.ones(total, total, dtype=torch.bool, device=states.device).tril()[past:]
        queries, keys, values = heads
        context = F.scaled_dot_product_attention(queries, keys, values, visible)
        states = states + self.mix(context.transpose(1, 2).flatten(2))
        return self.norm(states + self.feed_forward(states)), state


Decoder = GRUDecoder | TransformerDecoder


class RevisionGate(nn.Module):
    """A GRU cell with the source context as its input and the draft context as its state."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.cell = nn.GRUCell(size, size)

    def forward(self, source: Tensor, draft: Tensor) -> Tensor:  # [B, T, M] each
        """The context for an editing pass, which mixes the source's with the draft's."""
        return self.cell(source.flatten(0, 1), draft.flatten(0, 1)).view_as(source)

    def kept(self, source: Tensor, draft: Tensor) -> Tensor:  # [B, T, M] each
        """The cell's update gate: the share of the draft context that passes unchanged."""
        cell, linear = self.cell, nn.functional.linear
        gates = linear(source, cell.weight_ih, cell.bias_ih)
        gates = gates + linear(draft, cell.weight_hh, cell.bias_hh)
        _reset, update, _new = gates.chunk(3, dim=-1)
        return update.sigmoid()
