"""Serve TextSeg Studio with waitress."""

import argparse
import sys
from collections.abc import Sequence

import waitress

from textseg_core.errors import InputError
from webapp import create_app


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="textseg-web", description=__doc__)
    parser.add_argument("--host", default="127.0.0.1", help="(default: 127.0.0.1)")
    parser.add_argument("--port", type=int, default=8000, help="(default: 8000)")
    args = parser.parse_args(argv)
    if not 0 <= args.port <= 65535:
        parser.error("--port must be from 0 to 65535")
    try:
        app = create_app()
        # Above the app's limit, so that the refusal a user usually meets is the app's clearer one.
        most = 3 * app.config["MAX_CONTENT_LENGTH"]
        server = waitress.create_server(
            app, host=args.host, port=args.port, threads=8, max_request_body_size=most
        )
        # Loading now spares the first visitor the wait for torch.
        app.extensions["catalogue"].segmenter()
        app.extensions["catalogue"].writer()
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except (OSError, ValueError) as error:
        print(f"error: cannot listen on {args.host}:{args.port}: {error}", file=sys.stderr)
        return 1
    port = getattr(server, "effective_port", args.port)
    print(f"TextSeg Studio is at http://{args.host}:{port} (Ctrl+C stops it)", flush=True)
    server.run()
    return 0
