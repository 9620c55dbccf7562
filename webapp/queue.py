"""Stories are written one at a time, in the order asked for, since each uses every core."""

import threading
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from flask import Flask, current_app, request
from werkzeug.exceptions import ClientDisconnected, ServiceUnavailable

from textseg_core.writing.results import Event, Story

RETRY_SECONDS = 15  # about one story
_SECONDS_BETWEEN_REPORTS = 1  # each is a chance to notice that the client has gone


class Waiting(NamedTuple):
    """A report of how many stories are ahead."""

    ahead: int


Steps = Generator[Waiting | Event, None, None]


class Queue:
    """Admits up to `size` requests, and lets them write in turn."""

    def __init__(self, size: int) -> None:
        self._slots = threading.BoundedSemaphore(size)
        self._line: list[object] = []
        self._moved = threading.Condition()

    @contextmanager
    def slot(self) -> Iterator[None]:
        """Admit a request, or answer 503. One whose model is loading takes a slot too."""
        if not self._slots.acquire(blocking=False):
            raise ServiceUnavailable(
                f"Too many people are waiting for a story. Try again in {RETRY_SECONDS} seconds.",
                retry_after=RETRY_SECONDS,
            )
        try:
            yield
        finally:
            self._slots.release()

    def in_turn(self, events: Generator[Event, None, None]) -> Steps:
        """The events, once the stories ahead have ended; until then, how many those are."""
        ticket = object()
        with self._moved:
            self._line.append(ticket)
        try:
            ahead = 0
            while ahead := self._place(ticket, unless_still=ahead):
                yield Waiting(ahead)
            yield from events
        finally:
            with self._moved:
                self._line.remove(ticket)
                self._moved.notify_all()

    def _place(self, ticket: object, unless_still: int) -> int:
        with self._moved:
            if self._line.index(ticket) == unless_still > 0:
                self._moved.wait(_SECONDS_BETWEEN_REPORTS)
            return self._line.index(ticket)


def init_app(app: Flask) -> None:
    app.extensions["queue"] = Queue(app.config["QUEUE_SIZE"])


def queue() -> Queue:
    """The current app's queue."""
    return current_app.extensions["queue"]


def while_connected(events: Generator[Event, None, None]) -> Steps:
    """The story's steps, in its turn, for as long as the client is waiting for them."""
    # Other servers notice only when a write fails, and then close this generator.
    gone = request.environ.get("waitress.client_disconnected", lambda: False)
    with closing(queue().in_turn(events)) as steps:
        while not gone() and (step := next(steps, None)):
            yield step


def finish(events: Generator[Event, None, None]) -> Story:
    """Wait for the whole story. The work stops if the client leaves."""
    with closing(while_connected(events)) as steps:
        for step in steps:
            if isinstance(step, Event) and step.kind == "done":
                return step.story
    raise ClientDisconnected
