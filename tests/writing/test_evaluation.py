import json
import shutil
from random import Random

import pytest
from rouge_score.rouge_scorer import RougeScorer

from textseg_core.cli import main
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.writing import metrics
from textseg_core.writing.options import MAX_TITLE
from textseg_core.writing.results import Story

KITE, RAIN = ["Al didn't have a kite.", "He made one."], ["It rained all day.", "Bo got wet."]


@pytest.fixture
def evaluate(tmp_path):
    data = tmp_path / "test.jsonl"
    records = [{"title": "Kite", "sentences": KITE}, {"title": "Rain", "sentences": RAIN}]
    data.write_text("\n".join(map(json.dumps, records)))

    def run(name, lines):
        (tmp_path / name).write_text("\n".join(lines))
        return main(["evaluate", str(tmp_path / name), "--data", str(data), "--format", "json"])

    return run


def saved(title, *drafts):
    story = Story("toy", title, 0, ("kite", "wet"))
    for number, draft in enumerate(drafts):
        story = story.with_draft(number, draft)
    return json.dumps(story.to_dict())


@pytest.mark.parametrize(
    "text", ["", "He didn't have one, Al!", "A kite, a kite: he made 2 well-made kites.", *RAIN]
)
def test_rouge_l_agrees_with_the_rouge_score_package(text):
    expected = RougeScorer(["rougeL"]).score(" ".join(KITE), text)["rougeL"].fmeasure
    assert metrics.rouge_l([[text]], [KITE]) == pytest.approx(100 * expected)


@pytest.mark.parametrize("seed", range(20))
def test_rouge_l_agrees_on_long_texts_of_few_words(seed):
    random = Random(seed)
    one, other = (" ".join(random.choices("abcde", k=random.randint(1, 150))) for _ in range(2))
    expected = RougeScorer(["rougeL"]).score(one, other)["rougeL"].fmeasure
    assert metrics.rouge_l([[other]], [[one]]) == pytest.approx(100 * expected)


def test_only_smoothing_credits_a_story_with_no_shared_four_words():
    near = [["Al made a kite."]]
    assert metrics.mean_sentence_bleu(near, [KITE]) == pytest.approx(0)
    assert 0.01 < metrics.mean_sentence_bleu(near, [KITE], smoothed=True) < 1


def test_the_margin_of_a_gain_is_near_two_standard_errors():
    before, after = [RAIN] * 400, [KITE, RAIN] * 200
    gain, margin = metrics.rouge_l_gain(before, after, [KITE] * 400)
    assert (gain, margin) == (50, pytest.approx(1.96 * 50 / 20, rel=0.1))


def test_meteor_matches_stems():
    assert metrics.meteor([["kites flying"]], [["kite fly"]]) > 0
    assert metrics.meteor([["kites"]], [["rain"]]) == 0


def test_saved_stories_are_scored_pass_by_pass(evaluate, capsys):
    assert evaluate("run.jsonl", [saved("Kite", RAIN, KITE), saved("rain", KITE, RAIN)]) == 0
    out, err = capsys.readouterr()
    first, last = (json.loads(out)[f"run, draft {number}"] for number in (1, 2))
    assert (first["rouge_l"], last["rouge_l"], last["sentence_bleu"]) == (0, 100, 1)
    assert (last["rouge_l_gain"], last["gain_margin"], last["storyline_use"]) == (100, 0, 50)
    assert "rouge_l_gain" not in first
    assert ("meteor" in last) == ("WordNet" not in err) == metrics.has_wordnet()


def test_tokenised_text_scores_as_its_original(evaluate, capsys):
    assert evaluate("run.txt", ["al did n't have a kite . he made one .", "", " ".join(RAIN)]) == 0
    row = json.loads(capsys.readouterr().out)["run"]
    assert (row["bleu"], row["rouge_l"]) == (100, 100)


@pytest.mark.parametrize(
    ("name", "lines", "message"),
    [
        ("a.txt", ["One."], "has 1 stories"),
        ("a.jsonl", [saved("Rain", RAIN), saved("Kite", KITE)], "line 1: Its title"),
        ("a.jsonl", [saved("Kite", KITE), saved("Rain", RAIN, RAIN)], "line 2: It has 2 drafts"),
        ("a.jsonl", ['{"title": "Kite"}'], "needs `drafts` or `final`"),
    ],
)
def test_results_that_do_not_pair_with_the_references(evaluate, capsys, name, lines, message):
    assert evaluate(name, lines) == 1
    assert message in capsys.readouterr().err


def test_a_model_is_scored_on_every_measure(writer_folder, stories, capsys):
    options = ["--data", str(stories), "--limit", "2", "--format", "json"]
    capsys.readouterr()
    assert main(["evaluate", str(writer_folder), *options]) == 0
    *passes, people, _ = json.loads(capsys.readouterr().out).values()
    assert len(passes) == 3
    assert all({"sentence_bleu", "rouge_l", "storyline_use", *people} < set(row) for row in passes)


def test_a_title_past_the_writers_limit_is_cut(writer_folder, tmp_path):
    title, data, results = "A kite. " * 40, tmp_path / "test.jsonl", tmp_path / "run.jsonl"
    data.write_text(json.dumps({"title": title, "sentences": KITE}))
    results.write_text(saved(title[:MAX_TITLE], KITE))
    for scored in (writer_folder, results):
        assert main(["evaluate", str(scored), "--data", str(data)]) == 0


def test_story_measures():
    story = ["One two three four", "One two three five"]
    assert metrics.intra_story_repetition([story]) == 50
    assert metrics.inter_story_repetition([story[:1], story[:1]]) == 50
    assert metrics.storyline_use([story], [["five", "six"]]) == 50
    assert metrics.title_use([story, story], ["The Four", "The Six"]) == 50
    assert metrics.bleu([story], [story]) == 100


def test_evaluate_can_record_a_writers_scores(writer_folder, stories, tmp_path, capsys):
    copy = shutil.copytree(writer_folder, tmp_path / "copy")
    assert main(["evaluate", str(copy), "--data", str(stories), "--limit", "4", "--record"]) == 0
    assert "people" in capsys.readouterr().out
    assert (
        Checkpoint.open(copy).card().scores["stories test, first 4"]["people"]["title_use"] == 100
    )
