"""The `textseg` command. Its modules import torch only when they run, so that --help is quick."""

import argparse
import sys
from collections.abc import Sequence

from termcolor import colored

from textseg_core.cli import train
from textseg_core.errors import InputError

COMMANDS = {"train": train}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="textseg")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, module in COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    try:
        return int(args.run(args))
    except (InputError, OSError) as error:
        print(colored("error:", "red"), error, file=sys.stderr)
        return 1
