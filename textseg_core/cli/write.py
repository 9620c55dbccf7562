"""Plan, draft and edit a story from its title."""

import argparse
import json
import sys
from itertools import pairwise
from typing import TYPE_CHECKING

from termcolor import colored

from textseg_core.cli.terminal import printable, report_warning

if TYPE_CHECKING:
    from textseg_core import Story


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("title", metavar="TITLE")
    add("--model", default="story-rnn", metavar="M", help="a name or a folder (default: story-rnn)")
    add("--passes", type=int, default=2, metavar="N", help="editing passes (default: 2)")
    add("--seed", type=int, default=0, metavar="N", help="another seed gives another story")
    add("--creativity", type=float, metavar="T", help="the sampling temperature, from 0 to 2")
    add(
        "--storyline",
        metavar="WORDS",
        help="your own keywords, such as 'kite wind tree ladder home'",
    )
    add("--format", choices=("text", "json"), default="text", help="(default: text)")


def run(args: argparse.Namespace) -> int:
    from textseg_core import Writer

    storyline = None if args.storyline is None else args.storyline.replace(",", " ").split()
    story = Writer.load(args.model).write(
        args.title, args.passes, args.seed, args.creativity, storyline=storyline
    )
    if args.format == "json":
        print(json.dumps(story.to_dict(), ensure_ascii=False))
    else:
        _show(story)
    for warning in story.warnings:
        report_warning(warning)
    return 0


def _show(story: "Story") -> None:
    def section(heading: str, body: str) -> None:
        print(colored(heading, "cyan", attrs=["bold"]), body, sep="\n", end="\n\n")

    section("Storyline", " → ".join(story.storyline))
    section("First draft", " ".join(story.drafts[0].sentences))
    for number, (before, after) in enumerate(pairwise(story.drafts), start=1):
        marked = "".join(map(_marked, before.sentences, after.sentences)).strip()
        section(f"Pass {number}", marked if after.changed else "No change.")
    section(printable(story.title), story.final)


def _marked(before: str, after: str) -> str:
    """On a terminal, the changes in colour and type; elsewhere, the new sentence alone."""
    from textseg_core.writing.results import word_changes

    if not sys.stdout.isatty():
        return " " + after
    styles = {"removed": ("red", ["strike"]), "added": ("green", ["underline"])}
    return "".join(
        colored(text, styles[kind][0], attrs=styles[kind][1]) if kind in styles else text
        for kind, text in word_changes(before, after)
    )
