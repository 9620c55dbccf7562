"""What is learnt on top of the base: low-rank updates (Hu et al. 2022) and the critic's heads."""

from pathlib import Path
from typing import cast

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from textseg_core.models.hub import Base
from textseg_core.schema import Positive, Settings
from textseg_core.writing.adapted.llama import LlamaConfig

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

SURFACE_FEATURES = 4  # of a sentence's features: fluency, style, its least likely token, its length


class AdaptedSettings(Settings, frozen=True):
    """The `[model]` table of an adapted writer."""

    base: Base
    sentences: Positive = 5
    layers: Positive = 12  # the upper ones; the rest need no backward pass
    rank: Positive = 16
    rated: bool = False  # it has a trained rater


class LowRank(nn.Module):
    """A LoRA update to one matrix. It starts at zero."""

    def __init__(self, inputs: int, outputs: int, rank: int) -> None:
        super().__init__()
        self.a = nn.Parameter(torch.randn(rank, inputs) * inputs**-0.5)
        self.b = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, states: Tensor) -> Tensor:  # [T, in] -> [T, out]
        """What to add to the matrix's output."""
        return states @ self.a.T @ self.b.T


def rated_layers(depth: int) -> slice:
    """The layers that the rater reads: the third quarter, which predicted best on dev."""
    return slice(depth // 2, max(3 * depth // 4, depth // 2 + 1))


class Rater(nn.Module):
    """A linear map from features to a rating. Untrained, it uses only fluency and style."""

    centre: Tensor
    scale: Tensor

    def __init__(self, config: LlamaConfig) -> None:
        super().__init__()
        layers = range(config.num_hidden_layers)[rated_layers(config.num_hidden_layers)]
        size = SURFACE_FEATURES + 2 * len(layers) * config.num_key_value_heads * config.head_size
        self.register_buffer("centre", torch.zeros(size))
        self.register_buffer("scale", torch.ones(size))
        self.weight = nn.Parameter(0.5 * (torch.arange(size) < 2))
        self.bias = nn.Parameter(torch.tensor(3.5))

    def forward(self, features: Tensor) -> Tensor:  # [N, F] -> [N]
        """Each sentence's rating."""
        return (features - self.centre) / self.scale @ self.weight + self.bias

    @torch.no_grad()
    def standardise(self, features: Tensor, ratings: Tensor) -> None:  # [N, F], [N]
        """Scale the features for training. The attention values together count as one feature."""
        self.centre, self.scale = features.mean(0), features.std(0, correction=0).clamp(min=1e-2)
        self.scale[SURFACE_FEATURES:] *= (len(self.scale) - SURFACE_FEATURES) ** 0.5
        self.weight.mul_(self.scale)
        self.bias.fill_(ratings.mean())


class Adapter(nn.Module):
    """All that a checkpoint holds: the LoRA updates, the critic's head and any rater."""

    def __init__(self, settings: AdaptedSettings, config: LlamaConfig) -> None:
        super().__init__()
        self.updates = nn.ModuleDict(
            {
                f"{depth}_{name}": LowRank(*sizes, settings.rank)
                for depth in range(config.num_hidden_layers)[-settings.layers :]
                for name, sizes in config.matrices.items()
            }
        )
        self.critic = nn.Linear(config.hidden_size, len(VERDICTS))
        self.rater = Rater(config) if settings.rated else None

    def verdicts(self, states: Tensor) -> Tensor:  # [N, H] at sentence ends -> [N, verdicts]
        """The logits of `VERDICTS` for each sentence."""
        # The base's last states are large, and would make the head's first steps too long.
        return self.critic(nn.functional.layer_norm(states, states.shape[-1:]) / 4)

    def merge(self, name: str, weight: Tensor) -> Tensor:
        """The base's matrix of this name, with its update added if it has one."""
        if name not in self.updates:
            return weight.float()
        update = cast(LowRank, self.updates[name])
        return weight.float() + update.b @ update.a


def read_tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
    tokenizer.encode_special_tokens = True  # "<|endoftext|>" in a title is only text
    return tokenizer
