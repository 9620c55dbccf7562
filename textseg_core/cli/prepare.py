"""Turn a public corpus, or your own files, into train, dev and test."""

import argparse
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from textseg_core.cli.terminal import report_warning
from textseg_core.errors import InputError

if TYPE_CHECKING:
    from textseg_core.preparing.conversion import Summary

FORMATS = {
    "wiki727": ("segmentation.formats:WIKI727", "Wiki-727K or Wiki-50"),
    "choi": ("segmentation.formats:CHOI", "Choi's .ref files"),
    "wikisection": ("segmentation.formats:WIKISECTION", "WikiSection's JSON"),
    "qmsum": ("segmentation.formats:QMSUM", "QMSum's JSON"),
    "documents": ("segmentation.own_documents:DOCUMENTS", "your documents with headings"),
    "rocstories": ("writing.named_columns:ROCSTORIES", "the ROCStories CSV"),
    "eot": ("writing.formats:EOT", "title <EOT> storyline <EOL> story"),
    "tsv": ("writing.formats:TSV", "title_line.tsv with line_story.tsv"),
    "acl": ("writing.formats:ACL", "title and abstract lines"),
    "texts": ("writing.named_columns:TEXTS", "your CSV or JSON Lines of titles and texts"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    formats = "; ".join(f"{name}: {about}" for name, (_, about) in FORMATS.items())
    add("format", type=str.lower, choices=FORMATS, metavar="FORMAT", help=formats)
    add("source", type=Path, metavar="SOURCE", help="a file or a folder")
    add("--out", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    add(
        "--subset",
        type=int,
        nargs=3,
        metavar=("TRAIN", "DEV", "TEST"),
        help="a fixed sample of so many records, such as 8000 1000 1000",
    )
    add(
        "--splits",
        choices=("own", "new", "test"),
        default="own",
        help="keep the source's own splits, draw new ones, or make it all test (default: own)",
    )
    add("--encoding", help="if it is not UTF-8, UTF-16 or Windows-1252")
    add("--skip-malformed", action="store_true", help="list bad records in the report and go on")


def run(args: argparse.Namespace) -> int:
    from textseg_core.preparing.conversion import REPORT, prepare
    from textseg_core.preparing.pool import SPLITS

    if args.subset and (min(args.subset) < 0 or not any(args.subset)):
        raise InputError("--subset takes three counts, none negative and not all zero.")
    subset = dict(zip(SPLITS, args.subset or (), strict=False))
    summary = prepare(
        resolve_name(f"textseg_core.{FORMATS[args.format][0]}"),
        args.source,
        args.out,
        splits=args.splits,
        subset=subset,
        encoding=args.encoding,
        skip_malformed=args.skip_malformed,
    )
    _show(summary)
    for notice in summary.examples:
        report_warning(f"{notice.kind}: {notice}")
    if summary.notices:
        counts = ", ".join(f"{kind}: {count:,}" for kind, count in summary.notices.items())
        report_warning(f"{counts}. All are listed in {args.out / REPORT}.")
    for split, wanted in subset.items():
        if summary.available[split] < wanted:
            report_warning(f"{split} has only {summary.available[split]:,} of {wanted:,} records.")
    if args.splits != "test" and not (summary.available["train"] and summary.available["dev"]):
        own = summary.own_splits - {"train"}
        advice = "--splits new ignores the source's own." if own else "Add more records."
        report_warning(f"Training needs both train and dev. {advice}")
    return 0


def _show(summary: "Summary") -> None:
    for split, count in summary.written.items():
        of = f" of {summary.available[split]:,}" if count < summary.available[split] else ""
        own = " (the source's own split)" if split in summary.own_splits else ""
        print(f"{split:5} {count:9,}{of}{own}")
