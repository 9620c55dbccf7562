import json

import pytest

from tests.support.commands import stopped_in
from textseg_core.cli import main
from textseg_core.corpus_io.splits import CorpusFiles
from textseg_core.segmentation.corpus.labelled import label
from textseg_core.segmentation.records import Record
from textseg_core.writing.corpus.records import read_stories

STORY = ["Zoë had a kite.", "Wind came, hard.", "It hit a tree.", "Dad climbed.", "She smiled."]
TOKENS = "</s> al had a kite . </s> it hit a tree ."
ROC = "storyid,storytitle,sentence1,sentence2,sentence3,sentence4,sentence5\n"
ROW = 'a,Kite,Zoë had a kite.,"Wind came, hard.",It hit a tree.,Dad climbed.,She smiled.\n'


@pytest.fixture
def prepare(tmp_path):
    def run(form, files, *options, out="out"):
        for name, content in files.items():
            path = tmp_path / "source" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        if main(
            ["prepare", form, str(tmp_path / "source"), "--out", str(tmp_path / out), *options]
        ):
            return None
        return {
            path.stem: [json.loads(line) for line in path.read_bytes().splitlines()]
            for path in (tmp_path / out).glob("*.jsonl")
        }

    return run


def numbered(numbers):
    return "title,text\n" + "".join(f"T{n},Ann saw {n} cats.\n" for n in numbers)


def titles(corpus):
    return {split: {record["title"] for record in records} for split, records in corpus.items()}


ARTICLE = {
    "abstract": "Lead.",
    "text": "A 🙂. B b.\nC c.\nD d.\n",
    "annotations": [
        {"begin": 0, "length": 11, "sectionHeading": "One"},
        {"begin": 11, "length": 5, "sectionHeading": "Two | Part"},
        {"begin": 16, "length": 5, "sectionHeading": "Two | More"},
    ],
}
MEETING = {
    "topic_list": [
        {"topic": "One", "relevant_text_span": [["1", "4"]]},
        {"topic": "Two", "relevant_text_span": [["3", "4"]]},
    ],
    "meeting_transcripts": [
        {"content": text} for text in ("A 🙂 .", "{vocalsound} .", "B {gap} b .", "C c .", "D d .")
    ],
}


@pytest.mark.parametrize(
    ("form", "name", "content"),
    [
        (
            "wiki727",
            "12",
            "========,1,preface.\nLead.\n========,2,One.\nA 🙂.\nB b.\n***LIST***.\n"
            "========,2,Two.\nC c.\n========,3,More.\nD d.\n",
        ),
        ("choi", "0.REF", "==========\r\nA 🙂. \r\nB b.\r\n==========\r\nC c.\r\nD d.\r\n"),
        ("wikisection", "a.json", json.dumps([ARTICLE], indent=1)),
        ("qmsum", "a.json", json.dumps(MEETING)),
        ("documents", "a.md", "# T\n## One\nA 🙂. B b.\n## Two\nC c.\n### More\nD d.\n"),
        ("documents", "a.html", "<h2>One</h2><p>A 🙂. B b.</p><h2>Two</h2><p>C c.<p>D d."),
        (
            "documents",
            "a.html",
            "<h1>T</h1><h2>One</h2><p>A 🙂. B b.<h2>Two</h2><p>C c.<h3>More</h3><p>D d.",
        ),
    ],
)
def test_each_segmentation_form_gives_the_same_labels(prepare, tmp_path, form, name, content):
    assert prepare(form, {name: content})
    (document,) = map(label, CorpusFiles(tmp_path / "out").read("train", Record))
    assert document.sentences == ["A 🙂.", "B b.", "C c.", "D d."]
    assert document.boundaries == [False, True, False]


@pytest.mark.parametrize(
    ("form", "content"),
    [
        ("rocstories", ROC + ROW),
        ("rocstories", ROC + ROW.replace("ë", "e\N{COMBINING DIAERESIS}")),
        ("rocstories", (ROC + ROW).replace("\n", "\r").encode("cp1252")),
        ("rocstories", (ROC.upper() + ",,,\n\n" + ROW).encode("utf-16")),
        ("rocstories", "My stories\n" + ROC.replace(",", ";") + ";".join(["a", "Kite", *STORY])),
        ("texts", f"Story Title\tText\nKite\t{' '.join(STORY)}"),
        ("texts", json.dumps({"Title": "Kite", "text": " ".join(STORY)})),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(prepare, tmp_path, form, content):
    (record,) = prepare(form, {"a.csv": content})["train"]
    assert record["storyline"][2:] == ["tree", "climbed", "smiled"]
    (story,) = read_stories([CorpusFiles(tmp_path / "out")], "train")
    assert (story.title, story.sentences, story.cased) == ("Kite", STORY, True)


@pytest.mark.parametrize(
    ("form", "files"),
    [
        ("eot", {"a.txt": f"kite <EOT> al\t#\ttree <EOL> {TOKENS}"}),
        ("tsv", {"title_line.tsv": "kite\tal tree", "line_story.tsv": f"al tree\t{TOKENS}"}),
        ("acl", {"a.txt": "kite\nal had a kite . it hit a tree .\n\n"}),
    ],
)
def test_tokenised_forms(prepare, form, files):
    (record,) = prepare(form, files)["train"]
    assert (record["title"], record["cased"]) == ("kite", False)
    assert record["sentences"] == ["al had a kite .", "it hit a tree ."]


@pytest.mark.parametrize(
    ("form", "files", "message"),
    [
        ("rocstories", {"a.csv": ROC + ROW + ROW.replace('"', "")}, "line 3: 8 cells"),
        ("rocstories", {"a.csv": ROC + ROW.replace("Dad climbed.", "")}, "line 2: sentence4"),
        ("texts", {"a.csv": 'title,text\nA,"B b.\nC,D d.\n'}, "line 2: Not CSV"),
        ("texts", {"a.csv": "name,words\nA,B"}, "No header row"),
        ("texts", {"a.jsonl": '{"title": "A", "text": "B"}\n\n{"title"'}, "line 3: Not JSON"),
        ("eot", {"a.txt": "\nkite <EOT> al"}, "line 2: Expected"),
        ("tsv", {"title_line.tsv": "a\tb"}, "needs line_story.tsv"),
        ("tsv", {"title_line.tsv": "a\tb", "line_story.tsv": "c\td"}, "line 1: title_line.tsv"),
        ("acl", {"a.txt": "a\nb\n\nc\n"}, "line 4: Expected two lines"),
        ("wiki727", {"1": "========,2,A.\nB.\n========,x,C."}, "line 3: Expected"),
        ("wikisection", {"a.json": '[\n{"text": "A"}]'}, "line 2: Object missing"),
        ("documents", {"a.txt": "Only prose."}, "No heading"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(prepare, tmp_path, capsys, form, files, message):
    assert prepare(form, files) is None
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("year", ["2015", " 2015 ", "2015.0", "2015-06-30", "30/06/2015"])
def test_training_can_filter_on_a_prepared_year(prepare, tmp_path, year):
    table = f"title,abstract,Year\nOld,We tag.,{year}\nNew,We parse.,2016\nUndated,We count.,\n"
    prepare("texts", {"papers.csv": table}, "--splits", "test")
    for since, kept in ((2015, {"Old", "New", "Undated"}), (2016, {"New", "Undated"})):
        assert {
            each.title for each in read_stories([CorpusFiles(tmp_path / "out")], "test", since)
        } == kept


@pytest.mark.parametrize("year", ["'15", "2015-2016"])
def test_an_unclear_year_is_named(prepare, capsys, year):
    assert prepare("texts", {"papers.csv": f"title,abstract,year\nOld,We tag.,{year}\n"}) is None
    assert f"The year {year!r}" in capsys.readouterr().err


def test_all_that_is_left_out_is_reported(prepare, tmp_path):
    files = {"a.csv": numbered([1, 1]) + "Alone\n", "b.png": "x"}
    assert titles(prepare("texts", files, "--skip-malformed")) == {"train": {"T1"}}
    report = (tmp_path / "out" / "report.txt").read_text()
    assert all(part in report for part in ("line 3: It repeats", "line 4: 1 cells", "b.png"))


def test_splits_hold_as_the_corpus_grows_and_are_never_overwritten(prepare, capsys):
    small = titles(prepare("texts", {"a.csv": numbered(range(100))}))
    large = titles(prepare("texts", {"a.csv": numbered(range(200, -1, -1))}, out="large"))
    subset = titles(prepare("texts", {}, "--subset", "8", "2", "1", out="subset"))
    assert sum(map(len, large.values())) == 201
    for split, size in {"train": 8, "dev": 2, "test": 1}.items():
        assert small[split] < large[split] > subset[split]
        assert len(subset[split]) == size
    assert prepare("texts", {}) is None
    assert "already holds" in capsys.readouterr().err


def test_own_splits_are_kept_and_do_not_leak(prepare):
    files = {"roc_train.csv": numbered(range(30)), "Test/a.csv": numbered([0, 99])}
    corpus = titles(prepare("texts", files))
    assert corpus["test"] == {"T0", "T99"}
    assert corpus["train"] | corpus["dev"] == {f"T{n}" for n in range(1, 30)}


def test_a_corpus_file_may_end_its_lines_in_any_way(tmp_path):
    line = b'{"title": "A", "sentences": ["B."]}'
    (tmp_path / "dev.jsonl").write_bytes(line + b"\r" + line + b"\r\n" + line + b"\n")
    assert len(read_stories([CorpusFiles(tmp_path)], "dev")) == 3


def notes(*folders):
    text = "## A\n\nBee {0} hums.\n\n## B\n\nTrain {0} runs.\n"
    return {
        f"{folder}/{n}.md": text.format(f"{folder} {n}") for folder in folders for n in range(9)
    }


@pytest.mark.parametrize(
    ("folders", "is_split"),
    [
        (["train", "test"], True),
        (["en/Training", "en/dev", "en/TEST/deep"], True),
        (["biology", "history", "test"], False),
        (["bus", "train", "test"], False),
        (["dev", "test"], False),
        (["test"], False),
    ],
)
def test_a_folder_of_documents_is_a_split_only_among_splits(prepare, tmp_path, folders, is_split):
    corpus = prepare("documents", notes(*folders))
    assert ({r["id"] for r in corpus["test"]} == notes(folders[-1]).keys()) == is_split
    assert (corpus == prepare("documents", {}, "--splits", "new", out="new")) != is_split
    assert ("Read as a subject" in (tmp_path / "out/report.txt").read_text()) != is_split


def test_a_folder_of_tables_may_be_a_subject_too(prepare):
    files = {"poems/a.csv": numbered(range(30)), "test/a.csv": numbered(range(30, 60))}
    assert prepare("texts", files) == prepare("texts", {}, "--splits", "new", out="new")


def test_a_published_corpus_keeps_its_split_beside_any_folder(prepare):
    article = "========,2,A.\n{}.\n========,2,B.\nMore.\n"
    corpus = prepare("wiki727", {"test/1": article.format("One"), "extra/2": article.format("Two")})
    assert [record["id"] for record in corpus["test"]] == ["test/1"]


def test_a_folder_that_cannot_be_read_is_named(prepare, tmp_path, capsys):
    (tmp_path / "source").mkdir()
    (tmp_path / "source/moved").symlink_to(tmp_path / "nowhere")
    assert prepare("documents", notes("a")) is None
    assert "moved: Cannot read it" in capsys.readouterr().err


def test_a_killed_command_is_no_obstacle_but_a_running_one_is(prepare, tmp_path, capsys):
    files, out = {"a.csv": numbered(range(30))}, tmp_path / "killed"
    expected = prepare("texts", files)
    arguments = ["prepare", "texts", tmp_path / "source", "--out", out]
    with stopped_in("textseg_core.corpus_io.prepare._write", arguments):
        assert prepare("texts", {}, out="killed") is None
        assert "Another command" in capsys.readouterr().err
    assert [*out.iterdir()]
    assert prepare("texts", {}, out="killed") == expected
    assert {path.suffix for path in out.iterdir()} == {".jsonl", ".txt"}
