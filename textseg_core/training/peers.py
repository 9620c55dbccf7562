"""The processes of one run. Under `torchrun` there are several; otherwise each call is trivial."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeVar

import torch
from torch import distributed, nn

T = TypeVar("T")

_PATIENCE = timedelta(hours=6)  # the others wait while the leader prepares the data or validates


@dataclass(frozen=True)
class Peers:
    rank: int = 0
    count: int = 1

    @property
    def leads(self) -> bool:
        """The leader alone writes files, prints and reads the clock."""
        return self.rank == 0

    def follow(self, decide: Callable[[], T]) -> T:
        """What the leader gets from `decide`. The others do not call it."""
        values: list[Any] = [decide() if self.leads else None]
        if self.count > 1:
            distributed.broadcast_object_list(values, device=torch.device("cpu"))
        return values[0]

    def add(self, value: float) -> float:
        total = torch.tensor(value, dtype=torch.float64)
        if self.count > 1:
            distributed.all_reduce(total)
        return total.item()

    def add_gradients(self, parameters: Iterable[nn.Parameter]) -> None:
        """A parameter that no process used keeps no gradient, so that Adam passes over it."""
        if self.count == 1:
            return
        parameters = list(parameters)
        users = torch.tensor([int(parameter.grad is not None) for parameter in parameters])
        distributed.all_reduce(users)
        for parameter, used in zip(parameters, users.tolist(), strict=True):
            if used:
                if parameter.grad is None:
                    parameter.grad = torch.zeros_like(parameter)
                distributed.all_reduce(parameter.grad)

    @contextmanager
    def leader_first(self) -> Iterator[None]:
        """The others enter once the leader has left, and so find what it wrote."""
        if not self.leads:
            self.add(0)
        yield
        if self.leads:
            self.add(0)
        self.add(0)


@contextmanager
def join(device: str) -> Iterator[Peers]:
    if "WORLD_SIZE" not in os.environ:
        yield Peers()
        return
    if device == "cuda":
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    backend = "cpu:gloo,cuda:nccl" if device.startswith("cuda") else "gloo"
    distributed.init_process_group(backend, timeout=_PATIENCE)
    try:
        yield Peers(distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
