"""`textseg write`."""

import json
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click
from msgspec import inspect
from tqdm import tqdm

from textseg_core.cli.terminal import (
    PATH,
    format_option,
    has_styles,
    printable,
    report_warning,
    styled,
)
from textseg_core.documents.encodings import decode_text
from textseg_core.errors import InputError
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.writing.corpus.story_files import read_titles
from textseg_core.writing.options import (
    MAX_DRAFT,
    OPTIONS,
    Capabilities,
    Option,
    WriteOptions,
    split_draft,
)
from textseg_core.writing.results import Draft, Event, Story, word_changes
from textseg_core.writing.writer import Writer


def _words(value: str) -> list[str]:
    return value.replace(",", " ").split()


def _numbered_sentence(value: str) -> tuple[int, str]:
    number, equals, sentence = value.partition("=")
    if not (equals and number.strip().isdecimal()):
        raise click.BadParameter("Give a number and a sentence, as in '1=Tilda ran home.'")
    return int(number), sentence.strip()


def _parameter(option: Option) -> click.Parameter:
    """The flag for one of the writer's options. Lists and files need a spelling of their own."""

    def flag(*names: str, more_help: str = "", **spelling: Any) -> click.Option:
        help = f"{option.description} {more_help}".strip()
        return click.Option(
            names or [f"--{option.name}"], default=option.default, help=help, **spelling
        )

    match option.name, option.type:
        case "title", _:
            return click.Argument(["title"], required=False)
        case "storyline" | "search", _:
            return flag(
                type=_words, metavar="WORDS", more_help="Separate them by commas or spaces."
            )
        case "draft", _:
            more_help = "FILE has one a line, or running text; - is standard input."
            return flag(metavar="FILE", more_help=more_help)
        case "locked", _:
            return click.Option(
                ["--lock", "locked"],
                type=_numbered_sentence,
                multiple=True,
                metavar="N=SENTENCE",
                help="Keep SENTENCE as sentence N, counted from 1, in every draft. Repeatable.",
            )
        case name, inspect.BoolType():
            return flag(f"--{name}/--no-{name}")
        case _, inspect.LiteralType(values=choices):
            return flag(type=click.Choice(choices))
        case _, inspect.IntType():
            return flag(type=int, metavar="N")
        case _, inspect.FloatType():
            return flag(type=float, metavar="X")
        case _:
            return flag()


@click.command("write", params=[*map(_parameter, OPTIONS)])
@click.option(
    "--titles",
    type=PATH,
    metavar="FILE",
    help="A title a line. The stories are printed as JSON Lines, each with the next seed.",
)
@click.option("--model", default="story", metavar="M", help="A name or a checkpoint folder.")
@format_option
def command(titles: Path | None, model: str, format: str, **arguments: Any) -> None:
    """Plan, draft and edit a story from its title."""
    if (titles is None) == (arguments["title"] is None):
        raise click.UsageError("Give either a TITLE or --titles.")
    checkpoint = Checkpoint.open(model, "writing")
    capabilities = Capabilities(checkpoint)
    length = capabilities.sentences
    arguments["locked"] = _locked_by_index(arguments["locked"], length)
    if own_draft := arguments["draft"] is not None:
        arguments["draft"] = _read_draft(arguments["draft"], length)
    if titles:
        requests = _for_each_title(titles, arguments, capabilities)
        writer = Writer(checkpoint)
        for request in tqdm(requests, unit="story", disable=None):
            _print_json(writer.write(**request))
        return
    capabilities.check(WriteOptions(**arguments))  # before any download
    writer = Writer(checkpoint)
    if format == "json":
        _print_json(story := writer.write(**arguments))
    else:
        story = _show(writer.stream(**arguments), length, own_draft=own_draft)
    for warning in story.warnings:
        report_warning(warning)


def _for_each_title(
    path: Path, arguments: dict[str, Any], capabilities: Capabilities
) -> list[dict[str, Any]]:
    """The arguments for each story, all checked first so that a bad line cannot end a long run."""
    # The options are checked alone first, so that no line is blamed for them.
    capabilities.check(WriteOptions(**dict[str, Any](arguments, title="Any")))
    requests: list[dict[str, Any]] = []
    for seed, title in enumerate(read_titles(path), start=arguments["seed"]):
        requests.append(arguments | {"title": title.text, "seed": seed})
        try:
            capabilities.check(WriteOptions(**requests[-1]))
        except InputError as error:
            raise InputError(f"{title.place}: {error}") from None
    return requests


def _locked_by_index(locks: Iterable[tuple[int, str]], length: int) -> dict[int, str]:
    locked = {}
    for number, sentence in locks:
        if not 1 <= number <= length:
            raise InputError(f"Cannot lock sentence {number}. They count from 1 to {length}.")
        if number - 1 in locked:
            raise InputError(f"Sentence {number} is locked twice. Keep one.")
        locked[number - 1] = sentence
    return locked


def _read_draft(source: str, length: int) -> list[str]:
    most = 4 * MAX_DRAFT  # a character takes up to four bytes
    with nullcontext(sys.stdin.buffer) if source == "-" else Path(source).open("rb") as file:
        content = file.read(most + 1)
    if len(content) > most:
        raise InputError(f"The draft is too long. Shorten it to {length} sentences.")
    return split_draft(decode_text(content, None), length)


def _print_json(story: Story) -> None:
    print(json.dumps(story.to_dict(), ensure_ascii=False), flush=True)


def _show(events: Iterable[Event], length: int, *, own_draft: bool) -> Story:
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
    print(styled(heading, fg="cyan", bold=True), body, sep="\n", end="\n\n", flush=True)


def _report(before: Draft, after: Draft) -> str:
    marked = "".join(map(_marked, before.sentences, after.sentences)).strip()
    outcome = marked if after.changed else "Found nothing better."
    return "\n".join([outcome, *(f"- {edit}" for edit in after.edits)])


def _marked(before: str, after: str) -> str:
    """On a terminal, the changes in colour and type; elsewhere, the new sentence alone."""
    if not has_styles(sys.stdout):
        return " " + printable(after)
    styles: dict[str, dict[str, Any]] = {
        "removed": {"fg": "red", "strikethrough": True},
        "added": {"fg": "green", "underline": True},
    }
    return "".join(
        styled(text, **styles[kind]) if kind in styles else text
        for kind, text in word_changes(printable(before), printable(after))
    )
