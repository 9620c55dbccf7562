"""The adapted base as it is served: merged, in int8, reading on from any token that it has read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor

from textseg_core.models import hub
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.nn.int8 import Int8Linear
from textseg_core.writing.adapted.llama import ROOT, Llama, LlamaConfig, ancestry
from textseg_core.writing.adapted.network import AdaptedSettings, Adapter, Rater, read_tokenizer


@dataclass(frozen=True, eq=False, slots=True)
class Token:
    """A token that has been read, and through its parents the text up to it.

    Each holds its own part of the key-value cache, which is freed when nothing refers to it.
    """

    parent: "Token | None"
    id: int
    key_values: Tensor  # [layers, 2, key heads, head size]: its keys and values
    state: Tensor  # [H]

    def path(self, since: "Token | None" = None) -> list["Token"]:
        """The tokens after `since`, ending with this one."""
        path: list[Token] = []
        token: Token | None = self
        while token and token is not since:
            path.append(token)
            token = token.parent
        return path[::-1]


class Decoder:
    """The base with its adapter merged in. It keeps no story's state, so threads can share it."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.settings = checkpoint.settings(AdaptedSettings)
        folder = hub.fetch(self.settings.base)
        with hub.reading_base(folder, "Llama"):
            self.tokenizer = read_tokenizer(folder)
            self.adapter = Adapter(self.settings, LlamaConfig.read(folder)).requires_grad_(False)
            checkpoint.load_weights(self.adapter)
            self.llama = Llama(folder, lambda *matrix: Int8Linear(self.adapter.merge(*matrix)))
        self.rater = self.adapter.rater or Rater(self.llama.config)
        (self.start,) = self.read_ids([(None, [self.llama.config.bos_token_id])])
        every_id = [[index] for index in range(len(self.llama.embeddings))]
        self.pieces: list[str] = self.tokenizer.decode_batch(every_id)

    def encode(self, *texts: str) -> list[int]:
        """The texts' token ids. Each text is tokenised on its own, as in training."""
        return [i for t in texts for i in self.tokenizer.encode(t, add_special_tokens=False).ids]

    def read(self, after: Token, *texts: str) -> Token:
        """Continue from a token with these texts, and return the last new token."""
        return self.read_ids([(after, self.encode(*texts))])[0]

    @torch.inference_mode()
    def read_ids(self, branches: Sequence[tuple[Token | None, Sequence[int]]]) -> list[Token]:
        """Continue from each token with its ids, all in one step, and return each last token."""
        past = [*dict.fromkeys(token for end, _ in branches if end for token in end.path())]
        index: dict[Token | None, int] = {None: ROOT, **{t: i for i, t in enumerate(past)}}
        parents = [index[token.parent] for token in past]
        for end, ids in branches:
            parents += [index[end], *range(len(parents), len(parents) + len(ids) - 1)]
        visible = ancestry(parents)[len(past) :]  # [T, S]

        config = self.llama.config
        each = (config.num_hidden_layers, 2, config.num_key_value_heads, config.head_size)
        key_values = torch.empty(len(parents), *each)
        if past:
            torch.stack([token.key_values for token in past], out=key_values[: len(past)])

        def update_cache(depth: int, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
            stored = key_values[:, depth].permute(1, 2, 0, 3)  # [2, G, S, D]
            stored[0, :, len(past) :], stored[1, :, len(past) :] = keys, values
            return stored[0], stored[1]

        new = torch.tensor([i for _, ids in branches for i in ids])
        states = self.llama(new, visible.sum(1) - 1, visible, update_cache)
        rows = zip(key_values[len(past) :].clone(), states, strict=True)
        return [_chain(end, ids, rows) for end, ids in branches]

    @torch.inference_mode()
    def next_log_probabilities(self, tokens: Sequence[Token]) -> Tensor:  # [N, V]
        """The distribution of the token after each of these."""
        return self.llama.logits(torch.stack([token.state for token in tokens])).log_softmax(-1)

    def log_probabilities(self, runs: Sequence[Sequence[Token]]) -> list[list[float]]:
        """The log-probability of each token of each run, given the text before it."""
        tokens = [token for run in runs for token in run]
        values: list[float] = []
        for first in range(0, len(tokens), 64):  # bounds the memory for the logits
            some = tokens[first : first + 64]
            table = self.next_log_probabilities([token.parent or token for token in some])
            values += table[range(len(some)), [token.id for token in some]].tolist()
        ends = accumulate(map(len, runs))
        return [values[end - len(run) : end] for run, end in zip(runs, ends, strict=True)]


def _chain(end: Token | None, ids: Sequence[int], rows: Iterator[tuple[Tensor, Tensor]]) -> Token:
    token = Token(end, ids[0], *next(rows))
    for following in ids[1:]:
        token = Token(token, following, *next(rows))
    return token
