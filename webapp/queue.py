"""Stories are written one at a time, in the order asked for, since each uses every core."""

import threading
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from flask import Flask, current_app
from werkzeug.exceptions import ServiceUnavailable

from textseg_core.writing.results import Event

RETRY_SECONDS = 15  # about one story
_SECONDS_BETWEEN_REPORTS = 1  # each is a chance to notice that the client has gone


class Waiting(NamedTuple):
    ahead: int


Steps = Generator[Waiting | Event, None, None]


class Queue:
    def __init__(self, size: int) -> None:
        self._seats = threading.BoundedSemaphore(size)
        self._line: list[object] = []
        self._moved = threading.Condition()

    @contextmanager
    def seat(self) -> Iterator[None]:
        """Held from the start of a request, since one that waits for a model holds a thread too."""
        if not self._seats.acquire(blocking=False):
            raise ServiceUnavailable(
                f"Too many people are waiting for a story. Try again in {RETRY_SECONDS} seconds.",
                retry_after=RETRY_SECONDS,
            )
        try:
            yield
        finally:
            self._seats.release()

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
    return current_app.extensions["queue"]
