"""The write page without a browser: steering, the stream, and the download of a base."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest
from lxml import html
from werkzeug.datastructures import MultiDict

from tests.support.servers import (
    PATIENCE,
    FakeHub,
    Pace,
    needing_a_download,
    serving,
    wait_for_download,
)
from textseg_core import Writer
from webapp import create_app

DRAFT = ["Dr. Ada saw a bee.", "It flew.", "Was it <i>lost</i>?", "She ran!", "They got home."]
WORDS = ["kite", "bakery", "lighthouse", "ladder", "home"]


class Visitor:
    """Uses the page as a browser without JavaScript would."""

    def __init__(self, app):
        self.client = app.test_client()
        self.read(self.client.get("/write"))

    def read(self, response):
        self.status, self.page = response.status_code, html.fromstring(response.text)

    def send(self, path, **fields):
        data = MultiDict(self.page.forms[0].form_values())
        for name, value in fields.items():
            data.setlist(name, value if isinstance(value, list) else [value])
        return self.client.post(path, data=data)

    def press(self, **fields):
        self.read(self.send("/write", **fields))

    def refresh(self):
        (content,) = self.page.xpath("//noscript/meta/@content")
        self.read(self.client.get(content.partition("url=")[2]))

    def text(self, id):
        return self.page.get_element_by_id(id).text_content().strip()

    def values(self, name):
        return [v.strip() for n, v in self.page.forms[0].form_values() if n == name]


@pytest.fixture(scope="module")
def studio(adapted_folder, writer_folder):
    return create_app({"TESTING": True, "MODEL_FOLDERS": [adapted_folder, writer_folder]})


@pytest.fixture
def visitor(studio):
    visitor = Visitor(studio)
    visitor.press(step="write", title="The bee", model="toy-adapted", passes="0")  # it is quicker
    visitor.page.forms[0].fields["passes"] = "2"
    return visitor


@pytest.fixture
def fake(base_folder, tmp_path, monkeypatch):
    fake = FakeHub(base_folder, tmp_path, monkeypatch)
    yield fake
    fake.flowing.set()


@pytest.fixture
def fresh(fake, adapted_folder, writer_folder, tmp_path):
    return needing_a_download(adapted_folder, writer_folder, tmp_path)


@pytest.mark.parametrize(
    ("model", "fixture"), [("toy-adapted", "adapted"), ("toy-writer", "writer")]
)
def test_every_draft_is_shown_with_its_changes_and_report(visitor, request, model, fixture):
    title = 'Cats <3 & "Dogs"'
    visitor.press(step="draft", title=title, model=model, own_draft=" ".join(DRAFT))
    story = request.getfixturevalue(fixture).write(title, draft=DRAFT)
    assert visitor.page.findtext(".//article/h2") == title
    assert visitor.text("text") == story.final
    first, *passes = visitor.page.find_class("draft")
    assert first.findtext("p") == " ".join(DRAFT)
    for section, draft in zip(passes, story.drafts[1:], strict=True):
        assert section.xpath("ul/li/text()") == [str(edit) for edit in draft.edits]
        assert ("found nothing better" in section.text_content()) == (not draft.changed)
        shown = "".join(section.xpath("p/text() | p/ins/text()"))
        expected = "".join(draft.sentences) if draft.changed else ""
        assert "".join(shown.split()) == "".join(expected.split())


def test_settings_reach_the_writer_and_stay_in_the_form(visitor, adapted):
    assert visitor.values("classroom")[-1] == "on"
    settings = {"passes": 1, "seed": 7, "creativity": 1.5, "schema": "dynamic"}
    visitor.press(step="write", title="The drunk bee", classroom="off", **settings)
    assert visitor.text("text") == adapted.write("The drunk bee", classroom=False, **settings).final
    assert "unfit" not in visitor.text("final")
    for name, value in (settings | {"classroom": "off", "model": "toy-adapted"}).items():
        assert visitor.values(name) == [str(value)]
    visitor.press(step="write", classroom=["off", "on"])
    assert "unfit" in visitor.text("final")


@pytest.mark.parametrize("step", ["plan", "write"])
def test_a_changed_storyline_is_written_around_the_locks(visitor, adapted, step):
    visitor.press(step=step, storyline=WORDS, sentences=DRAFT, locks="2")
    story = adapted.write("The bee", storyline=WORDS, locked={2: DRAFT[2]})
    assert (visitor.text("text"), visitor.values("storyline")) == (story.final, WORDS)
    assert visitor.values("locks") == ["2"]

    visitor.press(step="write", title="The comet")
    assert visitor.text("text") == adapted.write("The comet").final
    assert visitor.values("locks") == []


def test_more_passes_edit_the_story_as_rewritten(visitor, adapted):
    words = visitor.values("storyline")
    visitor.press(step="passes", sentences=DRAFT, locks=["0", "4"], passes="0")
    locked = {0: DRAFT[0], 4: DRAFT[4]}
    story = adapted.write("The bee", 1, seed=1, storyline=words, draft=DRAFT, locked=locked)
    assert visitor.values("sentences") == list(story.drafts[-1].sentences)
    assert visitor.values("seed") == ["1"]


def test_a_pass_with_every_sentence_locked_says_so(visitor):
    visitor.press(step="passes", locks=list("01234"))
    assert visitor.text("drafts").count("found nothing better") == 2


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"step": "plan", "storyline": ['"><b> x', *WORDS[1:]]}, "single word"),
        ({"step": "passes", "sentences": ["</textarea>", "", *DRAFT[2:]]}, "Sentence 2"),
        ({"step": "draft", "own_draft": ["One. </textarea> Two."]}, "needs 5 sentences"),
        ({"step": "draft", "own_draft": ["x" * 5001]}, "Your draft"),
        ({"step": "another", "seed": ["-1"]}, "seed"),
        ({"step": "write", "creativity": ["nan"]}, "creativity"),
        ({"step": "write", "schema": ["dynamic"], "model": ["toy-writer"]}, "whole storyline"),
    ],
)
def test_a_refusal_keeps_what_was_typed(visitor, fields, message):
    streamed = visitor.send("/write/stream", **fields).text.splitlines()
    assert message in json.loads(streamed[-1])["error"]
    visitor.press(locks="3", **fields)
    assert (visitor.status, message in visitor.text("error")) == (400, True)
    for name in fields.keys() - {"step"}:
        assert visitor.values(name) == fields[name]
    assert visitor.values("locks") == ["3"]


def test_the_stream_grows_into_the_page(visitor):
    lines = visitor.send("/write/stream", step="another", schema="dynamic").text.splitlines()
    parts = [json.loads(line)["parts"] for line in lines[1:]]
    assert [part["plan"].count('value=""') for part in parts[1:10:2]] == [4, 3, 2, 1, 0]
    assert list(dict.fromkeys(part["status"] for part in parts)) == [
        "Planning the storyline…",
        "Writing the first draft…",
        "Editing pass 1 of 2…",
        "Editing pass 2 of 2…",
        "",
    ]
    assert not any(part["final"] for part in parts[:-1])
    page = visitor.send("/write", step="another", schema="dynamic").text
    assert all(part in page for part in parts[-1].values())


def test_a_sample_link_opens_at_once_and_then_writes(visitor, adapted):
    visitor.read(visitor.client.get("/write?title=A+%26+B&model=toy-adapted&live=1"))
    assert not visitor.text("final")
    visitor.refresh()
    assert visitor.text("text") == adapted.write("A & B").final


@pytest.mark.parametrize("path", ["/write", "/write/stream", "/api/write"])
def test_hanging_up_on_waitress_stops_the_work(writer_folder, monkeypatch, path):
    pace = Pace(monkeypatch)
    body, kind = "title=Bee&model=toy-writer", "application/x-www-form-urlencoded"
    if path == "/api/write":
        body, kind = json.dumps({"title": "Bee", "model": "toy-writer"}), "application/json"
    with serving(create_app({"MODEL_FOLDERS": [writer_folder], "WTF_CSRF_ENABLED": False})) as port:
        connection = HTTPConnection("127.0.0.1", port)
        connection.request("POST", path, body, {"Content-Type": kind})
        deadline = time.monotonic() + PATIENCE
        while not pace.started and time.monotonic() < deadline:
            time.sleep(0.02)
        connection.close()
        assert pace.run_out() == ["stopped"]


def test_nothing_downloads_unasked(fresh, fake):
    fresh.extensions["catalogue"].preload()
    visitor = Visitor(fresh)
    visitor.press(step="write", title=" ", download="yes")
    assert "blank" in visitor.text("error")
    assert visitor.client.post("/api/write", json={"title": " "}).status_code == 400
    visitor.read(visitor.client.get("/write?title=Bee&download=yes"))
    assert "Download 726 MB to write with “story”?" in visitor.text("offer")
    assert not visitor.text("final")
    assert not fake.asked


def test_the_request_waits_out_the_download(fresh, fake, adapted):
    fake.flowing.clear()
    visitor, other = Visitor(fresh), Visitor(fresh)
    visitor.press(step="draft", title="Cats & Dogs", seed="3", own_draft="\n".join(DRAFT))
    visitor.press(download="yes")
    assert fake.halfway.wait(PATIENCE)
    assert visitor.page.xpath("//meta[@http-equiv='refresh']") == []
    visitor.press()
    assert visitor.text("progress") == "363 of 726 MB"

    other.press(step="write", title="Bee", schema="dynamic", download="yes")
    other.press(instead=other.page.get_element_by_id("instead").get("value"))
    assert other.values("model") == ["story-rnn"]
    assert "by story-rnn" in other.text("final")

    fake.flowing.set()
    wait_for_download(fresh)
    visitor.press()
    assert visitor.text("text") == adapted.write("Cats & Dogs", seed=3, draft=DRAFT).final
    assert fake.asked.count("model.safetensors") == 1


def test_a_failed_download_is_told_and_can_be_tried_again(fresh, fake):
    fake.fault = ConnectionError("no route")
    visitor = Visitor(fresh)
    response = visitor.client.post("/api/write", json={"title": "Bee"})
    assert (response.status_code, "no route" in response.json["error"]) == (503, True)
    visitor.press(step="write", title="Bee")
    assert "no route" in visitor.text("offer")
    assert visitor.text("instead") == "Use story-rnn instead"
    assert not visitor.text("final")

    fake.fault = None
    visitor.press(download="yes")
    wait_for_download(fresh)
    visitor.press()
    assert "by story," in visitor.text("final")


def test_api_requests_share_one_download(fresh, fake, adapted):
    def ask():
        return fresh.test_client().post("/api/write", json={"title": "Drunk", "classroom": False})

    fake.flowing.clear()
    with ThreadPoolExecutor() as pool:
        answers = [pool.submit(ask) for _ in range(3)]
        assert fake.halfway.wait(PATIENCE)
        fake.flowing.set()
    expected = json.loads(json.dumps(adapted.write("Drunk", classroom=False).to_dict()))
    assert [answer.result().json for answer in answers] == [expected | {"model": "story"}] * 3
    assert fake.asked.count("model.safetensors") == 1


def test_a_slow_load_holds_up_no_other_model(adapted_folder, writer_folder, monkeypatch):
    loading, release, loaded, load = threading.Event(), threading.Event(), [], Writer.__init__

    def slowly(writer, checkpoint):
        if checkpoint.base:
            loading.set()
            release.wait(PATIENCE)
        load(writer, checkpoint)
        loaded.append(writer.name)

    monkeypatch.setattr(Writer, "__init__", slowly)
    models = create_app({"MODEL_FOLDERS": [adapted_folder, writer_folder]}).extensions["catalogue"]
    with ThreadPoolExecutor() as pool:
        for _ in range(2):
            pool.submit(models.writer, "toy-adapted")
        assert loading.wait(PATIENCE)
        models.writer("toy-writer")
        release.set()
    assert loaded == ["toy-writer", "toy-adapted"]


def test_the_models_page_shows_the_base_and_the_critic(fresh):
    page = fresh.test_client().get("/models").text
    assert "someone/toy-base, 726 MB, not downloaded yet" in page
    assert "Free for toys" in page
    assert "Critic loss" in page
