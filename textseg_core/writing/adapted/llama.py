"""A Llama decoder (Touvron et al. 2023), such as SmolLM2, over a tree of tokens.

There is no batch dimension. Texts lie in one flat sequence, and a mask shows each token only its
own ancestors, so texts with a common opening compute it once and nothing is padded.

T new tokens, S earlier and new tokens, H hidden size, G key heads, D head size.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional as F

Projection = Callable[[Tensor], Tensor]  # [T, in] -> [T, out]
# Stores a layer's new keys and values [G, T, D], and returns all of them [G, S, D].
UpdateCache = Callable[[int, Tensor, Tensor], tuple[Tensor, Tensor]]

# Matrices that read the same input are joined.
_MATRICES = {
    "qkv": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "out": ("self_attn.o_proj",),
    "gate_up": ("mlp.gate_proj", "mlp.up_proj"),
    "down": ("mlp.down_proj",),
}
_NORMS = ("input_layernorm", "post_attention_layernorm")

ROOT = -1


class LlamaConfig(msgspec.Struct, frozen=True):
    """The keys that matter in the base's config.json."""

    model_type: Literal["llama"]
    tie_word_embeddings: bool
    hidden_size: int
    intermediate_size: int
    num_hidden_layers: int
    num_attention_heads: int
    num_key_value_heads: int
    rms_norm_eps: float
    rope_theta: float
    bos_token_id: int
    rope_scaling: None = None

    @classmethod
    def read(cls, folder: Path) -> "LlamaConfig":
        """Read it from the base's folder."""
        return msgspec.json.decode((folder / "config.json").read_bytes(), type=cls)

    @property
    def head_size(self) -> int:
        """The width of one attention head."""
        return self.hidden_size // self.num_attention_heads

    @property
    def matrices(self) -> dict[str, tuple[int, int]]:
        """The inputs and outputs of each of a layer's projections."""
        hidden, inner = self.hidden_size, self.intermediate_size
        return {
            "qkv": (hidden, hidden + 2 * self.num_key_value_heads * self.head_size),
            "out": (hidden, hidden),
            "gate_up": (hidden, 2 * inner),
            "down": (inner, hidden),
        }


class Layer(NamedTuple):
    """One Transformer layer: its norms' weights, and the functions that apply its matrices."""

    attention_norm: Tensor
    feed_forward_norm: Tensor
    qkv: Projection
    out: Projection
    gate_up: Projection
    down: Projection


class Llama:
    """The frozen base. `project` turns each named matrix into the function that applies it."""

    def __init__(
        self, folder: Path, project: Callable[[str, Tensor], Projection], device: str = "cpu"
    ) -> None:
        self.config = config = LlamaConfig.read(folder)

        def read(*names: str) -> Tensor:
            # Opened anew each time, so that the file's pages do not stay in memory beside ours.
            with safe_open(folder / "model.safetensors", "pt", device) as file:
                return torch.cat([file.get_tensor(f"{name}.weight") for name in names])

        def layer(depth: int) -> Layer:
            prefix = f"model.layers.{depth}."
            first, second = (read(prefix + norm).float() for norm in _NORMS)
            projections = {
                name: project(f"{depth}_{name}", read(*(prefix + part for part in parts)))
                for name, parts in _MATRICES.items()
            }
            return Layer(first, second, **projections)

        self.embeddings = read("model.embed_tokens")
        self.layers = [layer(depth) for depth in range(config.num_hidden_layers)]
        self.norm = read("model.norm").float()
        self.logits = project(
            "logits", self.embeddings if config.tie_word_embeddings else read("lm_head")
        )
        exponents = torch.arange(0, config.head_size, 2, device=device) / config.head_size
        self.frequencies = config.rope_theta**-exponents

    def __call__(
        self,
        ids: Tensor,  # [T]
        positions: Tensor,  # [T]
        visible: Tensor,  # [T, S]
        update_cache: UpdateCache = lambda _, keys, values: (keys, values),
    ) -> Tensor:  # [T, H]
        """The new tokens' last states. `visible` marks what each may attend to."""
        heads, groups = self.config.num_attention_heads, self.config.num_key_value_heads
        angles = positions[:, None] * self.frequencies
        cos = torch.cat([angles.cos(), angles.cos()], dim=-1)  # [T, D]
        sin = torch.cat([-angles.sin(), angles.sin()], dim=-1)
        # The query heads that share a key head attend as one head of several times the length.
        mask = torch.where(visible, 0.0, -torch.inf).repeat(heads // groups, 1)

        states = self.embeddings[ids].float()
        for depth, layer in enumerate(self.layers):
            qkv = layer.qkv(self._normalise(states, layer.attention_norm)).float()
            qkv = qkv.view(len(ids), heads + 2 * groups, -1).transpose(0, 1)
            turned, values = qkv[:-groups], qkv[-groups:]
            turned = turned * cos + turned.roll(cos.size(1) // 2, dims=-1) * sin
            queries = turned[:heads].reshape(groups, len(mask), -1)
            keys, values = update_cache(depth, turned[heads:], values)
            context = F.scaled_dot_product_attention(queries[None], keys[None], values[None], mask)
            context = context.reshape(heads, len(ids), -1).transpose(0, 1).flatten(1)
            states = states + layer.out(context)
            gate, up = layer.gate_up(self._normalise(states, layer.feed_forward_norm)).chunk(2, -1)
            states = states + layer.down(F.silu(gate) * up)
        return self._normalise(states, self.norm)

    def _normalise(self, states: Tensor, weight: Tensor) -> Tensor:
        return F.rms_norm(states, weight.shape, weight, self.config.rms_norm_eps)


def ancestry(parents: Sequence[int]) -> Tensor:  # [S] -> [S, S]
    """Row i marks token i and its ancestors. Parents come before their children."""
    visible = torch.eye(len(parents), dtype=torch.bool)
    rows = visible.numpy()
    for index, parent in enumerate(parents):
        if parent != ROOT:
            rows[index] |= rows[parent]
    return visible
