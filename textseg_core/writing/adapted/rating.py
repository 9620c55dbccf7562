"""Rates a sentence from 1 to 5, as a reader would, by what the decoder made of it.

Likelihood cannot tell filler from plot, nor an ending from a stop. The middle layers' values know
more, and they are in the cache already, so a rating costs no further reading.
"""

from collections.abc import Sequence
from statistics import fmean

import torch
from torch import Tensor

from textseg_core.writing.adapted.decoder import Decoder, Token
from textseg_core.writing.adapted.network import rated_layers
from textseg_core.writing.adapted.style import style


def features(
    tokens: Sequence[Token], log_probabilities: Sequence[float], text: str, earlier: Sequence[str]
) -> Tensor:  # [CUES + 2 * values]
    # Crediting a story's first word would give every story the same few names.
    chances = log_probabilities[not earlier :] or log_probabilities
    cues = torch.tensor([fmean(chances), style(text, earlier), min(chances), len(tokens)])
    layers = rated_layers(len(tokens[0].memory))
    values = torch.stack([token.memory[layers, 1].flatten() for token in tokens])  # [T, values]
    return torch.cat([cues, values[-1], values.mean(0)])


@torch.inference_mode()
def rate(decoder: Decoder, rows: Sequence[Tensor]) -> list[float]:
    return decoder.rater(torch.stack([*rows])).tolist() if rows else []
