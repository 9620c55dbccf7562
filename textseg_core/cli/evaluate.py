"""Score a model, or a file of written stories, on a corpus, beside the baselines."""

import argparse
import json
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from textseg_core.cli.terminal import report_warning
from textseg_core.errors import CheckpointError, InputError

if TYPE_CHECKING:
    from textseg_core.cards import Scores

EVALUATORS = {
    "segmentation": "textseg_core.segmentation.evaluation:evaluate",
    "writing": "textseg_core.writing.evaluation:evaluate",
}
_RESULT_SUFFIXES = (".jsonl", ".json", ".txt", ".xz")
_WIDTH = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help="a name, a checkpoint folder, or a file of results")
    add("--data", type=Path, required=True, metavar="PATH", help="a corpus folder or one file")
    add("--split", default="test", help="of a corpus folder (default: test)")
    add("--limit", type=int, metavar="N", help="only the first N records")
    add("--kind", help="for a segmenter: article (default), lecture, meeting or dialogue")
    add("--format", choices=("text", "json"), default="text", help="(default: text)")
    add("--record", action="store_true", help="keep the scores in the model's card")


def run(args: argparse.Namespace) -> int:
    if args.limit is not None and args.limit < 1:
        raise InputError("--limit must be at least 1.")
    path = Path(args.model)
    if path.is_file() or (path.suffix.lower() in _RESULT_SUFFIXES and not path.is_dir()):
        _score_file(path, args)
    else:
        _score_model(args)
    return 0


def _score_file(path: Path, args: argparse.Namespace) -> None:
    from textseg_core.writing.evaluation import evaluate_file

    if args.record:
        raise InputError("--record needs a model: a file of results has no card.")
    _show(_rounded(evaluate_file(path, args.data, args.split, args.limit)), args.format)


def _score_model(args: argparse.Namespace) -> None:
    from msgspec.structs import replace

    from textseg_core.checkpoints import Checkpoint, save_card

    checkpoint = Checkpoint.open(args.model)
    if checkpoint.task not in EVALUATORS:
        raise CheckpointError(f"The checkpoint's task, {checkpoint.task!r}, is unknown.")
    evaluate = resolve_name(EVALUATORS[checkpoint.task])
    if args.kind and checkpoint.task != "segmentation":
        raise InputError("--kind is for a segmenter.")
    told = {"kind": args.kind} if args.kind else {}
    table = _rounded(evaluate(checkpoint, args.data, args.split, args.limit, **told))
    _show(table, args.format)
    if args.record:
        card, data = checkpoint.card(), args.data.resolve()
        name = f"{data.name} {args.split}" if data.is_dir() else f"{data.parent.name}/{data.name}"
        name += f", first {args.limit}" if args.limit else ""
        name += f", kind {args.kind}" if args.kind else ""
        save_card(checkpoint.folder, replace(card, scores=card.scores | {name: table}))


def _decimals(measure: str) -> int:
    return 6 if measure.startswith("sentence_bleu") else 2  # from 0 to 1, not a percentage


def _rounded(table: "dict[str, Scores]") -> "dict[str, Scores]":
    return {
        system: {measure: round(value, _decimals(measure)) for measure, value in row.items()}
        for system, row in table.items()
    }


def _show(table: "dict[str, Scores]", form: str) -> None:
    print(json.dumps(table) if form == "json" else _as_text(table))
    if any("meteor_no_wordnet" in row for row in table.values()):
        report_warning(
            "NLTK's WordNet data is not installed, so METEOR matched words and stems but no "
            "synonyms, and is lower than it would be with it."
        )


def _as_text(table: "dict[str, Scores]") -> str:
    """Columns that do not fit in one block go on in another below it."""
    margin = max(map(len, table))
    names = [name.ljust(margin) for name in ("", *table)]
    blocks = [names]
    for measure in dict.fromkeys(measure for row in table.values() for measure in row):
        cells = [measure]
        cells += [
            f"{row[measure]:.{_decimals(measure)}f}" if measure in row else "-"
            for row in table.values()
        ]
        width = 2 + max(map(len, cells))
        if blocks[-1] is not names and len(blocks[-1][0]) + width > _WIDTH:
            blocks.append(names)
        blocks[-1] = [row + cell.rjust(width) for row, cell in zip(blocks[-1], cells, strict=True)]
    return "\n\n".join(map("\n".join, blocks))
