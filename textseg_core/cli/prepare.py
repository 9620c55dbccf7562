"""`textseg prepare`."""

from pathlib import Path
from typing import get_args

import click

from textseg_core.cli.terminal import PATH, encoding_option, report_warning
from textseg_core.corpus_io.prepare import REPORT, Splits, Summary, prepare
from textseg_core.corpus_io.store import SPLITS
from textseg_core.errors import InputError
from textseg_core.segmentation.corpus.formats import CHOI, QMSUM, WIKI727, WIKISECTION
from textseg_core.segmentation.corpus.own_documents import DOCUMENTS
from textseg_core.writing.corpus.formats import ACL, EOT, TSV
from textseg_core.writing.corpus.named_columns import ROCSTORIES, TEXTS

FORMATS = {
    form.name: form
    for form in (WIKI727, CHOI, WIKISECTION, QMSUM, DOCUMENTS, ROCSTORIES, EOT, TSV, ACL, TEXTS)
}
# click does not wrap a paragraph that starts with a backspace.
_FORMAT_LIST = "\n".join(["\b", *(f"{f.name:12} {f.description}" for f in FORMATS.values())])


@click.command("prepare", epilog=f"FORMAT is one of:\n\n{_FORMAT_LIST}")
@click.argument("format", type=click.Choice(FORMATS, case_sensitive=False), metavar="FORMAT")
@click.argument("source", type=PATH)
@click.option("--out", type=PATH, required=True, metavar="DIR", help="A new or empty folder.")
@click.option(
    "--subset",
    type=int,
    nargs=3,
    metavar="TRAIN DEV TEST",
    help="Take a fixed sample of so many records, such as 8000 1000 1000.",
)
@click.option(
    "--splits",
    type=click.Choice(get_args(Splits)),
    default="own",
    help="Keep the source's own splits, draw new ones, or make it all test.",
)
@encoding_option
@click.option("--skip-malformed", is_flag=True, help="List bad records in the report and go on.")
def command(
    format: str,
    source: Path,
    out: Path,
    subset: tuple[int, int, int] | None,
    splits: Splits,
    encoding: str | None,
    skip_malformed: bool,
) -> None:
    """Turn a corpus or your files into train, dev and test.

    SOURCE is a file or a folder.
    """
    if subset and (min(subset) < 0 or not any(subset)):
        raise InputError("--subset takes three counts, none negative and not all zero.")
    sizes = dict(zip(SPLITS, subset or (), strict=False))
    summary = prepare(
        FORMATS[format],
        source,
        out,
        splits=splits,
        subset=sizes,
        encoding=encoding,
        skip_malformed=skip_malformed,
    )
    _show(summary, out)
    for split, wanted in sizes.items():
        if summary.available[split] < wanted:
            report_warning(f"{split} has only {summary.available[split]:,} of {wanted:,} records.")
    if splits != "test" and not (summary.available["train"] and summary.available["dev"]):
        own = summary.own_splits - {"train"}
        advice = "--splits new ignores the source's own." if own else "Add more records."
        report_warning(f"Training needs both train and dev. {advice}")


def _show(summary: Summary, out: Path) -> None:
    for split, count in summary.written.items():
        of = f" of {summary.available[split]:,}" if count < summary.available[split] else ""
        own = " (the source's own split)" if split in summary.own_splits else ""
        print(f"{split:5} {count:9,}{of}{own}")
    for notice in summary.examples:
        report_warning(f"{notice.severity}: {notice}")
    if summary.notices:
        counts = ", ".join(f"{name}: {count:,}" for name, count in summary.notices.items())
        report_warning(f"{counts}. All are listed in {out / REPORT}.")
