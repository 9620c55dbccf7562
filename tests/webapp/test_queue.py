import json

import pytest
from lxml import html

from textseg_core import InputError
from webapp import create_app
from webapp.queue import Queue, Waiting

FIELDS = {"title": "The bee", "model": "toy-writer"}


@pytest.fixture
def client(writer_folder):
    config = {"MODEL_FOLDERS": [writer_folder], "QUEUE_SIZE": 2, "WTF_CSRF_ENABLED": False}
    return create_app(config).test_client()


def story(name):
    yield from (f"{name} starts", f"{name} ends")


def test_stories_take_turns_in_order_and_one_that_leaves_gives_up_its_place():
    queue = Queue(3)
    first, second, third = (queue.in_turn(story(name)) for name in "abc")
    assert [*map(next, (first, second, third))] == ["a starts", Waiting(1), Waiting(2)]
    second.close()
    assert next(third) == Waiting(1)
    assert [*first] == ["a ends"]
    assert [*third] == ["c starts", "c ends"]


def test_a_story_that_fails_lets_the_next_one_in():
    def failing():
        yield "starts"
        raise InputError("no")

    queue = Queue(2)
    first, second = queue.in_turn(failing()), queue.in_turn(story("b"))
    assert [next(first), next(second)] == ["starts", Waiting(1)]
    with pytest.raises(InputError):
        next(first)
    assert next(second) == "b starts"


def test_a_waiting_user_is_told_their_place(client, writer):
    ahead = client.application.extensions["queue"].in_turn(story("a"))
    next(ahead)
    with client.post("/write/stream", data=FIELDS) as response:
        statuses = (json.loads(line)["parts"]["status"] for line in response.response)
        assert "1 story is ahead" in [next(statuses) for _ in range(3)][-1]
        ahead.close()
        assert "Editing pass 2 of 2…" in [*statuses]


def test_a_full_queue_is_a_503_that_keeps_the_form_and_spares_other_pages(client):
    queue = client.application.extensions["queue"]
    with queue.slot(), queue.slot():
        page, stream = (client.post(path, data=FIELDS) for path in ("/write", "/write/stream"))
        api = client.post("/api/write", json=FIELDS)
        assert client.get("/segment").status_code == 200
    for response in (page, stream, api):
        assert (response.status_code, response.headers["Retry-After"]) == (503, "15")
        assert "Too many people" in response.text
    assert html.fromstring(page.text).get_element_by_id("title").value == "The bee"


def test_every_way_of_ending_frees_the_slot(client):
    for _ in range(3):
        client.post("/write/stream", data=FIELDS).close()
        assert client.post("/api/write", json=FIELDS | {"schema": "dynamic"}).status_code == 400
        assert client.post("/write", data=FIELDS | {"passes": 0}).status_code == 200
