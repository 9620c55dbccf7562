"""What is learnt on top of the base: low-rank updates (Hu et al. 2022) and the critic's heads."""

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

CUES = 4  # of a sentence's features: fluency, style, its least likely token, its length


class AdaptedSettings(Settings, frozen=True):
    base: Base
    sentences: Positive = 5
    layers: Positive = 12  # the upper ones; the rest need no backward pass
    rank: Positive = 16
    rated: bool = False  # it has a trained rater


class LowRank(nn.Module):
    def __init__(self, inputs: int, outputs: int, rank: int) -> None:
        super().__init__()
        self.a = nn.Parameter(torch.randn(rank, inputs) * inputs**-0.5)
        self.b = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, states: Tensor) -> Tensor:  # [T, in] -> [T, out]
        return states @ self.a.T @ self.b.T


def rated_layers(depth: int) -> slice:
    """The third quarter, which told most on dev."""
    return slice(depth // 2, max(3 * depth // 4, depth // 2 + 1))


class Rater(nn.Module):
    """A linear map from a sentence's features to its rating. Untrained, it adds the first cues."""

    centre: Tensor
    scale: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        layers = range(shape.num_hidden_layers)[rated_layers(shape.num_hidden_layers)]
        size = CUES + 2 * len(layers) * shape.num_key_value_heads * shape.head_size
        self.register_buffer("centre", torch.zeros(size))
        self.register_buffer("scale", torch.ones(size))
        self.weight = nn.Parameter(0.5 * (torch.arange(size) < 2))
        self.bias = nn.Parameter(torch.tensor(3.5))

    def forward(self, features: Tensor) -> Tensor:  # [N, F] -> [N]
        return (features - self.centre) / self.scale @ self.weight + self.bias

    @torch.no_grad()
    def standardise(self, features: Tensor, ratings: Tensor) -> None:  # [N, F], [N]
        """Before training. The values together get the variance of one cue."""
        self.centre, self.scale = features.mean(0), features.std(0, correction=0).clamp(min=1e-2)
        self.scale[CUES:] *= (len(self.scale) - CUES) ** 0.5
        self.weight.mul_(self.scale)
        self.bias.fill_(ratings.mean())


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
        self.rater = Rater(shape) if settings.rated else None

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
