"""Train a model from a TOML config. Run the same command again to resume."""

import argparse
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from msgspec.structs import asdict, replace

from textseg_core.cli import running
from textseg_core.errors import InputError
from textseg_core.schema import parse
from textseg_core.training.config import RunConfig, Schedule, read_config

if TYPE_CHECKING:
    from textseg_core.training.loop import Trainer

TASKS = {
    ("segmentation", "recurrent"): "textseg_core.segmentation.task:SegmentationTask",
    ("writing", "recurrent"): "textseg_core.writing.recurrent.task:WritingTask",
    ("writing", "adapted"): "textseg_core.writing.adapted.task:AdaptedTask",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("config", type=Path, help="a TOML file, such as configs/fast.toml")
    add("--data", type=Path, required=True, metavar="DIR", help="a corpus, or a folder of them")
    add("--out", type=Path, required=True, metavar="DIR", help="becomes the best checkpoint")
    add("--init", metavar="MODEL", help="start from this checkpoint's weights")
    add("--seed", type=int, metavar="N", help="the seed, over the config's")
    running.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from textseg_core.checkpoints import Checkpoint
    from textseg_core.training import peers
    from textseg_core.training.loop import Trainer

    running.set_up(args)
    config, command = _configure(args)
    with peers.join(args.device) as processes:
        with processes.leader_first():
            trainer = Trainer(
                resolve_name(_task_of(config)),
                config,
                args.data,
                args.out,
                device=args.device,
                start=Checkpoint.open(args.init, config.task) if args.init else None,
                command=command,
                peers=processes,
            )
        finished = running.train(trainer, args.pause_after)
    if processes.leads:
        print(_summary(trainer) if finished else running.PAUSED)
    return 0


def _configure(args: argparse.Namespace) -> tuple[RunConfig, str]:
    """The config with the flags over it, and the command for the card, which has no local path."""
    config = read_config(args.config)
    if (config.task, config.architecture) not in TASKS:
        raise InputError(
            f"Unknown task {config.task!r} with architecture {config.architecture!r}. Choose "
            + ", ".join(f"{task} with {architecture}" for task, architecture in TASKS)
        )
    command = f"python train.py {args.config} --data DATA --out OUT"
    if args.init:
        command += f" --init {Path(args.init).name}"
    for option in ("minutes", "seed"):
        if (value := getattr(args, option)) is not None:
            schedule = parse(asdict(config.training) | {option: value}, Schedule, f"--{option}")
            config = replace(config, training=schedule)
            command += f" --{option} {value:.10g}"
    return config, command


def _task_of(config: RunConfig) -> str:
    """A rater is trained by itself, on a writer that is finished."""
    if config.architecture == "adapted" and config.model.get("rated"):
        return "textseg_core.writing.adapted.rater_task:RaterTask"
    return TASKS[config.task, config.architecture]


def _summary(trainer: "Trainer") -> str:
    from textseg_core.training.loop import describe

    lines = []
    if rows := trainer.before_and_after():
        before, after = rows
        lines = [f"Before: {describe(before)}", f"After:  {describe(after)}"]
        if after is before:
            monitor = trainer.task.monitor
            lines.append(f"No epoch had a lower {monitor}, so the starting weights are kept.")
    return "\n".join([*lines, f"Done. The best checkpoint is {trainer.out}."])
