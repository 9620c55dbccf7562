"""Download what the models need, so that they work offline."""

import argparse

from textseg_core import hub
from textseg_core.checkpoints import Checkpoint, shipped_names


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "models", nargs="*", metavar="MODEL", help="a name or a folder (default: every shipped one)"
    )


def run(args: argparse.Namespace) -> int:
    for checkpoint in [Checkpoint.open(model) for model in args.models or shipped_names()]:
        name, base = checkpoint.config.name, checkpoint.base
        if base:
            print(f"{name}: {base.name} is in {hub.fetch(base)}")
        else:
            print(f"{name}: needs no download")
    return 0
