"""Boundary probabilities for documents of any length, in linear time and bounded memory."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from textseg_core.models.checkpoints import Checkpoint
from textseg_core.segmentation.network.embeddings import Embedder
from textseg_core.segmentation.network.inputs import Featurizer, Passage
from textseg_core.segmentation.network.model import HierarchicalSegmenter, SegmenterSettings

_BATCH_SENTENCES = 1_600


class Predictor:
    """A checkpoint's network, loaded and ready to read passages."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.settings = checkpoint.settings(SegmenterSettings)
        vocabulary, base = checkpoint.vocabulary(), self.settings.base
        self.featurizer = Featurizer(vocabulary, Embedder(base) if base else None)
        self.network = HierarchicalSegmenter(self.settings, len(vocabulary)).eval()
        checkpoint.load_weights(self.network)

    def __call__(self, passages: Sequence[Passage]) -> list[NDArray[np.float64]]:
        """Each passage's boundary probabilities, as `predict` gives them."""
        return predict(self.network, self.featurizer, passages, self.settings.window)


class _Window(NamedTuple):
    document: int
    start: int  # the network reads start:stop
    stop: int
    kept: slice  # and these sentences take their probability from it


@torch.inference_mode()
def predict(
    network: HierarchicalSegmenter, featurizer: Featurizer, passages: Sequence[Passage], window: int
) -> list[NDArray[np.float64]]:
    """For each sentence, the probability that a segment ends after it: 1 for a document's last."""
    results = [np.ones(len(passage)) for passage in passages]
    windows = [w for i, passage in enumerate(passages) for w in _windows(i, len(passage), window)]
    windows.sort(key=lambda w: w.start - w.stop)
    while windows:
        count = max(1, _BATCH_SENTENCES // (windows[0].stop - windows[0].start))
        group, windows = windows[:count], windows[count:]
        pieces = [passages[w.document][w.start : w.stop] for w in group]
        logits = network(featurizer.collate(pieces, network.vectors.device))
        for w, row in zip(group, logits.sigmoid().cpu().split([*map(len, pieces)]), strict=True):
            results[w.document][w.kept] = row[
                w.kept.start - w.start : w.kept.stop - w.start
            ].numpy()
    return results


def _windows(document: int, length: int, size: int) -> Iterator[_Window]:
    """Overlapping windows, so that every gap is read with context on both sides."""
    margin, done = size // 12, 0
    while done < length - 1:
        start = max(0, min(done - margin, length - size))
        stop = min(start + size, length)
        kept = slice(done, length - 1 if stop == length else stop - margin)
        yield _Window(document, start, stop, kept)
        done = kept.stop
