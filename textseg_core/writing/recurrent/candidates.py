"""What sampling and beam search both take and give."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from torch import Tensor

from textseg_core.errors import InputError

CANDIDATES = 16

# From the last words [B, 1], the decoder's states [B, ...] and the position: new states, and the
# next word's probabilities [B, V].
Step = Callable[[Tensor, Tensor, int], tuple[Tensor, Tensor]]


@dataclass
class Candidate:
    ids: list[int] = field(default_factory=list)
    log_probability: float = 0.0
    finished: bool = False


class Rules(NamedTuple):
    allows: Callable[[list[int], int], bool]  # the words so far, and the next
    finishes: Callable[[list[int]], bool]
    max_length: int


class Proposer(Protocol):
    def propose(self, step: Step, first: int, state: Tensor, rules: Rules) -> list[Candidate]:
        """Sequences that follow the word `first` from `state` [1, ...]. There is at least one."""


def out_of_words() -> InputError:
    return InputError("The model knows too few words to write without repeating itself.")
