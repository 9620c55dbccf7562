"""The default cuts on text as users bring it: running text, with no headings and no options.

Prose keeps its paragraphs. Speech has none, since an editor starts one at each chapter. Each cut is
moved to the nearest of the corpus's sentence starts.
"""

import argparse
import html
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, islice, pairwise, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.tables import row
from benchmarks.texts import running_text
from textseg_core import Segmenter, read_document
from textseg_core.corpus_io.splits import CorpusFiles
from textseg_core.segmentation import metrics
from textseg_core.segmentation.corpus.labelled import LabelledDocument, label
from textseg_core.segmentation.records import LEAD_LEVEL, Record, Section

ROWS = {
    "English speech": ("pod_lex", "pod_axrp", "video_3b1b"),
    "Other speech": ("pod_kiosk_de", "video_3b1b"),
    "English prose": ("blog_18f", "legal_terms", "papers_acl", "papers_bio"),
    "Other prose": (
        *("wiki_de", "wiki_fr", "wiki_ru", "wiki_ja"),
        *("multi_osguide", "multi_lecture_notes"),
    ),
}
_RESAMPLES = 1_000
_SECONDS_A_CHARACTER = 0.06  # after the last known time


class TimedSection(Section, frozen=True):
    times: list[float | None] = []  # noqa: RUF012
    paragraph_times: list[float | None] = []  # noqa: RUF012


class TimedRecord(Record, frozen=True, kw_only=True):
    sections: list[TimedSection]  # type: ignore[assignment]


class Case(NamedTuple):
    labelled: LabelledDocument
    times: list[float | None]  # of each sentence, where the corpus has one


class Outcome(NamedTuple):
    cuts: list[bool]
    probabilities: list[float] | None = None
    kind: str = ""


def read_cases(folder: Path, split: str, name: str, limit: int | None) -> list[Case]:
    """A corpus's test split, or its dev split if it has none. The videos are in two rows."""
    corpus = CorpusFiles(folder)
    records = corpus.read(split if corpus.has(split) else "dev", TimedRecord)
    cases = (Case(label(record), _times(record)) for record in records)
    if folder.name == "video_3b1b":
        cases = (c for c in cases if (c.labelled.language == "en") == name.startswith("English"))
    return [*islice((case for case in cases if len(case.labelled.sentences) > 1), limit)]


def _times(record: TimedRecord) -> list[float | None]:
    times: list[float | None] = []
    for section in record.sections:
        known = dict(enumerate(section.times)) or dict(
            zip(section.paragraph_starts, section.paragraph_times, strict=False)
        )
        if section.level != LEAD_LEVEL:
            times += map(known.get, range(len(section.sentences)))
    return times


def as_text(case: Case, paragraphs: bool) -> str:
    return running_text(case.labelled, paragraphs)


def as_captions(case: Case) -> bytes:
    """WebVTT, a cue a sentence. Unknown times are spread over the characters between known ones."""
    sentences, speakers = case.labelled.sentences, case.labelled.speakers
    places = [0, *accumulate(map(len, sentences))]
    known = {places[i]: time for i, time in enumerate(case.times) if time is not None} or {0: 0.0}
    last = max(known)
    known[places[-1]] = known[last] + _SECONDS_A_CHARACTER * (places[-1] - last)
    times = np.maximum.accumulate(np.interp(places, [*known], [*known.values()]))
    stamps = [f"{int(t // 3600):02}:{int(t % 3600 // 60):02}:{t % 60:06.3f}" for t in times]
    voices = [f"<v {name}>" if name else "" for name in speakers] or [""] * len(sentences)
    cues = (
        f"{start} --> {end}\n{voice}{html.escape(' '.join(sentence.split()))}\n"
        for (start, end), voice, sentence in zip(pairwise(stamps), voices, sentences, strict=True)
    )
    return "\n".join(["WEBVTT\n", *cues]).encode()


def segment(segmenter: Segmenter, write: Callable[[Case], str | bytes], case: Case) -> Outcome:
    """Places are counted in the characters that were spoken, less white space."""
    source = write(case)
    is_captions = isinstance(source, bytes)
    result = segmenter.segment(read_document(source) if isinstance(source, bytes) else source)

    def ends(texts: Sequence[str]) -> NDArray[np.int64]:
        return np.cumsum([len("".join(text.split())) for text in texts])[:-1]

    spoken = result.analysis.document.spoken
    texts = [
        spoken(s.start, s.end) if is_captions else result.text[s.start : s.end]
        for s in result.sentences
    ]
    gaps = ends(case.labelled.sentences)
    nearest = np.searchsorted((gaps[:-1] + gaps[1:]) / 2, ends(texts))
    cuts, probabilities = np.zeros(len(gaps), bool), np.zeros(len(gaps))
    np.maximum.at(cuts, nearest, [a.segment != b.segment for a, b in pairwise(result.sentences)])
    np.maximum.at(probabilities, nearest, [s.probability for s in result.sentences[:-1]])
    return Outcome(cuts.tolist(), probabilities.tolist(), result.kind)


def never_cut(case: Case) -> Outcome:
    return Outcome([False] * len(case.labelled.boundaries))


def equal_segments(case: Case) -> Outcome:
    """As many as the author made."""
    gold = case.labelled.boundaries
    edges = set(np.linspace(0, len(gold) + 1, sum(gold) + 2).round().astype(int).tolist())
    return Outcome([gap + 1 in edges for gap in range(len(gold))])


def figures(corpora: Sequence[Sequence[Case]], found: Sequence[Sequence[Outcome]]) -> list[str]:
    """Means over the corpora, with half a 95% bootstrap interval over each one's documents."""
    measures, draw = ("near_f1", "right_count", "pk"), np.random.default_rng(0).integers
    tallies = [
        np.array([metrics.tally(c.labelled.boundaries, o.cuts) for c, o in zip(*pair, strict=True)])
        for pair in zip(corpora, found, strict=True)
    ]

    def mean(tables: Sequence[NDArray[np.int64]]) -> NDArray[np.float64]:
        scores = map(metrics.score_tallies, tables)
        return np.mean([[each[measure] for measure in measures] for each in scores], axis=0)

    drawn = [mean([t[draw(len(t), size=len(t))] for t in tallies]) for _ in range(_RESAMPLES)]
    low, high = np.percentile(drawn, [2.5, 97.5], axis=0)
    return [f"{m:.1f} ±{s:.1f}" for m, s in zip(mean(tallies), (high - low) / 2, strict=True)]


def report(
    name: str, system: str, corpora: dict[str, list[Case]], run: Callable[[Case], Outcome]
) -> None:
    found = [[*map(run, cases)] for cases in corpora.values()]
    pairs = [*zip(corpora.values(), found, strict=True)]
    each = [figures([cases], [outcomes])[0].split()[0] for cases, outcomes in pairs]
    given = [
        (case.labelled.boundaries, outcome.probabilities)
        for pair in pairs
        for case, outcome in zip(*pair, strict=True)
        if outcome.probabilities
    ]
    error = metrics.calibration(*zip(*given, strict=True)) if given else {}
    kinds = Counter(outcome.kind for outcomes in found for outcome in outcomes if outcome.kind)
    cells = (
        *figures([*corpora.values()], found),
        f"{error['calibration_error'] / 100:.3f}" if error else "",
        ", ".join(each),
        ", ".join(f"{count} {kind}" for kind, count in kinds.most_common()),
    )
    print(row(name, system, *cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds the corpora")
    parser.add_argument("--models", nargs="+", default=["fast", "accurate"])
    parser.add_argument("--rows", nargs="+", default=ROWS, choices=ROWS)
    parser.add_argument("--split", default="test", choices=("dev", "test"))
    parser.add_argument("--limit", type=int, help="documents from each corpus")
    args = parser.parse_args()
    models = [Segmenter.load(name) for name in args.models]
    heads = ("Near F1", "Right count", "Pk", "Calibration error", "Near F1 by corpus", "Read as")
    print(row("Text", "System", *heads), row(*["---"] * (2 + len(heads))), sep="\n")
    for name in args.rows:
        corpora = {c: read_cases(args.data / c, args.split, name, args.limit) for c in ROWS[name]}
        is_speech = name.endswith("speech")
        forms: dict[str, Callable[[Case], str | bytes]] = {
            "": partial(as_text, paragraphs=not is_speech)
        }
        if is_speech:
            forms[", with speakers and times"] = as_captions
        for model, (form, write) in product(models, forms.items()):
            report(name, f"`{model.name}`{form}", corpora, partial(segment, model, write))
        report(name, "Equal segments", corpora, equal_segments)
        report(name, "Never cut", corpora, never_cut)


if __name__ == "__main__":
    main()
