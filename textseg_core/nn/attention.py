"""Attention from a decoder to an encoded sequence."""

from torch import Tensor, nn


class Attention(nn.Module):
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
        scores = self.query(queries) @ memory.transpose(1, 2) * self.scale
        weights = scores.masked_fill(~mask[:, None], -float("inf")).softmax(-1)
        return weights @ memory, weights
