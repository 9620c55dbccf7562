"""Train a segmenter with one part changed at a time, for equal minutes. Run it again to resume."""

import argparse
import shutil
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from benchmarks.segmenters.plots import Line, plot
from benchmarks.tables import row
from textseg_core.corpus_io.splits import CorpusFiles
from textseg_core.models.cards import Scores
from textseg_core.segmentation.task.objective import SegmentationTask
from textseg_core.segmentation.task.tables import WORD2VEC
from textseg_core.training.config import RunConfig, read_config
from textseg_core.training.loop import Trainer
from textseg_core.training.state import STATE

CHOICES = {
    "pooling": ("max", "min", "mean", "attention", "last"),
    "sentence_encoder": ("bag", "lstm", "gru", "rnn", "transformer"),
    "document_encoder": ("lstm", "gru", "rnn", "transformer"),
    "head": ("gap", "linear", "crf"),
    "cues": (True, False),
}
SEEDS = 3
DEV = 300  # articles; validation counts against the minutes
MEASURES = {"dev_loss": "Dev loss", "accuracy": "Dev accuracy", "pk": "Dev Pk"}


def variants(config: RunConfig) -> Iterator[tuple[str, RunConfig]]:
    for seed in range(SEEDS):
        yield f"seed {seed}", replace(config, training=replace(config.training, seed=seed))
    for key, values in CHOICES.items():
        for value in values:
            if value != config.model[key]:
                yield f"{key} {value}".lower(), replace(config, model=config.model | {key: value})


def train(config: RunConfig, corpus: Path, out: Path) -> list[Scores]:
    """The first run's word vectors serve all the others."""
    cache = (out / STATE).parent
    shared = next(out.parent.glob(f"*/{cache.name}/{WORD2VEC}"), None)
    if shared and not cache.exists():
        cache.mkdir(parents=True)
        shutil.copy(shared, cache)
    trainer = Trainer(SegmentationTask, config, [CorpusFiles(corpus)], out)
    trainer.run()
    return trainer.progress.curves


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("out", type=Path, help="a folder for the runs, the table and the plots")
    parser.add_argument("--config", type=Path, default=Path("configs/english.toml"))
    parser.add_argument("--minutes", type=float, default=2, help="for each variant")
    parser.add_argument("--documents", type=int, default=2_000, help="to train on")
    args = parser.parse_args()
    config = read_config(args.config)
    config = replace(
        config,
        objective=config.objective | {"max_documents": args.documents, "max_dev_documents": DEV},
        training=replace(config.training, minutes=args.minutes, epochs=100, patience=100),
    )
    runs = {
        name: train(variant, args.corpus, args.out / name.replace(" ", "-"))
        for name, variant in variants(config)
    }

    table = [row("Variant", "Epochs", "Dev loss", "Pk", "F1"), row("---", *["--:"] * 4)]
    for name, curves in runs.items():
        last = curves[-1]
        scores = f"{last['dev_loss']:.4f}", f"{last['pk']:.1f}", f"{last['f1']:.1f}"
        table.append(row(name, f"{last['epoch']:.1f}", *scores))
    (args.out / "table.md").write_text("\n".join(table) + "\n", encoding="utf-8")
    print(*table, sep="\n")
    for measure, title in MEASURES.items():
        lines = [Line(n, [(r["minutes"], r[measure]) for r in rows]) for n, rows in runs.items()]
        (args.out / f"{measure}.svg").write_text(plot(title, "Minutes", lines), encoding="utf-8")


if __name__ == "__main__":
    main()
