"""Bidirectional encoders over padded batches: an RNN, and a Transformer (Vaswani et al. 2017)."""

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
        """Each step's forward and backward states, side by side."""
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


class Transformer(nn.Module):
    """Normalises before each block (Xiong et al. 2020), which needs little warm-up."""

    def __init__(self, input_size: int, size: int, layers: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.output_size = size
        self.projection = nn.Linear(input_size, size)
        # nn.TransformerEncoder would start every layer from the same weights.
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                size, heads, 4 * size, dropout, "gelu", batch_first=True, norm_first=True
            )
            for _ in range(layers)
        )
        self.norm = nn.LayerNorm(size)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:  # [B, T, I], [B, T] -> [B, T, H]
        """Each step's state, from attending to the steps that `mask` marks as real."""
        states = self.projection(states) + sinusoids(mask.size(1), self.output_size, mask.device)
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=~mask)
        return self.norm(states)


def sinusoids(length: int, size: int, device: torch.device) -> Tensor:  # [length, size]
    """The fixed position encodings of Vaswani et al. 2017."""
    rates = 10_000 ** (-torch.arange(0, size, 2, device=device) / size)
    angles = torch.arange(length, device=device)[:, None] * rates
    return torch.cat([angles.sin(), angles.cos()], dim=-1)[:, :size]


def length_mask(lengths: Tensor, width: int) -> Tensor:  # [B] -> [B, width], True where real
    return torch.arange(width, device=lengths.device) < lengths[:, None]
