"""A Transformer encoder (Vaswani et al. 2017) over padded batches."""

import torch
from torch import Tensor, nn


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
        states = self.projection(states) + sinusoids(mask.size(1), self.output_size, mask.device)
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=~mask)
        return self.norm(states)


def sinusoids(length: int, size: int, device: torch.device) -> Tensor:  # [length, size]
    rates = 10_000 ** (-torch.arange(0, size, 2, device=device) / size)
    angles = torch.arange(length, device=device)[:, None] * rates
    return torch.cat([angles.sin(), angles.cos()], dim=-1)[:, :size]
