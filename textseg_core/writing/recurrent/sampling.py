"""Samples a batch of word sequences under hard rules."""

import torch
from torch import Tensor

from textseg_core.nn.softmax import draw
from textseg_core.text.vocabulary import SPECIALS
from textseg_core.writing.recurrent.candidates import (
    CANDIDATES,
    Candidate,
    Rules,
    Step,
    out_of_words,
)

_TOP_WORDS = 30


class Sampler:
    """Top-k sampling. A generator of its own keeps a seed exact among other threads."""

    def __init__(self, temperature: float, seed: int) -> None:
        self.temperature = max(temperature, 1e-3)
        self.generator = torch.Generator().manual_seed(seed)

    def propose(self, step: Step, first: int, state: Tensor, rules: Rules) -> list[Candidate]:
        candidates = live = [Candidate() for _ in range(CANDIDATES)]
        previous = torch.full((CANDIDATES, 1), first)
        state = state.expand(CANDIDATES, *state.shape[1:])
        for position in range(rules.max_length):
            state, probabilities = step(previous, state, position)
            self._extend(live, probabilities, rules)
            rows = [row for row, candidate in enumerate(live) if not candidate.finished]
            if not rows:
                break
            live, state = [live[row] for row in rows], state[rows]
            previous = torch.tensor([candidate.ids[-1:] for candidate in live])
        return candidates

    def _extend(self, live: list[Candidate], probabilities: Tensor, rules: Rules) -> None:
        """Add one allowed word to each candidate. A word that a rule forbids is drawn again."""
        probabilities = probabilities + 1e-12
        probabilities[:, : len(SPECIALS)] = 0
        waiting = list(range(len(live)))
        while waiting:
            top = probabilities[waiting].topk(min(_TOP_WORDS, probabilities.size(1)))
            if not top.values[:, 0].all():
                raise out_of_words()
            logs = top.values.log()
            picks = draw(logs / self.temperature, self.generator)[:, None]
            words, scores = (
                values.gather(1, picks)[:, 0].tolist() for values in (top.indices, logs)
            )
            refused = []
            for row, word, score in zip(waiting, words, scores, strict=True):
                candidate = live[row]
                if rules.allows(candidate.ids, word):
                    candidate.ids.append(word)
                    candidate.log_probability += score
                    candidate.finished = rules.finishes(candidate.ids)
                else:
                    probabilities[row, word] = 0
                    refused.append(row)
            waiting = refused
