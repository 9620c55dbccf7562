"""Score a model on a corpus, beside the baselines."""

import argparse
import json
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from textseg_core.errors import CheckpointError, InputError

if TYPE_CHECKING:
    from textseg_core.cards import Scores

EVALUATORS = {
    "segmentation": "textseg_core.segmentation.evaluation:evaluate",
    "writing": "textseg_core.writing.evaluation:evaluate",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help="a name or a checkpoint folder")
    add("--data", type=Path, required=True, metavar="PATH", help="a corpus folder or one file")
    add("--split", default="test", help="of a corpus folder (default: test)")
    add("--limit", type=int, metavar="N", help="only the first N records")
    add("--format", choices=("text", "json"), default="text", help="(default: text)")
    add("--record", action="store_true", help="keep the scores in the model's card")


def run(args: argparse.Namespace) -> int:
    from msgspec.structs import replace

    from textseg_core.checkpoints import Checkpoint, save_card

    if args.limit is not None and args.limit < 1:
        raise InputError("--limit must be at least 1.")
    checkpoint = Checkpoint.open(args.model)
    if checkpoint.task not in EVALUATORS:
        raise CheckpointError(f"The checkpoint's task, {checkpoint.task!r}, is unknown.")
    scores = resolve_name(EVALUATORS[checkpoint.task])(
        checkpoint, args.data, args.split, args.limit
    )
    table = {system: {k: round(v, 2) for k, v in row.items()} for system, row in scores.items()}
    print(json.dumps(table) if args.format == "json" else _as_text(table))
    if args.record:
        card, data = checkpoint.card(), args.data.resolve()
        name = f"{data.name} {args.split}" if data.is_dir() else f"{data.parent.name}/{data.name}"
        name += f", first {args.limit}" if args.limit else ""
        save_card(checkpoint.folder, replace(card, scores=card.scores | {name: table}))
    return 0


def _as_text(table: "dict[str, Scores]") -> str:
    measures = list(dict.fromkeys(measure for row in table.values() for measure in row))
    rows = [["", *measures]]
    rows += [
        [system, *(f"{row[m]:.2f}" if m in row else "-" for m in measures)]
        for system, row in table.items()
    ]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows
    )
