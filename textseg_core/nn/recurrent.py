"""Bidirectional recurrent layers over padded batches."""

from typing import Literal

import torch
from torch import Tensor, nn

Cell = Literal["lstm", "gru", "rnn"]
_CELLS: dict[Cell, type[nn.LSTM | nn.GRU | nn.RNN]] = {
    "lstm": nn.LSTM,
    "gru": nn.GRU,
    "rnn": nn.RNN,
}


class BiRNN(nn.Module):
    """A stacked bidirectional RNN on whose output padding has no effect.

    The backward direction reads each row reversed within its own length. That equals packing, and
    is several times faster on a CPU, where packed input misses the fused kernels.
    """

    def __init__(
        self, cell: Cell, input_size: int, hidden_size: int, layers: int = 1, dropout: float = 0.0
    ) -> None:
        super().__init__()
        self.output_size = 2 * hidden_size
        sizes = [input_size] + [self.output_size] * (layers - 1)
        self.forwards = nn.ModuleList(_CELLS[cell](n, hidden_size, batch_first=True) for n in sizes)
        self.backwards = nn.ModuleList(
            _CELLS[cell](n, hidden_size, batch_first=True) for n in sizes
        )
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:  # [B, T, I], [B, T] -> [B, T, 2H]
        steps = torch.arange(mask.size(1), device=mask.device)
        mirror = torch.where(mask, mask.sum(1, keepdim=True) - 1 - steps, steps)  # [B, T]

        def reverse(rows: Tensor) -> Tensor:
            return rows.gather(1, mirror[..., None].expand_as(rows))

        for depth, (ahead, back) in enumerate(zip(self.forwards, self.backwards, strict=True)):
            if depth:
                states = self.dropout(states)
            # Left to autocast, an LSTM picks a bfloat16 kernel even on a CPU that cannot run it.
            if torch.is_autocast_enabled("cpu"):
                states = states.to(torch.get_autocast_dtype("cpu"))
            states = torch.cat([ahead(states)[0], reverse(back(reverse(states))[0])], dim=-1)
        return states


class SelfAttentiveBiGRU(nn.Module):
    """Two layers with multi-head self-attention between them: masked, normalised and residual."""

    def __init__(self, input_size: int, hidden_size: int, heads: int) -> None:
        super().__init__()
        self.lower = BiRNN("gru", input_size, hidden_size)
        self.norm = nn.LayerNorm(2 * hidden_size)
        self.attention = nn.MultiheadAttention(2 * hidden_size, heads, batch_first=True)
        self.upper = BiRNN("gru", 2 * hidden_size, hidden_size)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:  # [B, T, I], [B, T] -> [B, T, 2H]
        states = self.lower(states, mask)
        normal = self.norm(states)
        context, _ = self.attention(normal, normal, normal, ~mask, need_weights=False)
        return self.upper(states + context, mask)
