"""Plan, draft and edit a story from its title."""

import argparse
import json
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from termcolor import colored

from textseg_core.cli.terminal import printable, report_warning
from textseg_core.errors import InputError

if TYPE_CHECKING:
    from textseg_core.checkpoints import Checkpoint
    from textseg_core.writing.abilities import Abilities
    from textseg_core.writing.results import Draft, Event, Story


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    titles = parser.add_mutually_exclusive_group(required=True)
    titles.add_argument("title", nargs="?", metavar="TITLE")
    titles.add_argument(
        "--titles",
        type=Path,
        metavar="FILE",
        help="a title a line; the stories are printed as JSON Lines, each with the next seed",
    )
    add("--model", default="story", metavar="M", help="a name or a folder (default: story)")
    add("--passes", type=int, default=2, metavar="N", help="editing passes (default: 2)")
    add("--seed", type=int, default=0, metavar="N", help="another seed gives another story")
    add("--creativity", type=float, metavar="T", help="the sampling temperature, from 0 to 2")
    add(
        "--schema",
        choices=("static", "dynamic"),
        default="static",
        help="plan the whole storyline first, or a word before each sentence (default: static)",
    )
    add(
        "--search",
        type=_words,
        default="sample",
        metavar="S",
        help="recurrent only: sample (default), beam or greedy; or one a draft, as in sample,beam",
    )
    add(
        "--storyline",
        type=_words,
        metavar="WORDS",
        help="your own keywords, such as 'kite wind tree ladder home'",
    )
    add(
        "--draft",
        metavar="FILE",
        help="your own draft to edit, a sentence a line or as running text; - is standard input",
    )
    add(
        "--lock",
        type=_lock,
        action="append",
        default=[],
        metavar="N=SENTENCE",
        help="keep SENTENCE as sentence N, counted from 1, in every draft; may be repeated",
    )
    add(
        "--no-classroom",
        dest="classroom",
        action="store_false",
        help="allow words that are unfit for a class",
    )
    add("--format", choices=("text", "json"), default="text", help="(default: text)")


def run(args: argparse.Namespace) -> int:
    from textseg_core import Writer
    from textseg_core.checkpoints import Checkpoint
    from textseg_core.writing.abilities import Abilities

    checkpoint = Checkpoint.open(args.model, "writing")
    abilities = Abilities(checkpoint)
    length = abilities.sentences
    arguments = _arguments(args, length)
    if args.titles:
        _write_many(checkpoint, _briefs(args.titles, arguments, abilities))
        return 0
    abilities.check(**arguments)
    writer = Writer(checkpoint)
    if args.format == "json":
        story = writer.write(**arguments)
        print(json.dumps(story.to_dict(), ensure_ascii=False))
    else:
        story = _show(writer.stream(**arguments), length, own_draft=args.draft is not None)
    for warning in story.warnings:
        report_warning(warning)
    return 0


def _briefs(path: Path, arguments: dict[str, Any], abilities: "Abilities") -> list[dict[str, Any]]:
    """All are checked first, so that a bad line cannot end a long run part-way."""
    from textseg_core.writing.title_files import read_titles

    abilities.check(**arguments | {"title": "Any"})  # so that no line is blamed for an option
    briefs = []
    for seed, title in enumerate(read_titles(path), start=arguments["seed"]):
        briefs.append(arguments | {"title": title.text, "seed": seed})
        try:
            abilities.check(**briefs[-1])
        except InputError as error:
            raise InputError(f"{title.place}: {error}") from None
    return briefs


def _write_many(checkpoint: "Checkpoint", briefs: list[dict[str, Any]]) -> None:
    from tqdm import tqdm

    from textseg_core import Writer

    writer = Writer(checkpoint)
    for brief in tqdm(briefs, unit="story", disable=None):
        print(json.dumps(writer.write(**brief).to_dict(), ensure_ascii=False), flush=True)


def _words(value: str) -> list[str]:
    return value.replace(",", " ").split()


def _lock(value: str) -> tuple[int, str]:
    number, equals, sentence = value.partition("=")
    if not (equals and number.strip().isdecimal()):
        raise argparse.ArgumentTypeError("give a number and a sentence, as in '1=Tilda ran home.'")
    return int(number), sentence.strip()


def _arguments(args: argparse.Namespace, length: int) -> dict[str, Any]:
    locked = {}
    for number, sentence in args.lock:
        if not 1 <= number <= length:
            raise InputError(f"Cannot lock sentence {number}. They count from 1 to {length}.")
        if number - 1 in locked:
            raise InputError(f"Sentence {number} is locked twice. Keep one.")
        locked[number - 1] = sentence
    plain = ("title", "passes", "seed", "creativity", "schema", "storyline", "classroom", "search")
    return {name: getattr(args, name) for name in plain} | {
        "draft": None if args.draft is None else _read_draft(args.draft, length),
        "locked": locked,
    }


def _read_draft(source: str, length: int) -> list[str]:
    from textseg_core.documents.decoding import decode
    from textseg_core.writing.typed import MAX_DRAFT, split_draft

    most = 4 * MAX_DRAFT  # a character takes up to four bytes
    with nullcontext(sys.stdin.buffer) if source == "-" else Path(source).open("rb") as file:
        content = file.read(most + 1)
    if len(content) > most:
        raise InputError(f"The draft is too long. Shorten it to {length} sentences.")
    return split_draft(decode(content, None), length)


def _show(events: Iterable["Event"], length: int, *, own_draft: bool) -> "Story":
    """Print each step once it is done, and return the finished story."""
    for event in events:
        story = event.story
        if event.kind == "storyline" and len(story.storyline) == length:
            _section("Storyline", printable(" → ".join(story.storyline)))
        elif event.kind == "draft" and len(story.drafts) == 1:
            _section("Your draft" if own_draft else "First draft", printable(story.final))
        elif event.kind == "draft":
            _section(f"Pass {len(story.drafts) - 1}", _report(*story.drafts[-2:]))
    _section(printable(story.title), printable(story.final))
    return story


def _section(heading: str, body: str) -> None:
    print(colored(heading, "cyan", attrs=["bold"]), body, sep="\n", end="\n\n", flush=True)


def _report(before: "Draft", after: "Draft") -> str:
    marked = "".join(map(_marked, before.sentences, after.sentences)).strip()
    outcome = marked if after.changed else "Found nothing better."
    return "\n".join([outcome, *(f"- {edit}" for edit in after.edits)])


def _marked(before: str, after: str) -> str:
    """On a terminal, the changes in colour and type; elsewhere, the new sentence alone."""
    from textseg_core.writing.results import word_changes

    if not sys.stdout.isatty():
        return " " + printable(after)
    styles = {"removed": ("red", ["strike"]), "added": ("green", ["underline"])}
    return "".join(
        colored(text, styles[kind][0], attrs=styles[kind][1]) if kind in styles else text
        for kind, text in word_changes(printable(before), printable(after))
    )
