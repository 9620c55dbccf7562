import pytest
import torch

from textseg_core.nn.int8 import Int8Linear


@pytest.mark.parametrize("seven_bits", [None, True])
def test_int8_keeps_a_small_token_exact_beside_a_huge_one(seven_bits):
    generator = torch.Generator().manual_seed(0)
    weight, states = torch.randn(2, 64, 64, generator=generator)
    states[0] *= 1000
    layer = Int8Linear(weight)
    layer.seven_bits = seven_bits or layer.seven_bits
    exact = states @ weight.T
    assert ((layer(states) - exact).norm(dim=1) / exact.norm(dim=1)).max() < 0.03


@pytest.mark.parametrize("seven_bits", [None, True])
@pytest.mark.parametrize("width", [64, 96, 960])
def test_int8_keeps_small_channels_beside_a_huge_one(seven_bits, width):
    generator = torch.Generator().manual_seed(0)
    weight, states = torch.randn(2, 64, width, generator=generator)
    states[:, 5], weight[:, 5] = 100, 0
    layer = Int8Linear(weight)
    layer.seven_bits = seven_bits or layer.seven_bits
    exact = states @ weight.T
    assert (layer(states) - exact).norm() / exact.norm() < 0.15
