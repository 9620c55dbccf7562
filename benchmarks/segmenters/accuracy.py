"""Pk and F1 on every English test set, each model being told only the kind of text."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.segmenters.plots import Line, plot
from benchmarks.tables import row
from textseg_core import Segmenter
from textseg_core.corpus_io.splits import CorpusFiles
from textseg_core.scores import half_interval
from textseg_core.segmentation import metrics
from textseg_core.segmentation.corpus.labelled import LabelledDocument, read_documents
from textseg_core.segmentation.evaluation import predict_cuts
from textseg_core.segmentation.kinds import Kind

MODELS = ("fast", "accurate", "paper")
# Each is a pattern for the corpus folders, which are pooled.
TEST_SETS: dict[str, Kind] = {
    "wiki50": "article",
    "wiki_en": "article",
    "wiki_en_short": "article",
    "choi": "article",
    "manifesto": "article",
    "avlectures": "lecture",
    "lectures_physics": "lecture",
    "lectures_physics_asr": "lecture",
    "qmsum_*": "meeting",
    "dialseg711": "dialogue",
    "superdialseg": "dialogue",
    "tiage": "dialogue",
}


def cell(documents: Sequence[LabelledDocument], cuts: Sequence[list[bool]]) -> str:
    """Pk / F1, each with half the width of its 95% bootstrap interval over documents."""
    tallies = np.array([*map(metrics.tally, (d.boundaries for d in documents), cuts)])
    scores = metrics.score_tallies(tallies)

    def figure(measure: str) -> str:
        spread = half_interval(tallies, lambda drawn: metrics.score_tallies(drawn)[measure])
        return f"{scores[measure]:.1f} ±{spread:.1f}"

    return f"{figure('pk')} / {figure('f1')}" if scores["f1"] else figure("pk")


def report_calibration(
    documents: Sequence[LabelledDocument], by_model: dict[str, list[list[float]]], path: Path
) -> None:
    gold, lines = [document.boundaries for document in documents], []
    for name, probabilities in by_model.items():
        error = metrics.calibration(gold, probabilities)["calibration_error"] / 100
        points = [(b.probability, b.frequency) for b in metrics.reliability(gold, probabilities)]
        lines.append(Line(f"{name}, error {error:.3f}", points))
        print(f"{name}: calibration error {error:.3f}")
    lines.append(Line("perfect", [(0.2, 0.2), (1, 1)]))
    path.write_text(plot("Share that are boundaries", "Probability given", lines), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds the corpora")
    parser.add_argument("--models", nargs="+", default=MODELS)
    parser.add_argument("--sets", nargs="+", default=TEST_SETS, choices=TEST_SETS)
    parser.add_argument("--plot", type=Path, help="an SVG file, for reliability on wiki_en")
    args = parser.parse_args()
    models = [Segmenter.load(name) for name in args.models]
    print(row("Test set", "Kind", "Never cut", *(f"`{model.name}`" for model in models)))
    print(row(*["---"] * (3 + len(models))))
    for pattern in args.sets:
        kind, folders = TEST_SETS[pattern], sorted(args.data.glob(pattern))
        if not folders:
            parser.error(f"{args.data} holds no {pattern}")
        documents = [
            each for folder in folders for each in read_documents(CorpusFiles(folder), "test")
        ]
        never = cell(documents, [[False] * len(each.boundaries) for each in documents])
        for paragraphs in (False, True)[: 1 + (pattern == "wiki_en")]:
            found = {
                model.name: predict_cuts(model, documents, kind, paragraphs) for model in models
            }
            cells = (cell(documents, each.cuts) for each in found.values())
            name = f"`{pattern}`{', with paragraphs' * paragraphs}"
            print(row(name, kind, never, *cells), flush=True)
            if args.plot and pattern == "wiki_en" and not paragraphs:
                report_calibration(
                    documents, {k: v.probabilities for k, v in found.items()}, args.plot
                )


if __name__ == "__main__":
    main()
