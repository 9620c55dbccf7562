import io
import json
import shutil

import pytest
from lxml import html
from toys import CASES

from textseg_core import InputError
from webapp import create_app
from webapp.views.segment import SAMPLES

TEXT = "The bee <script>alert(1)</script> hums. The hive 😀 is warm. The rail bends."


def parse(response):
    return html.fromstring(response.text)


def submit(client, page, action, **fields):
    """Send the page's form with this action, as a browser without JavaScript would."""
    form = page.xpath("//form[@action=$action]", action=action)[0]
    return client.post(
        action, data=dict(form.form_values()) | fields, content_type="multipart/form-data"
    )


def post(client, path, **fields):
    return submit(client, parse(client.get(path)), path, **fields)


def error(response):
    return parse(response).get_element_by_id("error").text_content()


def rules(page):
    return [rule.getnext().get("id") for rule in page.find_class("rule")]


@pytest.mark.parametrize(
    "path", ["/", "/segment", "/write", "/models", *(f"/segment?sample={s}" for s in SAMPLES)]
)
def test_pages_load_with_all_that_they_link(client, path):
    response = client.get(path)
    assert response.status_code == 200
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]
    for asset in parse(response).xpath("//link/@href | //@src"):
        with client.get(asset) as file:
            assert file.status_code == 200


def test_health(client):
    assert client.get("/healthz").json == {"status": "ok"}


def test_the_secret_key_is_never_a_default(monkeypatch):
    monkeypatch.delenv("TEXTSEG_SECRET_KEY", raising=False)
    assert create_app().secret_key != create_app().secret_key
    monkeypatch.setenv("TEXTSEG_SECRET_KEY", "123")
    assert create_app().secret_key == "123"


def test_every_sentence_is_shown_as_text_with_its_probability(client, segmenter):
    upload = (io.BytesIO(TEXT.encode()), "<img src=x>.txt")
    page = parse(post(client, "/segment", file=upload, model="toy-segmenter"))
    assert page.findtext(".//h1") == "<img src=x>.txt"
    assert "".join(row.findtext("p") for row in page.find_class("row")) == TEXT
    expected = [f"{sentence.probability:.2f}" for sentence in segmenter.segment(TEXT).sentences]
    assert [row.findtext("span") for row in page.find_class("row")] == expected


def test_a_size_limit_cannot_make_more_segments_than_the_page_shows(app, client, monkeypatch):
    monkeypatch.setitem(app.config, "MAX_PAGE_SENTENCES", 10)
    page = parse(post(client, "/segment", text=TEXT))
    assert "at least 8 characters" in error(submit(client, page, "/segment/recut", max_chars="7"))
    assert submit(client, page, "/segment/recut", max_chars="8").status_code == 200


def test_a_model_goes_by_its_folders_name_which_must_be_its_alone(segmenter_folder, tmp_path):
    mine, twin = (shutil.copytree(segmenter_folder, tmp_path / at / "mine") for at in "ab")
    client = create_app({"MODEL_FOLDERS": [mine]}).test_client()
    assert client.post("/api/segment", json={"text": TEXT, "model": "mine"}).json["model"] == "mine"
    with pytest.raises(InputError, match="one name"):
        create_app({"MODEL_FOLDERS": [mine, twin]})


def test_a_recut_keeps_the_menus(client):
    page = parse(post(client, "/segment", text=TEXT, kind="lecture", model="toy-segmenter"))
    page = parse(submit(client, page, "/segment/recut", threshold="0"))
    assert [menu.value for menu in page.xpath("//select")] == ["lecture", "toy-segmenter"]


def test_a_long_paste_is_accepted(client):
    assert post(client, "/segment", text="x" * 600_000).status_code == 200


def test_recutting_and_downloading_need_neither_javascript_nor_a_model(client, monkeypatch):
    page = parse(post(client, "/segment", text=TEXT))
    monkeypatch.delattr("textseg_core.segmentation.segmenter.predict")

    def press(**fields):
        return submit(client, page, "/segment/recut", **fields)

    page = parse(press(threshold="0"))
    assert rules(page) == ["s0", "s1", "s2"]
    page = parse(press(join=page.xpath("//button[@name='join']/@value")[0]))
    assert rules(page) == ["s0", "s2"]
    download = press(download="json")
    assert download.headers["Content-Disposition"] == "attachment; filename=text-segments.json"
    assert [s["start"] for s in json.loads(download.data)["segments"]] == [
        0,
        TEXT.index("The rail"),
    ]
    assert rules(parse(press(undo="y"))) == ["s0", "s1", "s2"]

    refused = press(min_chars="9", max_chars="8")
    assert "above max_chars" in error(refused)
    assert parse(refused).get_element_by_id("min_chars").value == "9"
    assert "expired" in error(press(analysis="forged"))
    assert "offsets" in error(press(split_at="x"))


@pytest.mark.parametrize(
    ("path", "fields", "message"),
    [
        ("/segment", {"text": "  "}, "empty"),
        ("/segment", {"text": TEXT, "file": (bytes(99), "a.txt")}, "binary"),
        ("/segment", {"text": TEXT, "model": "../fast"}, "Unknown model"),
        ("/segment", {"text": TEXT, "csrf_token": "forged"}, "expired"),
        ("/write", {"title": " "}, "blank"),
        ("/write", {"title": '"><b>' * 50}, "too long"),
        ("/write", {"title": "Kite", "passes": "many"}, "Editing passes"),
        ("/write", {"title": "Kite", "csrf_token": ""}, "expired"),
    ],
)
def test_a_refused_form_keeps_what_was_typed(client, path, fields, message):
    if "file" in fields:
        fields = fields | {"file": (io.BytesIO(fields["file"][0]), fields["file"][1])}
    response = post(client, path, **fields)
    assert response.status_code == 400
    assert message in error(response)
    typed = "text" if path == "/segment" else "title"
    assert (
        parse(response).get_element_by_id(typed).value.removeprefix("\r\n").removeprefix("\n")
        == fields[typed]
    )


def test_an_oversized_upload_is_named():
    client = create_app({"MAX_CONTENT_LENGTH": 1000}).test_client()
    assert "too large" in error(client.post("/segment", data={"text": "x" * 2000}))
    response = client.post("/api/segment", json={"text": "x" * 2000})
    assert (response.status_code, "too large" in response.json["error"]) == (413, True)


def test_the_api_gives_what_python_gives(client, segmenter, writer):
    expected = segmenter.segment(TEXT, n_segments=2).to_dict()
    options = {"model": "toy-segmenter", "n_segments": 2}
    assert client.post("/api/segment", json={"text": TEXT, **options}).json == expected
    upload = {"file": (io.BytesIO(TEXT.encode("utf-16")), "a.txt"), **options}
    assert client.post("/api/segment", data=upload).json == expected
    answer = client.post(
        "/api/write", json={"title": "Bee", "model": "toy-writer", "locked": {"1": "Hi there."}}
    )
    assert answer.json == writer.write("Bee", locked={1: "Hi there."}).to_dict()


@pytest.mark.parametrize(
    ("path", "body", "message"),
    [
        ("segment", {}, "either `text`"),
        ("segment", [], "Expected `object`"),
        ("segment", {"text": ""}, "empty"),
        ("segment", {"text": 3}, "text"),
        ("segment", {"text": "a", "treshold": 1}, "treshold"),
        ("segment", {"text": "a", "max_chars": 0}, "max_chars"),
        ("segment", {"text": "a", "model": "story-rnn"}, "Unknown model"),
        (
            "segment",
            {"text": "a", "model": str(CASES.parents[1] / "textseg_core/pretrained/fast")},
            "Unknown model",
        ),
        ("write", {}, "title"),
        ("write", {"title": "a", "classroom": "no"}, "classroom"),
        ("write", {"title": "a", "passes": 10**30}, "passes"),
    ],
)
def test_the_api_refuses_in_json(client, path, body, message):
    response = client.post(f"/api/{path}", json=body)
    assert response.status_code == 400
    assert message in response.json["error"]


@pytest.mark.parametrize(("typed", "meant"), [(".5", 0.5), ("1.", 1), ("+0.25", 0.25), ("0", 0)])
def test_a_multipart_number_may_be_spelt_as_people_do(client, typed, meant):
    fields = {"text": TEXT, "model": "toy-segmenter", "threshold": typed, "max_chars": "0500"}
    response = client.post("/api/segment", data=fields, content_type="multipart/form-data")
    assert response.json["threshold"] == meant


@pytest.mark.parametrize("typed", ["half", "nan", "inf", "1.5"])
def test_a_multipart_threshold_must_be_a_probability(client, typed):
    fields = {"text": TEXT, "model": "toy-segmenter", "threshold": typed}
    response = client.post("/api/segment", data=fields, content_type="multipart/form-data")
    assert (response.status_code, "threshold" in response.json["error"]) == (400, True)


def test_half_an_emoji_and_a_byte_order_mark_pass_through_the_api(client):
    body = json.dumps({"text": "Cut \ud83d"}).encode("utf-8-sig")
    assert (
        client.post("/api/segment", data=body, content_type="application/json").json["text"]
        == "Cut \ud83d"
    )


def test_other_api_faults_are_json_too(client):
    assert client.get("/api/write").status_code == 405
    assert client.get("/api/nothing").json["error"]
    assert "application/json" in client.post("/api/write", data="title").json["error"]


def test_a_damaged_checkpoint_is_named(segmenter_folder, tmp_path):
    folder = shutil.copytree(segmenter_folder, tmp_path / "broken")
    (folder / "model.safetensors").unlink()
    client = create_app({"MODEL_FOLDERS": [folder]}).test_client()
    response = client.post("/api/segment", json={"text": "a", "model": "broken"})
    assert (response.status_code, "damaged" in response.json["error"]) == (400, True)
