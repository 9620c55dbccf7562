"""Serve TextSeg Studio with waitress."""

import argparse
import sys
import threading
from collections.abc import Sequence
from typing import Any

import waitress
from flask import Flask

from textseg_core.errors import InputError
from webapp import create_app
from webapp.catalogue import Catalogue

SPARE_THREADS = 32  # beside one for each seat in the queue, so that writing starves no other page


def create_server(app: Flask, host: str, port: int) -> Any:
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


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="textseg-web", description=__doc__)
    parser.add_argument("--host", default="127.0.0.1", help="(default: 127.0.0.1)")
    parser.add_argument("--port", type=int, default=8000, help="(default: 8000)")
    args = parser.parse_args(argv)
    if not 0 <= args.port <= 65535:
        parser.error("--port must be from 0 to 65535")
    try:
        app = create_app()
        server = create_server(app, args.host, args.port)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except (OSError, ValueError) as error:
        print(f"error: cannot listen on {args.host}:{args.port}: {error}", file=sys.stderr)
        return 1
    port = getattr(server, "effective_port", args.port)
    print(f"TextSeg Studio is at http://{args.host}:{port} (Ctrl+C stops it)", flush=True)
    threading.Thread(target=_preload, args=(app.extensions["catalogue"],), daemon=True).start()
    server.run()
    return 0


def _preload(catalogue: Catalogue) -> None:
    """Spares the first visitor the wait for torch and the weights."""
    try:
        catalogue.preload()
    except InputError as error:
        print(f"warning: {error}", file=sys.stderr)
