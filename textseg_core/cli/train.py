"""`textseg train`, and what `textseg finetune` shares with it: a run's options, and pausing."""

import math
import signal
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from msgspec.structs import asdict, replace

from textseg_core.cli.terminal import PATH
from textseg_core.corpus_io.splits import find_corpora
from textseg_core.errors import InputError
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.schema import parse
from textseg_core.training.config import RunConfig, Schedule, read_config

if TYPE_CHECKING:
    from textseg_core.training.loop import Trainer
    from textseg_core.training.task import Setup, Task

PAUSED = "Paused. Run the same command to resume."


def _above_zero(_: click.Context, option: click.Parameter, value: float | None) -> float | None:
    if value is not None and not value > 0:
        raise InputError(f"{option.opts[0]} must be above zero.")
    return value


def _amount(flag: str, type: type, help: str) -> click.Option:
    return click.Option([flag], type=type, metavar="N", callback=_above_zero, help=help)


RUN_OPTIONS = (
    click.Option(["--device"], default="cpu", metavar="NAME", help="cpu, cuda, cuda:1 or mps."),
    _amount("--threads", int, "CPU threads. The default is one for each core."),
    _amount("--minutes", float, "The whole run's budget."),
    _amount("--pause-after", float, "Save and stop after N minutes, to resume later."),
)


@click.command("train", params=[*RUN_OPTIONS])
@click.argument("path", type=PATH, metavar="CONFIG")
@click.option("--data", type=PATH, required=True, help="A corpus, or a folder of them.")
@click.option("--out", type=PATH, required=True, metavar="DIR", help="Becomes the checkpoint.")
@click.option("--init", metavar="MODEL", help="Start from this checkpoint's weights.")
@click.option("--seed", type=int, metavar="N", help="The seed, in place of the config's.")
def command(
    path: Path,
    data: Path,
    out: Path,
    init: str | None,
    seed: int | None,
    device: str,
    threads: int | None,
    minutes: float | None,
    pause_after: float | None,
) -> None:
    """Train a model from a config.

    CONFIG is a TOML file, such as configs/fast.toml. Run the same command again to resume.
    """
    from textseg_core.training import distributed
    from textseg_core.training.loop import Trainer

    set_threads(threads)
    config = read_config(path)
    # The card shows this command, so it names no data or output folder.
    shown = f"python train.py {path} --data DATA --out OUT"
    shown += f" --init {Path(init).name}" if init else ""
    for option, value in {"minutes": minutes, "seed": seed}.items():
        if value is not None:
            schedule = parse(asdict(config.training) | {option: value}, Schedule, f"--{option}")
            config = replace(config, training=schedule)
            shown += f" --{option} {value:.10g}"

    with distributed.join(device) as processes:
        with processes.main_first():
            trainer = Trainer(
                _task_of(config),
                config,
                find_corpora(data, config.corpus_names),
                out,
                device=device,
                start=Checkpoint.open(init, config.task) if init else None,
                command=shown,
                processes=processes,
            )
        finished = run_until_paused(trainer, pause_after)
    if processes.is_main:
        print(_summary(trainer) if finished else PAUSED)


def set_threads(threads: int | None) -> None:
    """Have torch use so many threads, or leave its default."""
    import torch

    if threads:
        torch.set_num_threads(threads)


def run_until_paused(trainer: "Trainer", pause_after: float | None) -> bool:
    """Train, and return False if Ctrl+C or `pause_after` minutes came before the end."""
    deadline = time.monotonic() + 60 * (pause_after or math.inf)
    interrupted = threading.Event()
    stops = (signal.SIGINT, signal.SIGTERM)
    handlers = {stop: signal.signal(stop, lambda *_: interrupted.set()) for stop in stops}
    try:
        return trainer.run(lambda: interrupted.is_set() or time.monotonic() > deadline)
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)


def _task_of(config: RunConfig) -> "Callable[[Setup], Task[Any]]":
    match config.task, config.architecture:
        case "segmentation", "recurrent":
            from textseg_core.segmentation.task.objective import SegmentationTask

            return SegmentationTask
        case "writing", "recurrent":
            from textseg_core.writing.recurrent.task.objective import RecurrentTask

            return RecurrentTask
        case "writing", "adapted":
            from textseg_core.writing.adapted.task.objective import AdaptedTask
            from textseg_core.writing.adapted.task.rater import RaterTask

            # A rater is trained by itself, on an adapter that is finished.
            return RaterTask if config.model.get("rated") else AdaptedTask
    raise InputError(
        f"Unknown task {config.task!r} with architecture {config.architecture!r}. Choose "
        "segmentation with recurrent, writing with recurrent, or writing with adapted."
    )


def _summary(trainer: "Trainer") -> str:
    from textseg_core.training.loop import describe

    lines = []
    if rows := trainer.before_and_after():
        lines = [f"Before: {describe(rows[0])}", f"After:  {describe(rows[1])}"]
    if trainer.kept_the_start:
        monitor = trainer.task.monitor
        lines.append(f"No epoch had a lower {monitor}, so the starting weights are kept.")
    return "\n".join([*lines, f"Done. The best checkpoint is {trainer.out}."])
