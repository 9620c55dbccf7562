"""The server's settings. `create_app` can override any of them."""

import os
import secrets
from typing import Any

from textseg_core.documents.limits import MAX_BYTES
from textseg_core.schema import Positive, parse


def from_environment() -> dict[str, object]:
    """Flask's config, with the `TEXTSEG_` variables applied."""
    return {
        "SECRET_KEY": os.environ.get("TEXTSEG_SECRET_KEY") or secrets.token_hex(32),
        # Checkpoint folders to offer beside the shipped models, each under its folder's name.
        "MODEL_FOLDERS": [p for p in os.environ.get("TEXTSEG_MODELS", "").split(os.pathsep) if p],
        "QUEUE_SIZE": _variable("TEXTSEG_QUEUE", Positive, 32),
        "BEHIND_PROXY": _variable("TEXTSEG_PROXY", bool, False),
        "MAX_CONTENT_LENGTH": MAX_BYTES,
        "MAX_FORM_MEMORY_SIZE": MAX_BYTES,  # Flask's own limit on a pasted text is 500 kB
        "MAX_PAGE_SENTENCES": 100_000,
        "SESSION_COOKIE_NAME": "textseg",
        "SESSION_COOKIE_SAMESITE": "Lax",
        "WTF_CSRF_TIME_LIMIT": None,  # a long document stays open for hours
    }


def _variable(name: str, kind: Any, default: object) -> object:
    return parse(os.environ.get(name) or default, kind, name, from_strings=True)
