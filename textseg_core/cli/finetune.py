"""Fit a segmenter to a folder of your documents, whose headings are the labels."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from textseg_core.cards import Scores
from textseg_core.checkpoints import Checkpoint
from textseg_core.cli import running
from textseg_core.cli.score_tables import as_text
from textseg_core.cli.terminal import report_warning
from textseg_core.errors import InputError
from textseg_core.training.config import RunConfig, Schedule


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="three documents or more; dozens are better")
    add("--out", type=Path, required=True, metavar="DIR", help="becomes the checkpoint")
    add("--init", default="fast", metavar="MODEL", help="the model to start from (default: fast)")
    add("--encoding", help="if it is not UTF-8, UTF-16 or Windows-1252")
    running.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from textseg_core.segmentation.task import SegmentationTask
    from textseg_core.training.loop import Trainer

    running.set_up(args)
    start = Checkpoint.open(args.init, "segmentation")
    if args.out.resolve().is_relative_to(args.folder.resolve()):
        raise InputError("--out is inside the folder, where it would be read as documents.")
    with TemporaryDirectory() as scratch:
        # The card credits a corpus by its folder's name.
        corpus = Path(scratch, args.folder.resolve().name)
        _prepare(args.folder, corpus, args.encoding)
        trainer = Trainer(
            SegmentationTask,
            _config(args.out.resolve().name, start.config.name, args.minutes),
            corpus,
            args.out,
            device=args.device,
            start=start,
            command=f"textseg finetune FOLDER --out OUT --init {start.folder.name}",
        )
        if not running.train(trainer, args.pause_after):
            print(running.PAUSED)
            return 0
        table = _compare(start, Checkpoint.open(args.out), corpus)
    print(f"On the held-out documents, where a lower pk is better:\n{as_text(table)}")
    if table["after"]["pk"] < table["before"]["pk"]:
        print(f"Use it with --model {args.out}, or offer it on the server with TEXTSEG_MODELS.")
    else:
        print(f"{args.out} is no better on these. Keep to {args.init}, or add more documents.")
    return 0


def _prepare(folder: Path, corpus: Path, encoding: str | None) -> None:
    from textseg_core.preparing.conversion import REPORT, prepare
    from textseg_core.segmentation.own_documents import DOCUMENTS

    # Among a user's documents, a folder named "dev" or "test" is a subject and not a split.
    counts = prepare(
        DOCUMENTS, folder, corpus, splits="new", encoding=encoding, skip_malformed=True
    ).written
    for notice in (corpus / REPORT).read_text(encoding="utf-8").splitlines():
        report_warning(notice)
    shares = "{train} to learn from, {dev} to choose by, {test} held out".format_map(counts)
    if not all(counts.values()):
        raise InputError(f"{folder} has too few documents with headings: {shares}. Add more.")
    print(f"Documents: {shares}.")


def _config(name: str, start: str, minutes: float | None) -> RunConfig:
    return RunConfig(
        name,
        "segmentation",
        description=f"The {start} model, fine-tuned on a folder of documents.",
        training=Schedule(minutes=minutes, batch_size=4, learning_rate=5e-4, weight_decay=0.05),
        objective={"heading_weight": 0},  # the model's classes are another corpus's heading words
    )


def _compare(before: Checkpoint, after: Checkpoint, corpus: Path) -> dict[str, Scores]:
    from textseg_core.segmentation.evaluation import evaluate

    table = {}
    for label, checkpoint in (("before", before), ("after", after)):
        scores, name = evaluate(checkpoint, corpus, "test", None), checkpoint.config.name
        # The user's next documents will have their paragraphs, if these do.
        table[label] = scores.get(f"{name}, with paragraphs", scores[name])
    return table | {"never cut": scores["never cut"]}
