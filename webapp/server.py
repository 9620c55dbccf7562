"""Serve TextSeg Studio with waitress."""

import threading
from typing import Any

import click
import waitress
from flask import Flask

from textseg_core.cli.terminal import COMMAND_SETTINGS, report_error, report_warning
from textseg_core.errors import InputError
from webapp import create_app
from webapp.catalogue import Catalogue

SPARE_THREADS = 32  # beside one for each slot in the queue, so that writing starves no other page


def create_server(app: Flask, host: str, port: int) -> Any:
    """A waitress server for the app, listening but not yet running."""
    return waitress.create_server(
        app,
        host=host,
        port=port,
        threads=app.config["QUEUE_SIZE"] + SPARE_THREADS,
        connection_limit=500,  # a browser holds six open
        clear_untrusted_proxy_headers=not app.config["BEHIND_PROXY"],
        channel_request_lookahead=1,  # or waitress would not notice that a client has gone
        # Above the app's limit, so that the refusal a user usually meets is the app's clearer one.
        max_request_body_size=3 * app.config["MAX_CONTENT_LENGTH"],
    )


@click.command("textseg-web", context_settings=COMMAND_SETTINGS)
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="0 takes a free one.")
def main(host: str, port: int) -> None:
    """Serve TextSeg Studio's pages and API."""
    try:
        app = create_app()
        server = create_server(app, host, port)
    except InputError as error:
        report_error(str(error))
        raise SystemExit(1) from None
    except (OSError, ValueError) as error:
        report_error(f"cannot listen on {host}:{port}: {error}")
        raise SystemExit(1) from None
    port = getattr(server, "effective_port", port)
    print(f"TextSeg Studio is at http://{host}:{port} (Ctrl+C stops it)", flush=True)
    threading.Thread(target=_preload, args=(app.extensions["catalogue"],), daemon=True).start()
    server.run()


def _preload(catalogue: Catalogue) -> None:
    """Spares the first visitor the wait for torch and the weights."""
    try:
        catalogue.preload()
    except InputError as error:
        report_warning(str(error))
