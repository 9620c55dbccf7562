"""Work on a story lasts only as long as someone is waiting for it."""

from collections.abc import Generator
from contextlib import closing

from flask import request
from werkzeug.exceptions import ClientDisconnected

from textseg_core.writing.results import Event, Story
from webapp.queue import Steps, queue


def while_connected(events: Generator[Event, None, None]) -> Steps:
    # Other servers notice only when a write fails, and then close this generator.
    gone = request.environ.get("waitress.client_disconnected", lambda: False)
    with closing(queue().in_turn(events)) as steps:
        while not gone() and (step := next(steps, None)):
            yield step


def finish(events: Generator[Event, None, None]) -> Story:
    with closing(while_connected(events)) as steps:
        for step in steps:
            if isinstance(step, Event) and step.kind == "done":
                return step.story
    raise ClientDisconnected
