"""Split documents into topics."""

import argparse
import sys
from pathlib import Path
from typing import Any

from textseg_core.cli.terminal import report_error, report_warning
from textseg_core.errors import InputError

FORMATS = ("text", "markdown", "json", "jsonl", "csv", "chapters", "vtt", "training")
_ONE_DOCUMENT_A_FILE = ("chapters", "vtt")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="+",
        metavar="FILE",
        help="a document, a folder of them, or - for standard input",
    )
    add(
        "--model", default="fast", metavar="M", help="a name or a checkpoint folder (default: fast)"
    )
    add("--kind", default="article", help="article (default), lecture, meeting or dialogue")
    add("--format", choices=FORMATS, default="text", help="(default: text)")
    add("--out", type=Path, metavar="DIR", help="write a file for each document, not to the screen")
    add("--encoding", help="for text that is not UTF-8, UTF-16 or Windows-1252")
    add("--threshold", type=float, metavar="P", help="cut where the probability is at least this")
    add("--n-segments", type=int, metavar="N", help="cut into exactly this many")
    add("--min-chars", type=int, metavar="N", help="the least size of a segment")
    add("--max-chars", type=int, metavar="N", help="the greatest size of a segment")
    add("--no-headings", action="store_true", help="ignore headings; compare the cuts with them")


def run(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from textseg_core import Segmenter, read_document
    from textseg_core.cli.segment_output import FolderOutput, ScreenOutput
    from textseg_core.documents.reading import SUFFIXES
    from textseg_core.segmentation.kinds import check_kind
    from textseg_core.segmentation.options import CutOptions

    options: dict[str, Any] = {"headings": not args.no_headings}
    options |= {
        name: getattr(args, name) for name in ("threshold", "n_segments", "min_chars", "max_chars")
    }
    CutOptions(**options)  # a bad option is one error, not one for each file
    check_kind(args.kind)
    found = {name: _expand(name, args.out) for name in args.files}
    empty = [name for name, documents in found.items() if not documents]
    for name in empty:
        report_error(f"{name} holds no document to read ({', '.join(SUFFIXES)}).")
    sources = list(dict.fromkeys(source for documents in found.values() for source in documents))
    if not sources:
        return 1
    several = len(args.files) > 1 or sources[0][0] != args.files[0]
    if several and not args.out and args.format in _ONE_DOCUMENT_A_FILE:
        raise InputError(f"The {args.format} format holds one document. For several, give --out.")
    segmenter = Segmenter.load(args.model)

    output = FolderOutput(args.out, args.format) if args.out else ScreenOutput(args.format, several)
    failed = 0
    for source, relative in tqdm(
        sources, unit="file", disable=None if several else True, leave=False
    ):
        try:
            content = sys.stdin.buffer if source == "-" else source
            result = segmenter.segment(
                read_document(content, args.encoding, name=source), kind=args.kind, **options
            )
            if not result.segments:
                raise InputError("The file is empty: there is no text to segment.")
            with tqdm.external_write_mode():
                output.write(result, relative)
                for warning in result.warnings:
                    report_warning(f"{source}: {warning}")
        except InputError as error:
            failed += 1
            with tqdm.external_write_mode():
                report_error(f"{source}: {error}")
    output.finish()
    if failed and several:
        report_error(f"{failed} of {len(sources)} files could not be segmented.")
    return 1 if failed or empty else 0


def _expand(name: str, out: Path | None) -> list[tuple[str, Path]]:
    """Each document to read, with the name that its output takes."""
    from textseg_core.documents.reading import SUFFIXES

    folder = Path(name)
    if name == "-" or not folder.is_dir():
        return [(name, Path("stdin" if name == "-" else folder.name))]
    files = [path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file()]
    files = [path for path in files if not any(part.startswith(".") for part in path.parts)]
    if out:
        files = _without_results(files, folder.resolve(), out.resolve())
    documents = [path for path in files if path.suffix.lower() in SUFFIXES]
    if len(files) > len(documents):
        report_warning(f"{name}: {len(files) - len(documents)} files of other types were skipped.")
    return [(str(folder / path), path) for path in documents]


def _without_results(files: list[Path], folder: Path, out: Path) -> list[Path]:
    """What an earlier run wrote is not read back."""
    from textseg_core.segmentation import exports

    if folder in out.parents:
        return [path for path in files if out not in (folder / path).parents]
    suffixes = [format.suffix for format in exports.FORMATS.values()]
    results = {out / f"{path}{suffix}" for path in files for suffix in suffixes}
    return [path for path in files if folder / path not in results]
