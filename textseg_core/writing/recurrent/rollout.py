"""Writes a batch of whole stories, with no search and no rules."""

from collections.abc import Callable

import torch
from torch import Tensor

from textseg_core.text.vocabulary import PAD, START
from textseg_core.writing.recurrent.network import Plan, StoryNetwork
from textseg_core.writing.recurrent.prediction import Memory, Prediction


@torch.no_grad()
def roll_out(
    network: StoryNetwork,
    plan: Plan,
    choose: Callable[[Prediction], Tensor],  # each row's next word, [B]
    max_words: int,
    draft: Memory | None = None,
    number: int = 0,
) -> Tensor:  # [B, T]
    word = torch.full_like(plan.storyline[:, 0], START)
    ended, length = torch.zeros_like(word), len(network.places)
    state, written = network.begin(plan, number), list[Tensor]()
    while len(written) < max_words and (ended < length).any():
        cues = plan.cues.take_along_dim(ended.clamp(max=length - 1)[:, None, None], dim=1)
        states, state = network.read(word[:, None], cues, state, number)
        word = choose(network.writer.predict(states, plan.source, draft))
        written.append(word.masked_fill(ended >= length, PAD))
        ended = ended + torch.isin(word, network.sentence_ends)
    return torch.stack(written, dim=1)
