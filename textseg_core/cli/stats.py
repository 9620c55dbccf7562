"""Describe a writing corpus: its words, its lengths, and how its sentence positions differ."""

import argparse
import json
import textwrap
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from textseg_core.errors import InputError

if TYPE_CHECKING:
    from textseg_core.writing.corpus_stats import CorpusStats


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", type=Path, metavar="PATH", help="a corpus folder or one file")
    add("--split", default="train", help="of a corpus folder (default: train)")
    add("--top", type=int, default=50, metavar="N", help="commonest words to take (default: 50)")
    add("--rare", type=int, default=2, metavar="N", help="a rare word's most uses (default: 2)")
    add("--plots", type=Path, metavar="DIR", help="a new or empty folder for SVG plots")
    add("--format", choices=("text", "json"), default="text", help="(default: text)")


def run(args: argparse.Namespace) -> int:
    from textseg_core.folders import new_folder
    from textseg_core.writing.corpus import read_stories
    from textseg_core.writing.corpus_plots import plots
    from textseg_core.writing.corpus_stats import describe

    for option in ("top", "rare"):
        if getattr(args, option) < 1:
            raise InputError(f"--{option} must be at least 1.")
    stats = describe(read_stories([args.data], args.split), args.top, args.rare)
    if args.plots:
        with new_folder(args.plots) as folder:
            for name, plot in plots(stats).items():
                (folder / name).write_text(plot, encoding="utf-8")
    if args.format == "json":
        print(json.dumps(asdict(stats), ensure_ascii=False))
    else:
        _show(stats)
    return 0


def _show(stats: "CorpusStats") -> None:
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
