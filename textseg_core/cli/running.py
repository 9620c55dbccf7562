"""A training run at a terminal: where and how long it runs, and pausing it."""

import argparse
import math
import signal
import threading
import time
from typing import TYPE_CHECKING

from textseg_core.errors import InputError

if TYPE_CHECKING:
    from textseg_core.training.loop import Trainer

PAUSED = "Paused. Run the same command to resume."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--device", default="cpu", help="cpu, cuda, cuda:1, mps (default: cpu)")
    add("--threads", type=int, metavar="N", help="CPU threads (default: one a core)")
    add("--minutes", type=float, metavar="N", help="the whole run's budget")
    add("--pause-after", type=float, metavar="MINUTES", help="save and stop, to resume later")


def set_up(args: argparse.Namespace) -> None:
    import torch

    for option in ("threads", "minutes", "pause_after"):
        if (value := getattr(args, option)) is not None and not value > 0:
            raise InputError(f"--{option.replace('_', '-')} must be above zero.")
    if args.threads:
        torch.set_num_threads(args.threads)


def train(trainer: "Trainer", pause_after: float | None) -> bool:
    """False if it was paused, by Ctrl+C or after so many minutes."""
    deadline = time.monotonic() + 60 * (pause_after or math.inf)
    interrupted = threading.Event()
    stops = (signal.SIGINT, signal.SIGTERM)
    handlers = {stop: signal.signal(stop, lambda *_: interrupted.set()) for stop in stops}
    try:
        return trainer.run(lambda: interrupted.is_set() or time.monotonic() > deadline)
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
