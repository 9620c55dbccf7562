from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from flask import Blueprint, render_template

from textseg_core.models.cards import Run, Scores
from webapp.catalogue import catalogue

blueprint = Blueprint("models", __name__)

MEASURES = {
    "train_loss": "Training loss",
    "dev_loss": "Dev loss",
    "pk": "Pk",
    "windowdiff": "WindowDiff",
    "f1": "F1",
    "calibration_error": "Calibration error",
    "planner_perplexity": "Planner perplexity",
    "writer_perplexity": "Writer perplexity",
    "editor_perplexity": "Editor perplexity",
    "critic_loss": "Critic loss",
    "picked": "Rating of the sentences that it picks",
    "bleu": "BLEU",
    "sentence_bleu": "Sentence BLEU",
    "sentence_bleu_smoothed": "Sentence BLEU, smoothed",
    "rouge_l": "ROUGE-L",
    "rouge_l_gain": "ROUGE-L gain",
    "gain_margin": "Its 95% margin",
    "meteor": "METEOR",
    "meteor_no_wordnet": "METEOR, no WordNet",
    "storyline_use": "Storyline used",
    "title_use": "Title used",
    "intra_repetition": "Repeats within",
    "inter_repetition": "Repeats across",
    "tokens": "Tokens",
}


class Curve(NamedTuple):
    """One measure through training."""

    name: str
    values: list[float]
    points: list[tuple[float, float]]  # in a box 100 wide and 40 high


@blueprint.get("/models")
def page() -> str:
    return render_template("models.html", models=catalogue(), stages=_stages, measures=MEASURES)


def _stages(runs: Sequence[Run]) -> list[tuple[list[Run], list[Curve]]]:
    """A run with other measures than the one before trained something else, and is drawn apart."""
    groups = groupby(runs, lambda run: {key for row in run.curves for key in row})
    stages = [[*group] for _, group in groups]
    return [(stage, _curves(stage)) for stage in stages]


def _curves(runs: Sequence[Run]) -> list[Curve]:
    """Each run's epochs go on from those of the run before."""
    rows: list[Scores] = []
    for run in runs:
        before = rows[-1]["epoch"] if rows else 0
        rows += [
            row | {"epoch": before + row["epoch"]} for row in run.curves if row["epoch"] or not rows
        ]
    curves = []
    for key, name in MEASURES.items():
        if rows and all(key in row for row in rows):
            values = [row[key] for row in rows]
            top, spread = max(values), max(values) - min(values) or 1
            points = [
                (
                    round(100 * row["epoch"] / rows[-1]["epoch"], 1),
                    round(40 * (top - row[key]) / spread, 1),
                )
                for row in rows
            ]
            curves.append(Curve(name, values, points))
    return curves
