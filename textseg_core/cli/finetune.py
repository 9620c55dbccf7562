"""`textseg finetune`."""

from contextlib import closing
from pathlib import Path

import click
from msgspec.structs import replace

from textseg_core.cli.terminal import PATH, encoding_option, report_warning
from textseg_core.cli.train import PAUSED, RUN_OPTIONS, run_until_paused, set_threads
from textseg_core.corpus_io.prepare import collect
from textseg_core.corpus_io.store import SPLITS, RecordStore
from textseg_core.errors import InputError
from textseg_core.models.cards import Scores
from textseg_core.models.checkpoints import Checkpoint, save_card
from textseg_core.scores import as_text
from textseg_core.segmentation.corpus.own_documents import DOCUMENTS
from textseg_core.training.config import RunConfig, Schedule


@click.command("finetune", params=[*RUN_OPTIONS])
@click.argument("folder", type=PATH)
@click.option("--out", type=PATH, required=True, metavar="DIR", help="Becomes the checkpoint.")
@click.option("--init", default="fast", metavar="MODEL", help="The model to start from.")
@encoding_option
def command(
    folder: Path,
    out: Path,
    init: str,
    encoding: str | None,
    device: str,
    threads: int | None,
    minutes: float | None,
    pause_after: float | None,
) -> None:
    """Fit a segmenter to your documents' headings or chapters.

    FOLDER needs three documents with headings, and dozens are better. Captions count if they
    have a chapter list beside them, such as talk.chapters.txt for talk.srt.
    """
    from textseg_core.segmentation.task.objective import SegmentationTask
    from textseg_core.training.loop import Trainer
    from textseg_core.training.state import check_output_folder

    set_threads(threads)
    start = Checkpoint.open(init, "segmentation")
    if out.resolve().is_relative_to(folder.resolve()):
        raise InputError("--out is inside the folder, where it would be read as documents.")
    check_output_folder(out)
    with closing(RecordStore(folder.resolve().name)) as corpus:
        _read_documents(folder, corpus, encoding)
        trainer = Trainer(
            SegmentationTask,
            _config(out.resolve().name, start.config.name, minutes),
            [corpus],
            out,
            device=device,
            start=start,
            command=f"textseg finetune FOLDER --out OUT --init {start.folder.name}",
        )
        if not run_until_paused(trainer, pause_after):
            print(PAUSED)
            return
        result = Checkpoint.open(out)
        table = _compare(start, result, corpus)

    print(f"On the held-out documents, where a lower pk is better:\n{as_text(table)}")
    if trainer.kept_the_start:
        print(f"No epoch beat {init}, so the weights are unchanged. Only the threshold was chosen.")
        outcome = "with its weights unchanged and its threshold chosen"
    else:
        outcome = "fine-tuned"
    description = f"The {start.config.name} model, {outcome} on a folder of documents."
    save_card(out, replace(result.card(), description=description))
    if table["after"]["pk"] < table["before"]["pk"]:
        print(f"Use it with --model {out}, or offer it on the server with TEXTSEG_MODELS.")
    else:
        print(f"{out} is no better on these. Keep to {init}, or add more documents.")


def _read_documents(folder: Path, corpus: RecordStore, encoding: str | None) -> None:
    for notice in list(collect(corpus, DOCUMENTS, folder, "new", encoding)):
        report_warning(f"{notice.severity}: {notice}")
    train, dev, test = map(corpus.count, SPLITS)
    shares = f"{train} to learn from, {dev} to choose by, {test} held out"
    if not (train and dev and test):
        raise InputError(
            f"{folder} has too few documents with headings or chapters: {shares}. Add more."
        )
    print(f"Documents: {shares}.")


def _config(name: str, start: str, minutes: float | None) -> RunConfig:
    return RunConfig(
        name,
        "segmentation",
        description=f"An unfinished run that fits the {start} model to a folder of documents.",
        training=Schedule(minutes=minutes, batch_size=4, learning_rate=5e-4, weight_decay=0.05),
        objective={"heading_weight": 0},  # the model's classes are another corpus's heading words
    )


def _compare(before: Checkpoint, after: Checkpoint, corpus: RecordStore) -> dict[str, Scores]:
    from textseg_core.segmentation.evaluation import evaluate

    table = {}
    for label, checkpoint in (("before", before), ("after", after)):
        scores, name = evaluate(checkpoint, corpus, "test", None), checkpoint.config.name
        # The user's next documents will have their paragraphs, if these do.
        table[label] = scores.get(f"{name}, with paragraphs", scores[name])
    return table | {"never cut": scores["never cut"]}
