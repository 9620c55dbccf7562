"""Linear layers in 8-bit integers, for a CPU."""

import math
import warnings

import torch
from torch import Tensor

_BLOCK = 64


class Int8Linear:
    """Weights have a scale for each output, and inputs one for each token (Dettmers et al. 2022).

    torch's own dynamic quantisation gives a whole batch one scale. A few tokens' huge activations
    then leave the others no precision, and a Llama's perplexity doubles. A few channels do
    the same within a token, so inputs and weights are both first turned by a Hadamard rotation,
    which spreads those channels over their block and cancels in the product (Ashkboos et al. 2024).
    """

    def __init__(self, weight: Tensor, rotated: bool = True) -> None:  # [out, in]
        self.rotation = _hadamard(math.gcd(weight.size(1), _BLOCK)) if rotated else None
        weight = self._rotate(weight)
        scales = _largest(weight)[:, 0].double() / 127
        zeros = torch.zeros(len(weight), dtype=torch.long)
        with warnings.catch_warnings():
            # Deprecated, but several times faster than any other kernel in the pinned torch.
            warnings.filterwarnings("ignore", "torch.quantize_per_tensor")
            integers = torch.quantize_per_channel(weight, scales, zeros, 0, torch.qint8)
        self.packed = torch.ops.quantized.linear_prepack(integers, None)
        # Without VNNI, x86 adds products in 16 bits, which only 7-bit inputs cannot overflow.
        self.seven_bits = not torch.cpu.get_capabilities().get("avx512_vnni", False)

    def __call__(self, states: Tensor) -> Tensor:  # [T, in] -> [T, out]
        """Multiply by the weights. There is no bias."""
        states = self._rotate(states)
        scales = _largest(states)
        scaled = torch.ops.quantized.linear_dynamic(states / scales, self.packed, self.seven_bits)
        return scaled.mul_(scales)

    def _rotate(self, rows: Tensor) -> Tensor:  # [N, in] -> [N, in]
        if self.rotation is None:
            return rows
        return (rows.reshape(-1, len(self.rotation)) @ self.rotation).view(rows.shape)


def _hadamard(size: int) -> Tensor:  # [size, size], orthonormal, for a power of two
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(_hadamard(size // 2), torch.tensor([[1.0, 1.0], [1.0, -1.0]])) / math.sqrt(2)


def _largest(rows: Tensor) -> Tensor:  # [N, M] -> [N, 1]
    return rows.abs().amax(1, keepdim=True).clamp(min=1e-8)
