"""Evidence for a boundary that needs no learning: repeated words, similarity and layout."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional as F

CHAIN_DISTANCES = (1, 2, 4, 10, 30, 10_000)  # in sentences, between two uses of a word
FEATURES = 3 * len(CHAIN_DISTANCES) + 6
WINDOWS = (1, 2, 4, 8, 16)  # sentences on each side of a gap
SIMILARITIES = 2 * len(WINDOWS)
NEIGHBOURS = 8  # sentences on each side of a sentence
CONTEXT = 9
_LONGEST = 1_500  # sentences; too few training documents are longer for a length to mean more


def gap_features(
    stems: NDArray[np.int32],  # [W]
    weights: NDArray[np.float32],  # [W]
    lengths: NDArray[np.int64],  # [N]
    paragraph_ends: NDArray[np.bool_],  # [N]
) -> NDArray[np.float32]:  # [N, FEATURES]
    """For each sentence: lexical chains, paragraph breaks, its length and its position."""
    count = len(lengths)
    position = np.arange(count)
    columns = [
        *_lexical_chains(stems, weights**2, np.repeat(position, lengths)),
        *_paragraphs(paragraph_ends),
        np.log(lengths) - 2.8,
        np.log1p(position) / 3,
        np.log1p(position[::-1]) / 3,
    ]
    return np.stack(columns, axis=1, dtype=np.float32)


def context(
    lengths: NDArray[np.int64], speakers: NDArray[np.int64], before: int, after: int
) -> NDArray[np.float32]:  # [N], [N] -> [N, CONTEXT]
    """For each sentence: its place in the whole document, and who speaks for how long.

    An author makes longer sections of a longer text. A host, who says little, opens most topics.
    """
    count = len(lengths)
    columns = np.zeros((count, CONTEXT), np.float32)
    position, total = before + np.arange(count), before + count + after
    columns[:, 0] = np.log1p(position.clip(max=_LONGEST)) / 2 - 2
    columns[:, 1] = np.log((total - position).clip(max=_LONGEST)) / 2 - 2
    columns[:, 2] = np.log(min(total, _LONGEST)) - 5
    if (changes := speakers[1:] != speakers[:-1]).any():
        turn_of = np.concatenate([[0], changes.cumsum()])
        turn_size = np.log(np.bincount(turn_of, lengths))[turn_of] / 2 - 2
        share = 3 * np.bincount(speakers, lengths)[speakers] / lengths.sum() - 1.5
        columns[:, 3], columns[:, 4], columns[:, 5] = 1, turn_size, share
        columns[:-1, 6:] = changes[:, None] * np.stack([2 * changes, turn_size[1:], share[1:]], 1)
    return columns


def centred(vectors: Tensor, mask: Tensor) -> Tensor:
    """Less each document's mean: [B, T, E], zero where padded, and [B, T] -> [B, T, E].

    What all the sentences share, such as their language, says nothing of a boundary.
    """
    real = mask[..., None]
    return (vectors - vectors.sum(1, keepdim=True) / real.sum(1, keepdim=True)) * real


def window_similarities(vectors: Tensor, mask: Tensor) -> Tensor:
    """Cosines across each gap, raw and standardised: [B, T, E], [B, T] -> [B, T, SIMILARITIES]."""
    real = mask[..., None]
    count = real.sum(1, keepdim=True)
    length, widest = mask.size(1), WINDOWS[-1]
    totals = F.pad(vectors * real, (0, 0, widest, widest)).cumsum(1)  # [B, T + 2 * widest, E]
    cosines = []
    for window in WINDOWS:
        # The sum of the sentences up to each one. What follows a gap is the same, further on.
        stop = widest + length + window
        sums = totals[:, widest:stop] - totals[:, widest - window : stop - window]
        norms = torch.linalg.vector_norm(sums, dim=-1)
        products = torch.linalg.vecdot(sums[:, :length], sums[:, window:])
        cosines.append(products / (norms[:, :length] * norms[:, window:] + 1e-4))
    raw = torch.stack(cosines, dim=-1) * real
    centred = (raw - raw.sum(1, keepdim=True) / count) * real
    spread = (centred.square().sum(1, keepdim=True) / count + 1e-3).sqrt()
    return torch.cat([2 * raw, centred / spread], dim=-1)


def neighbour_similarities(vectors: Tensor) -> Tensor:
    """Cosines with each near sentence: [B, T, E], unit or zero -> [B, T, 2 * NEIGHBOURS]."""
    cosines = F.pad(vectors @ vectors.mT, (NEIGHBOURS, NEIGHBOURS))  # [B, T, T + 2 * NEIGHBOURS]
    band = cosines.unfold(2, 2 * NEIGHBOURS + 1, 1).diagonal(dim1=1, dim2=2).mT
    return torch.cat([band[..., :NEIGHBOURS], band[..., NEIGHBOURS + 1 :]], dim=-1)


def _lexical_chains(
    stems: NDArray[np.int32], weights: NDArray[np.float32], sentence_of: NDArray[np.int64]
) -> list[NDArray[np.float64]]:
    """Link each word to its next use, and sum the links ahead, back and across each gap."""
    count = sentence_of[-1] + 1
    order = np.argsort(stems, kind="stable")
    earlier, later = sentence_of[order[:-1]], sentence_of[order[1:]]
    linked = (stems[order[:-1]] == stems[order[1:]]) & (later > earlier)
    earlier, later, strength = earlier[linked], later[linked], weights[order[1:]][linked]
    mass = np.bincount(sentence_of, weights) + 1
    columns = []
    for distance in CHAIN_DISTANCES:
        near = strength * (later - earlier <= distance)
        ahead, back = np.bincount(earlier, near, count), np.bincount(later, near, count)
        across = np.log1p(np.cumsum(ahead - back).clip(min=0))
        columns += [4 * ahead / mass, 4 * back / mass, 2 * (across - across.mean())]
    return columns


def _paragraphs(ends: NDArray[np.bool_]) -> list[NDArray[np.float64]]:
    # A break after every sentence tells as little as none.
    gaps = ends[:-1] & ~ends[:-1].all()
    paragraph_of = np.concatenate([[0], np.cumsum(gaps)])
    size = np.bincount(paragraph_of)[paragraph_of]
    return [
        2.0 * np.append(gaps, False),
        np.log(size) / 2 - 1,
        np.full(len(ends), 1.0 * gaps.any()),
    ]
