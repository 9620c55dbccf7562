"""Left-to-right decoders of one layer. A state is a tensor whose first dimension is the batch."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from textseg_core.nn.transformer import sinusoids


class GRUDecoder(nn.GRU):
    def __init__(self, input_size: int, size: int) -> None:
        super().__init__(input_size, size, batch_first=True)

    def begin(self, summary: Tensor) -> Tensor:  # [B, H] -> [B, H]
        return summary

    def read(self, vectors: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """From [B, T, I]: the outputs [B, T, H], and the state after them."""
        outputs = self(vectors, state[None].contiguous())[0]
        return outputs, outputs[:, -1]


class TransformerDecoder(nn.Module):
    """Its state is the keys and values so far, of which the source's summary gives the first."""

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
