import io
import json
import shutil

import pytest
from lxml import html

from textseg_core import InputError
from webapp import create_app
from webapp.segment.views import SAMPLES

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
    monkeypatch.delattr("textseg_core.segmentation.network.inference.predict")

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


def test_pasted_whisper_json_can_be_downloaded_as_chapters(client):
    segments = [{"start": 0.5, "end": 2, "text": "The bee hums.", "speaker": "Ann"}]
    page = parse(post(client, "/segment", text=json.dumps({"segments": segments})))
    assert {".sbv", ".json"} <= set(page.xpath("//input/@accept")[0].split(","))
    assert submit(client, page, "/segment/recut", download="chapters").text.startswith("0:00 ")
