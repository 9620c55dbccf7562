"""TextSeg Studio's pages and JSON API."""

from collections.abc import Mapping
from pathlib import Path

from flask import Flask, Response
from werkzeug.middleware.proxy_fix import ProxyFix

from webapp import catalogue, errors, home, models, queue, settings
from webapp.api import views as api
from webapp.segment import views as segment
from webapp.write import views as write

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src-attr 'unsafe-inline'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def create_app(config: Mapping[str, object] | None = None) -> Flask:
    """The WSGI application. `config` overrides the settings that the environment gives."""
    # A wheel has the templates and static files inside the package; a checkout, beside it.
    package = Path(__file__).parent
    root = package if (package / "templates").is_dir() else package.parent
    app = Flask(__name__, template_folder=root / "templates", static_folder=root / "static")
    app.config.from_mapping(settings.from_environment(), **(config or {}))
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    if app.config["BEHIND_PROXY"]:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_host=1, x_prefix=1)  # type: ignore[method-assign]

    catalogue.init_app(app)
    queue.init_app(app)
    errors.init_app(app)
    for view in (home, segment, write, models, api):
        app.register_blueprint(view.blueprint)

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return app
