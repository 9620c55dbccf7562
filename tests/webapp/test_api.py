import io
import json
import shutil

import pytest

from tests.support.toys import CASES
from webapp import create_app

TEXT = "The bee hums. The hive 😀 is warm. The rail bends."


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


def test_captions_sent_as_text_give_their_speech_with_its_times(client):
    whisper = '[{"start": 2.5, "end": 4.5, "text": "The bee hive."}]'
    (segment,) = client.post("/api/segment", json={"text": whisper}).json["segments"]
    assert (segment["text"], segment["start_time"]) == ("The bee hive.", 2.5)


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


def multipart(client, *fields, query=""):
    """Each field is a name, its bytes, and for a file its name."""
    body = b""
    for name, value, *file in fields:
        header = f'form-data; name="{name}"' + "".join(f'; filename="{each}"' for each in file)
        body += f"--x\r\nContent-Disposition: {header}\r\n\r\n".encode() + value + b"\r\n"
    kind = "multipart/form-data; boundary=x"
    return client.post(f"/api/segment{query}", data=body + b"--x--\r\n", content_type=kind)


FILE = ("file", "The café. The rail.".encode("cp1252"), "a.txt")


@pytest.mark.parametrize(
    ("fields", "query", "message"),
    [
        ([FILE, FILE], "", "one file"),
        ([FILE, ("second", b"More.", "b.txt")], "", "one file"),
        ([FILE], "?max_chars=300", "The address has 'max_chars'"),
        ([("text", FILE[1])], "", "not UTF-8"),
        ([("text", b"One."), ("encoding", b"cp1252")], "", "is for a `file`"),
        ([FILE, ("max_chars", b"2.000")], "", "digits only"),
        ([FILE, ("min_chars", b"2,000")], "", "digits only"),
        ([FILE, ("split_at", b"10.000")], "", "digits only"),
        ([FILE, ("max_chars", b"9"), ("max_chars", b"90")], "", "given 2 times"),
    ],
)
def test_no_part_of_a_form_is_dropped_or_misread(client, fields, query, message):
    response = multipart(client, *fields, query=query)
    assert (response.status_code, message in response.json["error"]) == (400, True)


def test_a_forms_plain_spellings_are_read(client):
    fields = [("max_chars", b"2000.0"), ("threshold", b"1.000"), ("split_at", b"10"), ("kind", b"")]
    segments = multipart(client, FILE, *fields).json["segments"]
    assert [segment["text"] for segment in segments] == ["The café. ", "The rail."]


@pytest.mark.parametrize(
    ("path", "body", "message"),
    [
        ("write?passes=0", '{"title": "A"}', "The address has 'passes'"),
        ("segment", '{"text": "One.", "text": "Two."}', "'text' is given 2 times"),
    ],
)
def test_no_part_of_a_json_request_is_dropped(client, path, body, message):
    response = client.post(f"/api/{path}", data=body, content_type="application/json")
    assert (response.status_code, message in response.json["error"]) == (400, True)
