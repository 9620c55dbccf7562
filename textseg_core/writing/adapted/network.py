"""What is learnt on top of the base: low-rank updates (Hu et al. 2022) and the critic's head."""

from pathlib import Path
from typing import cast

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from textseg_core.hub import Base
from textseg_core.nn.llama import Shape
from textseg_core.schema import Positive, Settings

# The critic's classes, in the order of its outputs.
VERDICTS = SOUND, NON_SEQUITUR, CONTRADICTION, REPEAT, CHANGED_NAME, FLAT_ENDING, DRIFT = (
    "sound",
    "non sequitur",
    "contradiction",
    "repeat",
    "changed name",
    "flat ending",
    "drift from the title",
)


class AdaptedSettings(Settings, frozen=True):
    base: Base
    sentences: Positive = 5
    layers: Positive = 12  # the upper ones; the rest need no backward pass
    rank: Positive = 16


class LowRank(nn.Module):
    def __init__(self, inputs: int, outputs: int, rank: int) -> None:
        super().__init__()
        self.a = nn.Parameter(torch.randn(rank, inputs) * inputs**-0.5)
        self.b = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, states: Tensor) -> Tensor:  # [T, in] -> [T, out]
        return states @ self.a.T @ self.b.T


class Adapter(nn.Module):
    def __init__(self, settings: AdaptedSettings, shape: Shape) -> None:
        super().__init__()
        self.updates = nn.ModuleDict(
            {
                f"{depth}_{name}": LowRank(*sizes, settings.rank)
                for depth in range(shape.num_hidden_layers)[-settings.layers :]
                for name, sizes in shape.matrices.items()
            }
        )
        self.critic = nn.Linear(shape.hidden_size, len(VERDICTS))

    def verdicts(self, states: Tensor) -> Tensor:  # [N, H] at sentence ends -> [N, verdicts]
        # The base's last states are large, and would make the head's first steps too long.
        return self.critic(nn.functional.layer_norm(states, states.shape[-1:]) / 4)

    def merge(self, name: str, weight: Tensor) -> Tensor:
        if name not in self.updates:
            return weight.float()
        update = cast(LowRank, self.updates[name])
        return weight.float() + update.b @ update.a


def read_tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
    tokenizer.encode_special_tokens = True  # "<|endoftext|>" in a title is only text
    return tokenizer
