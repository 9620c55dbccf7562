"""The drafts that the editor is trained on."""

from collections.abc import Sequence
from itertools import accumulate, chain

import torch
from torch import Tensor

from textseg_core.nn.padding import pad_ids
from textseg_core.text.vocabulary import PAD
from textseg_core.writing.recurrent.network import Plan, StoryNetwork
from textseg_core.writing.recurrent.prediction import Prediction


@torch.no_grad()
def teacher_forced(network: StoryNetwork, prediction: Prediction, story: Tensor) -> Tensor:
    """Wang et al.'s: the pass before's likeliest word after each prefix of the reference [B, T]."""
    real = story != PAD
    features, generate, copy = (part[real][:, None] for part in prediction[:3])
    each = Prediction(features, generate, copy, prediction.copy_ids[real.nonzero()[:, 0]])
    return story.masked_scatter(real, network.words.next_word_probabilities(each).argmax(1))


@torch.no_grad()
def partly_rewritten(
    network: StoryNetwork,
    references: Sequence[Sequence[list[int]]],
    plan: Plan,
    states: Tensor,  # [B, T, H], the first pass's on the references
    share: float,
    temperature: float,
    max_words: int,
) -> Tensor:  # [B, D]
    """The references, with a share of their sentences replaced by free-running ones.

    A teacher-forced draft is unlike any that the editor meets when writing. A wholly free-running
    one says nothing about the reference, and the editor learns to ignore it.
    """
    drafts, device = [list(sentences) for sentences in references], states.device
    chosen = torch.rand(len(drafts), len(network.places)) < share
    rows, places = chosen.nonzero().to(device).unbind(1)
    if len(rows):
        starts = [[0, *accumulate(map(len, draft))] for draft in drafts]
        state = states[rows, pad_ids(starts, device)[rows, places]]  # [N, H]
        source, cues = plan.source.rows(rows), plan.cues[rows, places, None]
        sampled = []
        for _ in range(max_words):
            prediction = network.writer.predict(state[:, None], source)
            sampled.append(network.words.sample_next(prediction, temperature))
            _, state = network.read(sampled[-1][:, None], cues, state)
        ends = set(network.sentence_ends.tolist())
        sentences = torch.stack(sampled, dim=1).tolist()
        for row, place, ids in zip(rows.tolist(), places.tolist(), sentences, strict=True):
            if length := next((n for n, word in enumerate(ids, 1) if word in ends), 0):
                drafts[row][place] = [word for word in ids[:length] if word != PAD]
    return pad_ids([list(chain.from_iterable(draft)) for draft in drafts], device)
