"""`textseg evaluate`."""

import json
from pathlib import Path

import click
from msgspec.structs import replace

from textseg_core.cli.terminal import PATH, format_option, report_warning
from textseg_core.corpus_io.splits import CorpusFiles
from textseg_core.errors import CheckpointError, InputError
from textseg_core.models.cards import Scores
from textseg_core.models.checkpoints import Checkpoint, save_card
from textseg_core.scores import as_text, rounded
from textseg_core.segmentation.kinds import KINDS, Kind

_RESULT_SUFFIXES = (".jsonl", ".json", ".txt", ".xz")


@click.command("evaluate")
@click.argument("model")
@click.option("--data", type=PATH, required=True, help="A corpus folder, or one file.")
@click.option("--split", default="test", metavar="NAME", help="The corpus folder's split.")
@click.option("--limit", type=int, metavar="N", help="Score only the first N records.")
@click.option("--kind", type=click.Choice(KINDS), help="For a segmenter: the kind of text.")
@format_option
@click.option("--record", is_flag=True, help="Keep the scores in the model's card.")
def command(
    model: str,
    data: Path,
    split: str,
    limit: int | None,
    kind: Kind | None,
    format: str,
    record: bool,
) -> None:
    """Score a model or saved stories, beside the baselines.

    MODEL is a name, a checkpoint folder, or a file of written stories.
    """
    if limit is not None and limit < 1:
        raise InputError("--limit must be at least 1.")
    path, corpus = Path(model), CorpusFiles(data)
    if path.is_file() or (path.suffix.lower() in _RESULT_SUFFIXES and not path.is_dir()):
        from textseg_core.writing.evaluation import evaluate_file

        if record:
            raise InputError("--record needs a model: a file of results has no card.")
        _show(rounded(evaluate_file(path, corpus, split, limit)), format)
        return
    checkpoint = Checkpoint.open(model)
    table = rounded(_score_model(checkpoint, corpus, split, limit, kind))
    _show(table, format)
    if record:
        card, data = checkpoint.card(), data.resolve()
        name = f"{data.name} {split}" if data.is_dir() else f"{data.parent.name}/{data.name}"
        name += f", first {limit}" if limit else ""
        name += f", kind {kind}" if kind else ""
        save_card(checkpoint.folder, replace(card, scores=card.scores | {name: table}))


def _score_model(
    checkpoint: Checkpoint, corpus: CorpusFiles, split: str, limit: int | None, kind: Kind | None
) -> dict[str, Scores]:
    match checkpoint.task:
        case "segmentation":
            from textseg_core.segmentation.evaluation import evaluate as score_segmenter

            return score_segmenter(checkpoint, corpus, split, limit, kind)
        case "writing":
            from textseg_core.writing.evaluation import evaluate as score_writer

            if kind:
                raise InputError("--kind is for a segmenter.")
            return score_writer(checkpoint, corpus, split, limit)
        case unknown:
            raise CheckpointError(f"The checkpoint's task, {unknown!r}, is unknown.")


def _show(table: dict[str, Scores], format: str) -> None:
    print(json.dumps(table) if format == "json" else as_text(table))
    if any("meteor_no_wordnet" in row for row in table.values()):
        report_warning(
            "NLTK's WordNet data is not installed, so METEOR matched words and stems but no "
            "synonyms, and is lower than it would be with it."
        )
