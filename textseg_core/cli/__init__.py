"""The `textseg` command. Each subcommand is a module, which is imported only when it is used."""

import io
import sys
from collections.abc import Sequence

import click

from textseg_core.cli.terminal import COMMAND_SETTINGS, report_error
from textseg_core.errors import InputError

SUMMARIES = {
    "segment": "Split documents into topics.",
    "write": "Plan, draft and edit a story from its title.",
    "fetch": "Download what the models need, so that they work offline.",
    "finetune": "Fit a segmenter to your documents' headings or chapters.",
    "prepare": "Turn a corpus or your files into train, dev and test.",
    "stats": "Describe a writing corpus's words and lengths.",
    "train": "Train a model from a config.",
    "evaluate": "Score a model or saved stories, beside the baselines.",
}


class _Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*SUMMARIES]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        # click would import every subcommand to list it, which takes several times as long.
        with formatter.section("Commands"):
            formatter.write_dl([*SUMMARIES.items()])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        match cmd_name:
            case "segment":
                from textseg_core.cli.segment import command
            case "write":
                from textseg_core.cli.write import command
            case "fetch":
                from textseg_core.cli.fetch import command
            case "finetune":
                from textseg_core.cli.finetune import command
            case "prepare":
                from textseg_core.cli.prepare import command
            case "stats":
                from textseg_core.cli.stats import command
            case "train":
                from textseg_core.cli.train import command
            case "evaluate":
                from textseg_core.cli.evaluate import command
            case _:
                return None
        return command


textseg = _Subcommands(
    help="Split documents into topics, and write stories from titles.",
    context_settings=COMMAND_SETTINGS,
)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The status is 1 for bad input, 2 for bad usage and 130 after Ctrl+C."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A document's own characters and line ends must come out as they went in.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    try:
        return textseg.main(argv, "textseg", standalone_mode=False) or 0
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (InputError, OSError) as error:
        report_error(str(error))
        return 1
    except click.Abort:
        return 130
