"""Sentence embeddings from a frozen pretrained encoder."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional as F

from textseg_core.models import hub
from textseg_core.nn.int8 import Int8Linear
from textseg_core.segmentation.network.bert import Bert, Projection

Embeddings = NDArray[np.float16]  # [N, D], each of length 1
Embed = Callable[[Sequence[str]], Embeddings]

MAX_TOKENS = 48
_MAX_CHARACTERS = 20 * MAX_TOKENS  # the rest need not be tokenised to be dropped
_BATCH_CHARACTERS = 4_000
_TEXT_OVERHEAD = 10  # its opening and closing tokens, in characters


class Embedder:
    """Call it with sentences to get their embeddings. A missing base is downloaded first."""

    def __init__(self, base: hub.Base, device: str = "cpu", layers: int | None = None) -> None:
        self._base, self._device, self._layers = base, device, layers
        folder = hub.fetch(base)
        with hub.reading_base(folder, "BERT"):
            self._tokenizer = Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
            self._bert = Bert(folder, _int8 if device == "cpu" else _float32, device, layers)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self.size = self._bert.config.hidden_size

    def __reduce__(self) -> tuple[type["Embedder"], tuple[hub.Base, str, int | None]]:
        """A worker that is sent one loads the base for itself."""
        return Embedder, (self._base, self._device, self._layers)

    @torch.inference_mode()
    def __call__(self, sentences: Sequence[str]) -> Embeddings:
        """Each sentence's embedding, from its first `MAX_TOKENS` tokens."""
        embeddings = np.empty((len(sentences), self.size), np.float16)
        sizes = np.array([min(len(sentence), 5 * MAX_TOKENS) for sentence in sentences], np.int64)
        order = np.argsort(sizes, kind="stable")
        batch_of = (sizes[order] + _TEXT_OVERHEAD).cumsum() // _BATCH_CHARACTERS
        for batch in np.unique(batch_of):
            group = order[batch_of == batch]
            # The tokenizer refuses a lone surrogate.
            texts = [sentences[i][:_MAX_CHARACTERS].encode(errors="ignore").decode() for i in group]
            rows = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(texts)]
            ranks = np.argsort([len(row) for row in rows], kind="stable")
            ids = torch.tensor([id for rank in ranks for id in rows[rank]], device=self._device)
            lengths = torch.tensor([len(rows[rank]) for rank in ranks], device=self._device)
            embeddings[group[ranks]] = F.normalize(self._bert(ids, lengths)).cpu().numpy()
        return embeddings


def _int8(weight: Tensor) -> Projection:
    # An encoder's mean state bears the rounding well, and the rotation would cost a third of
    # its speed.
    return Int8Linear(weight, rotated=False)


def _float32(weight: Tensor) -> Projection:
    return partial(F.linear, weight=weight)
