"""Rates a sentence from 1 to 5, as a reader would, by what the decoder made of it.

Likelihood cannot tell filler from plot, nor a real ending from a mere stop. The middle layers'
attention values predict ratings better, and they are cached already, so they cost nothing more.
"""

import re
from collections.abc import Sequence
from statistics import fmean

import torch
from torch import Tensor

from textseg_core.text.words import STOPWORDS
from textseg_core.writing.adapted.decoder import Decoder, Token
from textseg_core.writing.adapted.network import rated_layers
from textseg_core.writing.storylines import stem

NEW_WORD = 0.15
REUSED_WORD = -0.25
_ENOUGH_NEW_WORDS = 4

_LOWER_CASE_WORD = re.compile(r"\b[a-z]+(?:'[a-z]+)?")


def features(
    tokens: Sequence[Token], log_probabilities: Sequence[float], text: str, earlier: Sequence[str]
) -> Tensor:  # [SURFACE_FEATURES + 2 * values]
    """What the rater reads: surface features, and the last and mean attention values."""
    # Crediting a story's first word would give every story the same few names.
    probabilities = log_probabilities[not earlier :] or log_probabilities
    cues = torch.tensor(
        [fmean(probabilities), style(text, earlier), min(probabilities), len(tokens)]
    )
    layers = rated_layers(len(tokens[0].key_values))
    values = torch.stack([token.key_values[layers, 1].flatten() for token in tokens])  # [T, values]
    return torch.cat([cues, values[-1], values.mean(0)])


@torch.inference_mode()
def rate(decoder: Decoder, rows: Sequence[Tensor]) -> list[float]:
    """The rating for each row of features."""
    return decoder.rater(torch.stack([*rows])).tolist() if rows else []


def content_words(text: str) -> list[str]:
    """The lower-case words that are not stop words. Names are left out, as they should recur."""
    return [word for word in _LOWER_CASE_WORD.findall(text) if word not in STOPWORDS]


def style(sentence: str, others: Sequence[str]) -> float:
    """Credit for new content words, which offsets likelihood's taste for saying little."""
    stems = [*map(stem, content_words(sentence))]
    new = len({*stems} - {*map(stem, content_words(" ".join(others)))})
    return NEW_WORD * min(new, _ENOUGH_NEW_WORDS) + REUSED_WORD * (len(stems) - new)
