"""Samples many continuations at once, each under its own rule."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from textseg_core.writing.adapted.decoder import Decoder, Token
from textseg_core.writing.adapted.rules import PLAIN_PIECE, Rule

_TOP_PIECES = 64


@dataclass
class Candidate:
    end: Token
    rule: Rule
    # Added to a token's log-probability until it has been written, to steer towards a word.
    boosts: dict[int, float] = field(default_factory=dict)
    first_heat: float = 1.0  # multiplies the temperature of its first piece
    text: str = ""
    log_probabilities: list[float] = field(default_factory=list)
    finished: bool = False

    @property
    def tokens(self) -> list[Token]:
        return self.end.path()[-len(self.log_probabilities) :]


class Sampler:
    """Top-k sampling. A generator of its own keeps a seed exact among other threads."""

    def __init__(self, decoder: Decoder, plain: Tensor, temperature: float, seed: int) -> None:
        self.decoder, self.plain = decoder, plain
        self.temperature = max(temperature, 1e-3)
        self.generator = torch.Generator().manual_seed(seed)

    def complete(self, candidates: Sequence[Candidate]) -> None:
        """Extend each until its rule ends it, or unfinished to the rule's most tokens.

        Those that begin alike share their tokens until they part.
        """
        live = list(candidates)
        while live:
            ends = [*dict.fromkeys(candidate.end for candidate in live)]
            table = dict(zip(ends, self.decoder.next_log_probabilities(ends), strict=True))
            picks = [self._pick(candidate, table[candidate.end]) for candidate in live]
            going = [(c, pick) for c, pick in zip(live, picks, strict=True) if pick is not None]
            live = [candidate for candidate, _ in going]
            if steps := [*dict.fromkeys((c.end, (pick,)) for c, pick in going)]:
                reached = dict(zip(steps, self.decoder.read_ids(steps), strict=True))
                for candidate, pick in going:
                    candidate.end = reached[candidate.end, (pick,)]

    def _pick(self, candidate: Candidate, log_probabilities: Tensor) -> int | None:
        """Add a piece and return its id, or None if the candidate has come to its end."""
        scores = log_probabilities + self.plain  # [V]
        for index, boost in candidate.boosts.items():
            scores[index] += boost
        rule, text = candidate.rule, candidate.text
        if not text:
            scores /= candidate.first_heat
        # The rest of the vocabulary is tried only if the rule forbids all of the top.
        for size in (min(_TOP_PIECES, len(scores)), int(self.plain.isfinite().sum())):
            for index in self._shuffled(scores, size):
                piece = self.decoder.pieces[index]
                if rule.ends(text, piece):
                    candidate.finished = True
                    return None
                if len(candidate.log_probabilities) < rule.max_tokens and rule.allows(text, piece):
                    candidate.text += piece
                    candidate.log_probabilities.append(float(log_probabilities[index]))
                    candidate.boosts.pop(index, None)
                    return index
            if len(candidate.log_probabilities) >= rule.max_tokens:
                break
        return None

    def _shuffled(self, scores: Tensor, size: int) -> list[int]:
        """The likeliest ids, as if drawn without replacement (the Gumbel trick)."""
        top = scores.topk(size)
        noise = torch.empty(size).exponential_(generator=self.generator).log()
        order = (top.values / self.temperature - noise).argsort(descending=True)
        return top.indices[order[: int(top.values.isfinite().sum())]].tolist()


def plain_pieces(decoder: Decoder) -> Tensor:  # [V]
    """0 for the pieces of plain English prose, and minus infinity for the rest."""
    return torch.tensor([0 if PLAIN_PIECE.fullmatch(p) else -torch.inf for p in decoder.pieces])
