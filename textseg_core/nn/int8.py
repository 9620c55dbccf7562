"""Linear layers in 8-bit integers, for a CPU."""

import warnings

import torch
from torch import Tensor


class Int8Linear:
    """Weights have a scale for each output, and inputs one for each token (Dettmers et al. 2022).

    torch's own dynamic quantisation gives a whole batch one scale. A few tokens' huge activations
    then leave the others no precision, and a Llama's perplexity doubles.
    """

    def __init__(self, weight: Tensor) -> None:  # [out, in]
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
        scales = _largest(states)
        scaled = torch.ops.quantized.linear_dynamic(states / scales, self.packed, self.seven_bits)
        return scaled.mul_(scales)


def _largest(rows: Tensor) -> Tensor:  # [N, M] -> [N, 1]
    return rows.abs().amax(1, keepdim=True).clamp(min=1e-8)
