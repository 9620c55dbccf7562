"""`textseg segment`."""

import sys
from pathlib import Path
from typing import Any, NamedTuple

import click
from tqdm import tqdm

from textseg_core.cli.segment_output import FolderOutput, ScreenOutput
from textseg_core.cli.terminal import PATH, encoding_option, report_error, report_warning
from textseg_core.documents.reading import SUFFIXES, is_document, read_document
from textseg_core.errors import InputError
from textseg_core.files import walk
from textseg_core.segmentation.exports import FORMATS, export_warnings
from textseg_core.segmentation.kinds import KINDS, Kind
from textseg_core.segmentation.options import CutOptions
from textseg_core.segmentation.segmenter import Segmenter


class Input(NamedTuple):
    """A document to read, and the path under --out that its result is named after."""

    source: str
    relative: Path


@click.command("segment")
@click.argument("names", nargs=-1, required=True, metavar="FILE...")
@click.option("--model", default="fast", metavar="M", help="A name or a checkpoint folder.")
@click.option("--kind", type=click.Choice(KINDS), help="The kind of text, if you know better.")
@click.option("--format", type=click.Choice(FORMATS), default="text", help="The result's format.")
@click.option("--out", type=PATH, metavar="DIR", help="Write a file here for each document.")
@encoding_option
@click.option("--threshold", type=float, metavar="P", help="Cut at a probability of P or more.")
@click.option("--n-segments", type=int, metavar="N", help="Cut into exactly this many.")
@click.option("--min-chars", type=int, metavar="N", help="The least size of a segment.")
@click.option("--max-chars", type=int, metavar="N", help="The greatest size of a segment.")
@click.option("--min-seconds", type=float, metavar="S", help="The least length of a chapter.")
@click.option("--max-seconds", type=float, metavar="S", help="The greatest length of a chapter.")
@click.option(
    "--headings/--no-headings",
    default=True,
    help="Start a segment at each heading, or ignore headings and compare the cuts with them.",
)
def command(
    names: tuple[str, ...],
    model: str,
    kind: Kind | None,
    format: str,
    out: Path | None,
    encoding: str | None,
    **options: Any,
) -> int:
    """Split documents into topics.

    FILE is a document, a folder of them, or - for standard input.
    """
    CutOptions(**options)  # a bad option is one error, not one for each file
    folder = FolderOutput(out, format) if out else None
    unlisted: list[str] = []
    found = (each for name in names for each in _expand(name, folder, encoding, unlisted))
    inputs = [*dict.fromkeys(found)]
    for message in unlisted:
        report_error(message)
    if not inputs:
        return 1
    several = len(names) > 1 or inputs[0].source != names[0]
    if several and not out and FORMATS[format].timed:
        raise InputError(f"The {format} format holds one document. For several, give --out.")
    segmenter = Segmenter.load(model)

    output, failed = folder or ScreenOutput(format, several), 0
    for source, relative in tqdm(
        inputs, unit="file", disable=None if several else True, leave=False
    ):
        try:
            content = sys.stdin.buffer if source == "-" else source
            document = read_document(content, encoding, name=source)
            result = segmenter.segment(document, kind=kind, **options)
            if not result.segments:
                raise InputError("The file is empty: there is no text to segment.")
            with tqdm.external_write_mode():
                output.write(result, relative)
                for warning in (*result.warnings, *export_warnings(result, format)):
                    report_warning(f"{source}: {warning}")
        except InputError as error:
            failed += 1
            with tqdm.external_write_mode():
                report_error(f"{source}: {error}")
    output.finish()
    if failed and several:
        report_error(f"{failed} of {len(inputs)} files could not be segmented.")
    return 1 if failed or unlisted else 0


def _expand(
    name: str, output: FolderOutput | None, encoding: str | None, errors: list[str]
) -> list[Input]:
    """The documents that an argument stands for. What cannot be listed is added to `errors`."""
    folder = Path(name)
    if name == "-" or not folder.is_dir():
        return [Input(name, Path("stdin" if name == "-" else folder.name))]
    files = walk(folder, lambda path, cause: errors.append(f"{path}: {cause}"))
    unread = [path for path in files if not (output and output.holds(path))]
    documents = [path for path in unread if is_document(path, encoding)]
    if len(unread) > len(documents):
        report_warning(f"{name}: {len(unread) - len(documents)} files of other types were skipped.")
    if not documents:
        errors.append(f"{name} holds no document to read ({', '.join(SUFFIXES)}).")
    return [Input(str(path), path.relative_to(folder)) for path in documents]
