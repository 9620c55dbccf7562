"""The `textseg` command. Its modules import torch only when they run, so that --help is quick."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from textseg_core.cli import evaluate, fetch, finetune, prepare, segment, stats, train, write
from textseg_core.cli.terminal import report_error
from textseg_core.errors import InputError

COMMANDS = {
    "segment": segment,
    "write": write,
    "fetch": fetch,
    "finetune": finetune,
    "prepare": prepare,
    "stats": stats,
    "train": train,
    "evaluate": evaluate,
}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="textseg", description="Split documents into topics, and write stories from titles."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, module in COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A document's own characters and line ends must come out as they went in.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    try:
        return int(args.run(args))
    except BrokenPipeError:  # as under `| head`; Python would complain again when it flushes
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (InputError, OSError) as error:
        report_error(str(error))
        return 1
    except KeyboardInterrupt:
        return 130
