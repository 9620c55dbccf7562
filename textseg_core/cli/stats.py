"""`textseg stats`."""

import json
import textwrap
from dataclasses import asdict
from pathlib import Path

import click

from textseg_core.cli.terminal import PATH, format_option
from textseg_core.corpus_io.splits import CorpusFiles
from textseg_core.errors import InputError
from textseg_core.files import new_folder
from textseg_core.writing.corpus.plots import draw_plots
from textseg_core.writing.corpus.records import read_stories
from textseg_core.writing.corpus.statistics import CorpusStats, describe


@click.command("stats")
@click.argument("path", type=PATH)
@click.option("--split", default="train", metavar="NAME", help="The corpus folder's split.")
@click.option("--top", default=50, metavar="N", help="How many of the commonest words to take.")
@click.option("--rare", default=2, metavar="N", help="A word is rare if it has at most N uses.")
@click.option("--plots", type=PATH, metavar="DIR", help="A new or empty folder for SVG plots.")
@format_option
def command(path: Path, split: str, top: int, rare: int, plots: Path | None, format: str) -> None:
    """Describe a writing corpus's words and lengths.

    PATH is a corpus folder, or one file.
    """
    if min(top, rare) < 1:
        raise InputError("--top and --rare must be at least 1.")
    stats = describe(read_stories([CorpusFiles(path)], split), top, rare)
    if plots:
        with new_folder(plots) as folder:
            for name, plot in draw_plots(stats).items():
                (folder / name).write_text(plot, encoding="utf-8")
    if format == "json":
        print(json.dumps(asdict(stats), ensure_ascii=False))
    else:
        _show(stats)


def _show(stats: CorpusStats) -> None:
    print(f"{stats.records:,} records, {stats.words:,} words, {stats.vocabulary:,} different")
    print(
        f"Rare words (a count of at most {stats.rare_at_most}): "
        f"{stats.rare_share_of_vocabulary:.1f}% of the vocabulary, "
        f"{stats.rare_share_of_words:.1f}% of the text"
    )
    lists = {"Commonest words": stats.commonest, "Without stop words": stats.commonest_content}
    for heading, counts in lists.items():
        listed = " ".join(f"{word}({count:,})" for word, count in counts.items())
        print(f"\n{heading}\n{textwrap.fill(listed, 100, break_on_hyphens=False)}")
    print("\nWords each       count    mean  median  shortest  longest")
    for name, n in stats.lengths.items():
        print(f"{name:12} {n.count:9,} {n.mean:7.1f} {n.median:7g} {n.shortest:9} {n.longest:8}")
    print("\nPercentage of the row's commonest words that are among the column's")
    print(" " * 12, *(f"{name.removeprefix('sentence '):>5}" for name in stats.overlap))
    for name, shares in stats.overlap.items():
        print(f"{name:12}", *(f"{share:5.0f}" for share in shares.values()))
