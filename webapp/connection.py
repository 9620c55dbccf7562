"""Work on a story lasts only as long as someone is waiting for it."""

from collections import deque
from collections.abc import Generator
from contextlib import closing

from flask import request
from werkzeug.exceptions import ClientDisconnected

from textseg_core.writing.results import Event, Story


def while_connected(events: Generator[Event, None, None]) -> Generator[Event, None, None]:
    # Other servers notice only when a write fails, and then close this generator.
    gone = request.environ.get("waitress.client_disconnected", lambda: False)
    with closing(events):
        while not gone() and (event := next(events, None)):
            yield event


def finish(events: Generator[Event, None, None]) -> Story:
    last = deque(while_connected(events), maxlen=1)
    if not last or last[0].kind != "done":
        raise ClientDisconnected
    return last[0].story
