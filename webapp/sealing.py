"""An analysis as a signed string that the page holds, so that the server keeps nothing."""

import base64
import zlib

import msgspec
from flask import current_app
from itsdangerous import BadSignature, Signer

from textseg_core.errors import InputError
from textseg_core.segmentation.results import Analysis
from webapp.forms import EXPIRED


def seal(analysis: Analysis) -> str:
    packed = zlib.compress(msgspec.msgpack.encode(analysis), level=1)
    return _signer().sign(base64.urlsafe_b64encode(packed)).decode()


def unseal(sealed: str) -> Analysis:
    try:
        packed = base64.urlsafe_b64decode(_signer().unsign(sealed))
    except BadSignature:
        raise InputError(f"{EXPIRED} Open the document again.") from None
    return msgspec.msgpack.decode(zlib.decompress(packed), type=Analysis)


def _signer() -> Signer:
    return Signer(current_app.config["SECRET_KEY"], salt="analysis")
