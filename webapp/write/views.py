import json
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any, NamedTuple

from flask import (
    Blueprint,
    Response,
    get_template_attribute,
    render_template,
    request,
    stream_with_context,
    url_for,
)
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import ServiceUnavailable

from textseg_core.errors import InputError
from textseg_core.models.hub import Base
from textseg_core.writing.options import DEFAULT_CREATIVITY, Capabilities, WriteOptions
from textseg_core.writing.results import Event, word_changes
from webapp.catalogue import catalogue
from webapp.errors import headers_of, status_of
from webapp.queue import Waiting, finish, queue, while_connected
from webapp.write.form import StoryForm

blueprint = Blueprint("write", __name__)
blueprint.add_app_template_global(word_changes)

SAMPLES = ("The Camping Trip", "A New Puppy", "The Birthday Cake", "Snow Day")


class StoryRequest(NamedTuple):
    """A request for a story, checked."""

    model: str
    keywords: int
    arguments: dict[str, Any]


class DownloadOffer(NamedTuple):
    """A missing base, and how far its download has come."""

    model: str
    base: Base
    standby: str | None
    share: float | None = None  # while it is running
    error: str | None = None


@blueprint.route("/write", methods=["GET", "POST"])
def page() -> ResponseReturnValue:
    form = StoryForm.from_request()
    if request.method != "POST" and "title" not in request.args:
        return _render(form)
    try:
        asked = _read_request(form)
        if offer := _offer(form, asked):
            return _render(form, offer=offer, retry_in=None if offer.share is None else 3)
        if "live" in request.args:  # the page opens at once, and then asks for the story itself
            return _render(form, retry_in=0)
        with queue().slot():
            story = finish(_start(form, asked))
    except InputError as error:
        return _render(form, error=str(error)), status_of(error)
    except ServiceUnavailable as full:
        return _render(form, error=full.description), 503, headers_of(full)
    form.show_story(story)
    return _render(form, event=Event("done", story))


@blueprint.post("/write/stream")
def stream() -> ResponseReturnValue:
    """Lines of JSON, each with parts of the page to replace, by id."""
    form = StoryForm.from_request()
    try:
        asked = _read_request(form)
    except InputError as error:
        # With a new token, the next try works even if the server has restarted.
        values = {"csrf_token": form.csrf_token.current_token} if form.meta.csrf else {}
        return {"error": str(error), "values": values}, status_of(error)
    if offer := _offer(form, asked):
        parts = {"offer": _part("offer", form, offer), "progress": _part("progress", offer)}
        return {"parts": parts, "then": "rest" if offer.share is None else "retry"}
    lines = _holding_a_slot(_lines(form, asked))
    next(lines)  # so that a full queue is refused while the status can still say so
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return Response(stream_with_context(lines), mimetype="application/x-ndjson", headers=headers)


def _read_request(form: StoryForm) -> StoryRequest:
    form.check()
    model = catalogue().choose(form.model.data, "writing")
    capabilities = Capabilities(catalogue().checkpoints[model])
    if not capabilities.keywords:  # any on the page are another model's
        form.show_storyline((), 0)
    arguments = form.arguments(capabilities.sentences)
    capabilities.check(WriteOptions(**arguments))
    return StoryRequest(model, capabilities.keywords, arguments)


def _offer(form: StoryForm, asked: StoryRequest) -> DownloadOffer | None:
    models = catalogue()
    if not (base := models.missing_base(asked.model)):
        return None
    agreed = request.method == "POST" and form.download.data
    download = models.downloads.start(base) if agreed else models.downloads.latest(base)
    offer = DownloadOffer(asked.model, base, models.standby_writer())
    if download and download.running:
        return offer._replace(share=download.share)
    if download and download.error:
        return offer._replace(error=download.error)
    return offer if models.missing_base(asked.model) else None  # it may have arrived just now


def _start(form: StoryForm, asked: StoryRequest) -> Generator[Event, None, None]:
    events = catalogue().writer(asked.model).stream(**asked.arguments)
    form.begin(asked.arguments["seed"])
    return events


def _holding_a_slot(lines: Iterator[str]) -> Iterator[str]:
    with queue().slot():
        yield ""
        yield from lines


def _lines(form: StoryForm, asked: StoryRequest) -> Iterator[str]:
    def line(**message: object) -> str:
        return json.dumps(message) + "\n"

    def show(event: Event | None, **message: object) -> str:
        parts = {name: _part(name, form, event) for name in ("plan", "drafts", "final", "bench")}
        return line(parts=parts | {"status": _part("status", asked, event)}, **message)

    loading = "" if catalogue().is_loaded(asked.model) else _part("loading", asked)
    yield line(parts={"offer": "", "progress": "", "status": loading})
    try:
        with closing(while_connected(_start(form, asked))) as steps:
            form.show_storyline(tuple(asked.arguments["storyline"] or ()), asked.keywords)
            values = {"seed": form.seed.data, "model": asked.model, "schema": form.schema.data}
            yield show(None, values=values)
            for step in steps:
                if isinstance(step, Waiting):
                    yield line(parts={"status": _part("waiting", step.ahead)})
                elif step.kind == "done":
                    form.show_story(step.story)
                    yield show(step, then="rest")
                else:
                    form.show_storyline(step.story.storyline, asked.keywords)
                    yield show(step)
    except InputError as error:
        yield line(error=str(error))


def _part(name: str, *arguments: object) -> str:
    return str(get_template_attribute("write/parts.html", name)(*arguments)).strip()


def _render(
    form: StoryForm,
    event: Event | None = None,
    offer: DownloadOffer | None = None,
    retry_in: int | None = None,
    error: str | None = None,
) -> str:
    refresh = None
    # Without JavaScript only a link's page reloads itself. What was posted must not go into an
    # address, which histories and logs keep.
    if retry_in is not None and request.method != "POST":
        query: dict[str, Any] = form.query()
        refresh = f"{retry_in}; url={url_for('.page', **query)}"
    return render_template(
        "write/page.html",
        form=form,
        event=event,
        offer=offer,
        refresh=refresh,
        starts=retry_in is not None,
        error=error,
        samples=SAMPLES,
        default_creativity=DEFAULT_CREATIVITY,
        models=catalogue().labels("writing"),
    )
