"""A frozen BERT encoder (Devlin et al. 2019), such as MiniLM, that gives a text's embedding.

N texts with T tokens in all lie end to end, so that no work is spent on padding. H is the hidden
size.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional as F

Projection = Callable[[Tensor], Tensor]


class BertConfig(msgspec.Struct, frozen=True):
    """The keys that matter in the base's config.json."""

    model_type: Literal["bert", "xlm-roberta"]
    hidden_act: Literal["gelu"]
    hidden_size: int
    num_hidden_layers: int
    num_attention_heads: int
    layer_norm_eps: float


class Layer(NamedTuple):
    """One Transformer layer, as the functions that apply its weights."""

    qkv: Projection
    out: Projection
    attention_norm: Projection
    up: Projection
    down: Projection
    feed_forward_norm: Projection


class Bert:
    """The frozen encoder, or only its first `layers`.

    `project` turns each matrix into the function that applies it.
    """

    def __init__(
        self,
        folder: Path,
        project: Callable[[Tensor], Projection],
        device: str = "cpu",
        layers: int | None = None,
    ) -> None:
        self.config = config = msgspec.json.decode(
            (folder / "config.json").read_bytes(), type=BertConfig
        )
        weights = load_file(folder / "model.safetensors", device)

        def read(*names: str) -> tuple[Tensor, Tensor]:
            weight, bias = ([weights[f"{n}.{part}"] for n in names] for part in ("weight", "bias"))
            return torch.cat(weight).float(), torch.cat(bias).float()

        def linear(*names: str) -> Projection:
            weight, bias = read(*names)
            multiply = project(weight)
            return lambda states: multiply(states).add_(bias)

        def norm(name: str) -> Projection:
            weight, bias = read(f"{name}.LayerNorm")
            return lambda states: F.layer_norm(
                states, bias.shape, weight, bias, config.layer_norm_eps
            )

        def layer(name: str) -> Layer:
            return Layer(
                linear(*(f"{name}.attention.self.{part}" for part in ("query", "key", "value"))),
                linear(f"{name}.attention.output.dense"),
                norm(f"{name}.attention.output"),
                linear(f"{name}.intermediate.dense"),
                linear(f"{name}.output.dense"),
                norm(f"{name}.output"),
            )

        self.words, positions, types = (
            weights[f"embeddings.{table}_embeddings.weight"]
            for table in ("word", "position", "token_type")
        )
        unused = 2 if config.model_type == "xlm-roberta" else 0  # its first positions are padding's
        self.positions = positions[unused:].float() + types[0]
        self.norm = norm("embeddings")
        read_layers = range(config.num_hidden_layers)[:layers]
        self.layers = [layer(f"encoder.layer.{n}") for n in read_layers]

    def __call__(self, ids: Tensor, lengths: Tensor) -> Tensor:  # [T], [N] -> [N, H]
        """Fastest with the texts in order of length, since those of one length attend together."""
        starts, tokens = lengths.cumsum(0) - lengths, torch.arange(len(ids), device=ids.device)
        sizes, counts = lengths.unique_consecutive(return_counts=True)
        runs = (sizes * counts).tolist()

        states = self.words[ids] + self.positions[tokens - starts.repeat_interleave(lengths)]
        states = self.norm(states)  # [T, H]
        for layer in self.layers:
            context = torch.cat([*map(self._attend, layer.qkv(states).split(runs), sizes.tolist())])
            states = layer.attention_norm(states + layer.out(context))
            states = layer.feed_forward_norm(states + layer.down(F.gelu(layer.up(states))))
        return F.embedding_bag(tokens, states, starts, mode="mean")

    def _attend(self, qkv: Tensor, length: int) -> Tensor:  # [texts * length, 3H] -> [.., H]
        split = qkv.view(len(qkv) // length, length, 3, self.config.num_attention_heads, -1)
        context = F.scaled_dot_product_attention(*split.permute(2, 0, 3, 1, 4))
        return context.transpose(1, 2).reshape(len(qkv), -1)
