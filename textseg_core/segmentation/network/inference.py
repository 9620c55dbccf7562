"""Boundary probabilities for documents of any length, in linear time and bounded memory."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from textseg_core.models.checkpoints import Checkpoint
from textseg_core.segmentation.kinds import KINDS, Kind
from textseg_core.segmentation.network.embeddings import Embedder
from textseg_core.segmentation.network.inputs import Featurizer, Passage
from textseg_core.segmentation.network.model import HierarchicalSegmenter, SegmenterSettings

_BATCH_SENTENCES = 1_600
_LONGEST_PARAGRAPH = 40  # sentences
_ODDS = 100  # that a longer one is a transcript


class Prediction(NamedTuple):
    """What the network makes of a passage of N sentences."""

    probabilities: NDArray[np.float64]  # [N], that a segment ends after each; 1 for the last
    votes: NDArray[np.float64]  # for each of KINDS; all 0 from a network that does not tell

    def kind(self, is_speech: bool = False, has_paragraphs: bool = True) -> Kind:
        """The likeliest kind. Text that `is_speech` is no article.

        Training hides half the articles' paragraphs, but a real one of any length nearly always
        has some. So a long text with none is read as speech unless the network is sure.
        """
        is_unbroken = not has_paragraphs and len(self.probabilities) >= _LONGEST_PARAGRAPH
        if not is_speech and self.votes[0] >= self.votes[1:].sum() * (_ODDS if is_unbroken else 1):
            return "article"
        return KINDS[1 + int(self.votes[1:].argmax())]


class Predictor:
    """A checkpoint's network, loaded and ready to read passages."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.settings = checkpoint.settings(SegmenterSettings)
        vocabulary, base = checkpoint.vocabulary(), self.settings.base
        self.network = HierarchicalSegmenter(self.settings, len(vocabulary)).eval()
        checkpoint.load_weights(self.network)
        rarity = None if self.network.rarity is None else self.network.rarity.numpy()
        embed = Embedder(base, layers=self.settings.base_layers) if base else None
        self.featurizer = Featurizer(vocabulary, rarity, embed)

    def __call__(self, passages: Sequence[Passage]) -> list[Prediction]:
        """Each passage's boundary probabilities and kind, as `predict` gives them."""
        return predict(self.network, self.featurizer, passages, self.settings.window)


class _Window(NamedTuple):
    document: int
    start: int  # the network reads start:stop
    stop: int
    kept: slice  # and these sentences take their probability from it


@torch.inference_mode()
def predict(
    network: HierarchicalSegmenter, featurizer: Featurizer, passages: Sequence[Passage], window: int
) -> list[Prediction]:
    """Read the passages in windows of so many sentences, which vote on the kind."""
    votes = np.zeros((len(passages), len(KINDS)))
    results = [np.ones(len(passage)) for passage in passages]
    windows = [w for i, passage in enumerate(passages) for w in _windows(i, len(passage), window)]
    windows.sort(key=lambda w: w.start - w.stop)
    while windows:
        count = max(1, _BATCH_SENTENCES // (windows[0].stop - windows[0].start))
        group, windows = windows[:count], windows[count:]
        pieces = [passages[w.document][w.start : w.stop] for w in group]
        logits, kinds = network(featurizer.collate(pieces, network.vectors.device))
        if kinds is not None:
            np.add.at(votes, [w.document for w in group], kinds.softmax(1).cpu().numpy())
        for w, row in zip(group, logits.sigmoid().cpu().split([*map(len, pieces)]), strict=True):
            results[w.document][w.kept] = row[
                w.kept.start - w.start : w.kept.stop - w.start
            ].numpy()
    return [*map(Prediction, results, votes)]


def _windows(document: int, length: int, size: int) -> Iterator[_Window]:
    """Overlapping windows, so that every gap is read with context on both sides."""
    margin, done = size // 12, 0
    while done < length - 1:
        start = max(0, min(done - margin, length - size))
        stop = min(start + size, length)
        kept = slice(done, length - 1 if stop == length else stop - margin)
        yield _Window(document, start, stop, kept)
        done = kept.stop
