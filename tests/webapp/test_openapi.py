"""The served description, against the API's real answers."""

import pytest
from openapi_core import OpenAPI
from openapi_core.testing import MockRequest, MockResponse
from openapi_core.validation.exceptions import ValidationError

from tests.support.toys import CASES
from webapp import create_app


@pytest.fixture(scope="module")
def client(segmenter_folder, adapted_folder):
    return create_app({"MODEL_FOLDERS": [segmenter_folder, adapted_folder]}).test_client()


@pytest.fixture(scope="module")
def api(client):
    return OpenAPI.from_dict(client.get("/api/openapi.json").json)


def request_of(response, body=None):
    sent = response.request
    return MockRequest("http://localhost", sent.method, sent.path, data=body)


def check(api, response, body=None):
    answer = MockResponse(body or response.data, response.status_code)
    api.validate_response(request_of(response), answer)


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/api/segment", '{"text": "The bee hums. The rail bends.", "n_segments": 2}', 200),
        ("/api/segment", '{"text": " "}', 400),
        ("/api/write", '{"title": "Bee", "model": "toy-adapted", "locked": {"0": "Hi."}}', 200),
        ("/api/write", '{"title": ""}', 400),
    ],
)
def test_requests_and_answers_fit(api, client, path, body, status):
    response = client.post(path, data=body, content_type="application/json")
    assert response.status_code == status
    api.validate_request(request_of(response, body.encode()))
    check(api, response)


@pytest.mark.parametrize(
    ("name", "mark"),
    [
        ("12_lecture.srt", "start_time"),
        ("21_two_columns.pdf", "pages"),
        ("17_code_fence.md", "agreement"),
    ],
)
def test_the_fields_of_other_formats_fit(api, client, name, mark):
    with (CASES / name).open("rb") as file:
        response = client.post("/api/segment", data={"file": (file, name), "headings": "false"})
    assert f'"{mark}"' in response.text
    check(api, response)


def test_a_wrong_answer_does_not_fit(api, client):
    response = client.get("/healthz")
    check(api, response)
    with pytest.raises(ValidationError):
        check(api, response, b'{"status": "ok", "more": 1}')
