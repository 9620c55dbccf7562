"""Train the recurrent writer with one change at a time, for equal minutes. Run again to resume."""

import argparse
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from benchmarks.tables import row
from textseg_core import Writer
from textseg_core.corpus_io.splits import CorpusFiles
from textseg_core.training.config import read_config
from textseg_core.training.loop import Trainer
from textseg_core.writing import metrics
from textseg_core.writing.corpus.records import StoryRecord, read_stories
from textseg_core.writing.recurrent.task.objective import RecurrentTask

# Each changes these keys of [model] and of [objective].
VARIANTS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "static": ({}, {}),
    "dynamic": ({"planning": "dynamic"}, {}),
    "no plan": ({"planning": "none"}, {}),
    "self-attention": ({"self_attention": True}, {}),
    "GRU editors": ({"editors": ["gru", "gru"]}, {}),
    "Transformer editors": ({"editors": ["transformer", "transformer"]}, {}),
    "teacher-forced drafts": ({}, {"drafts": "teacher_forced"}),
    "self-critical reward": ({}, {"reward_weight": 1.0}),
}
# At its full width, the network learns too little in a few minutes to tell the variants apart.
HALF_WIDTH = {"embedding_size": 128, "encoder_size": 64, "decoder_size": 256, "planner_size": 128}
COLUMNS = ("Epochs", "Perplexity", "BLEU", "ROUGE-L", "Gain", "Storyline used", "Repeats across")


def scores(writer: Writer, records: list[StoryRecord], **how: Any) -> list[str]:
    stories = [writer.write(r.title, seed=seed, **how) for seed, r in enumerate(records)]
    first, last = ([story.drafts[number].sentences for story in stories] for number in (0, -1))
    references, storylines = [r.sentences for r in records], [s.storyline for s in stories]
    gain, margin = metrics.rouge_l_gain(first, last, references)
    return [
        f"{metrics.bleu(last, references):.2f}",
        f"{metrics.rouge_l(last, references):.1f}",
        f"{gain:+.2f} ±{margin:.2f}",
        f"{metrics.storyline_use(last, storylines):.0f}" if any(storylines) else "",
        f"{metrics.inter_story_repetition(last):.1f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("out", type=Path, help="a folder for the runs and the table")
    parser.add_argument("--config", type=Path, default=Path("configs/story-rnn.toml"))
    parser.add_argument("--minutes", type=float, default=10, help="for each variant")
    parser.add_argument("--titles", type=int, default=200, help="of the dev split")
    args = parser.parse_args()
    base, dev = (
        read_config(args.config),
        read_stories([CorpusFiles(args.corpus)], "dev")[: args.titles],
    )
    schedule = replace(base.training, minutes=args.minutes, batch_size=32, learning_rate=4e-3)
    base = replace(base, model=base.model | HALF_WIDTH, training=schedule)

    table = [row("Variant", *COLUMNS), row("---", *["--:"] * len(COLUMNS))]
    for name, (model, objective) in VARIANTS.items():
        config = replace(base, model=base.model | model, objective=base.objective | objective)
        out = args.out / name.replace(" ", "-")
        trainer = Trainer(RecurrentTask, config, [CorpusFiles(args.corpus)], out)
        trainer.run()
        last, writer = trainer.progress.curves[-1], Writer.load(out)
        learnt = f"{last['epoch']:.2f}", f"{last['writer_perplexity']:.1f}"
        schema = "dynamic" if name == "dynamic" else "static"
        table.append(row(name, *learnt, *scores(writer, dev, schema=schema)))
        for search in ("beam", "greedy") if name == "static" else ():
            table.append(row(f"{name}, {search}", *learnt, *scores(writer, dev, search=search)))
    (args.out / "table.md").write_text("\n".join(table) + "\n", encoding="utf-8")
    print(*table, sep="\n")


if __name__ == "__main__":
    main()
