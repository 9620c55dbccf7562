"""Score a model, or a file of written stories, on a corpus, beside the baselines."""

import argparse
import json
from pathlib import Path
from pkgutil import resolve_name

from textseg_core.cards import Scores
from textseg_core.cli.score_tables import as_text, rounded
from textseg_core.cli.terminal import report_warning
from textseg_core.errors import CheckpointError, InputError

EVALUATORS = {
    "segmentation": "textseg_core.segmentation.evaluation:evaluate",
    "writing": "textseg_core.writing.evaluation:evaluate",
}
_RESULT_SUFFIXES = (".jsonl", ".json", ".txt", ".xz")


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
    _show(rounded(evaluate_file(path, args.data, args.split, args.limit)), args.format)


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
    table = rounded(evaluate(checkpoint, args.data, args.split, args.limit, **told))
    _show(table, args.format)
    if args.record:
        card, data = checkpoint.card(), args.data.resolve()
        name = f"{data.name} {args.split}" if data.is_dir() else f"{data.parent.name}/{data.name}"
        name += f", first {args.limit}" if args.limit else ""
        name += f", kind {args.kind}" if args.kind else ""
        save_card(checkpoint.folder, replace(card, scores=card.scores | {name: table}))


def _show(table: dict[str, Scores], form: str) -> None:
    print(json.dumps(table) if form == "json" else as_text(table))
    if any("meteor_no_wordnet" in row for row in table.values()):
        report_warning(
            "NLTK's WordNet data is not installed, so METEOR matched words and stems but no "
            "synonyms, and is lower than it would be with it."
        )
