"""The one place where errors become HTTP."""

from flask import Flask, current_app, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from textseg_core.errors import DownloadError, InputError, TooLargeError


def init_app(app: Flask) -> None:
    app.register_error_handler(InputError, lambda error: _respond(str(error), status_of(error)))
    app.register_error_handler(HTTPException, _http_error)


def status_of(error: InputError) -> int:
    if isinstance(error, DownloadError):
        return 503
    return 413 if isinstance(error, TooLargeError) else 400


def headers_of(error: HTTPException) -> dict[str, str]:
    return {name: value for name, value in error.get_headers() if name != "Content-Type"}


def wants_json() -> bool:
    """Whether the current request should get its error as JSON."""
    return request.path.startswith("/api/") or request.accept_mimetypes.best == "application/json"


def _http_error(error: HTTPException) -> ResponseReturnValue:
    message = error.description or error.name
    if isinstance(error, RequestEntityTooLarge):
        megabytes = current_app.config["MAX_CONTENT_LENGTH"] / 1e6
        message = f"The upload is too large: the limit is {megabytes:g} MB. Split it into parts."
    return _respond(message, error.code or 500, headers_of(error))


def _respond(
    message: str, status: int, headers: dict[str, str] | None = None
) -> ResponseReturnValue:
    if wants_json():
        return {"error": message}, status, headers or {}
    return render_template("error.html", error=message, status=status), status, headers or {}
