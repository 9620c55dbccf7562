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

_TIMEOUT = timedelta(hours=6)  # the others wait while the main one prepares or validates


@dataclass(frozen=True)
class ProcessGroup:
    """This process's place among those of the run."""

    rank: int = 0
    world_size: int = 1

    @property
    def is_main(self) -> bool:
        """Only the main process writes files, prints and reads the clock."""
        return self.rank == 0

    def broadcast(self, decide: Callable[[], T]) -> T:
        """Call `decide` in the main process only, and give every process its result."""
        values: list[Any] = [decide() if self.is_main else None]
        if self.world_size > 1:
            distributed.broadcast_object_list(values, device=torch.device("cpu"))
        return values[0]

    def sum(self, value: float) -> float:
        """The total of every process's value. It also makes them wait for each other."""
        total = torch.tensor(value, dtype=torch.float64)
        if self.world_size > 1:
            distributed.all_reduce(total)
        return total.item()

    def sum_gradients(self, parameters: Iterable[nn.Parameter]) -> None:
        """Sum over the processes. A parameter that none used gets no gradient, so Adam skips it."""
        if self.world_size == 1:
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
    def main_first(self) -> Iterator[None]:
        """The others enter once the main process has left, and so find what it wrote."""
        if not self.is_main:
            self.sum(0)
        yield
        if self.is_main:
            self.sum(0)
        self.sum(0)


@contextmanager
def join(device: str) -> Iterator[ProcessGroup]:
    """Join the processes that `torchrun` started, or else run alone."""
    if "WORLD_SIZE" not in os.environ:
        yield ProcessGroup()
        return
    if device == "cuda":
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    backend = "cpu:gloo,cuda:nccl" if device.startswith("cuda") else "gloo"
    distributed.init_process_group(backend, timeout=_TIMEOUT)
    try:
        yield ProcessGroup(distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
