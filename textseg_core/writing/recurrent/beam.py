"""Beam search under hard rules. A width of one is greedy decoding."""

from itertools import islice

import torch
from torch import Tensor

from textseg_core.text.vocabulary import SPECIALS
from textseg_core.writing.recurrent.candidates import Candidate, Rules, Step, out_of_words


class Beam:
    def __init__(self, width: int) -> None:
        self.width = width

    def propose(self, step: Step, first: int, state: Tensor, rules: Rules) -> list[Candidate]:
        finished: list[Candidate] = []
        live, previous = [Candidate()], torch.tensor([[first]])
        for position in range(rules.max_length):
            state, probabilities = step(previous, state, position)
            grown = self._extend(live, probabilities, rules, self.width - len(finished))
            finished += [candidate for _, candidate in grown if candidate.finished]
            live = [candidate for _, candidate in grown if not candidate.finished]
            if not live:
                break
            state = state[[row for row, candidate in grown if not candidate.finished]]
            previous = torch.tensor([candidate.ids[-1:] for candidate in live])
        if not (finished or live):
            raise out_of_words()
        return finished + live

    def _extend(
        self, live: list[Candidate], probabilities: Tensor, rules: Rules, room: int
    ) -> list[tuple[int, Candidate]]:
        """The likeliest allowed continuations, each with the row that it continues."""
        logs = (probabilities[:, len(SPECIALS) :] + 1e-12).log()
        totals = logs + torch.tensor([[candidate.log_probability] for candidate in live])
        # Sorting every word of every row would take longer than the network's step.
        for count in (min(8 * room, totals.numel()), totals.numel()):
            options = (divmod(int(i), totals.size(1)) for i in totals.flatten().topk(count).indices)
            allowed = (o for o in options if rules.allows(live[o[0]].ids, o[1] + len(SPECIALS)))
            if len(best := [*islice(allowed, room)]) == room:
                break
        grown = []
        for row, column in best:
            ids = [*live[row].ids, column + len(SPECIALS)]
            grown.append((row, Candidate(ids, float(totals[row, column]), rules.finishes(ids))))
        return grown
