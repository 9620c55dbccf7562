"""The segment page's forms. They parse, and the core checks what the values mean."""

import base64
import zlib

import msgspec
from flask import current_app
from flask_wtf.file import FileField
from itsdangerous import BadSignature, Signer
from wtforms import (
    BooleanField,
    FloatField,
    HiddenField,
    IntegerField,
    SelectField,
    StringField,
)
from wtforms.validators import Optional
from wtforms.widgets import HiddenInput, NumberInput, RangeInput

from textseg_core.errors import InputError
from textseg_core.segmentation.kinds import KINDS
from textseg_core.segmentation.options import CutOptions
from textseg_core.segmentation.results import Analysis
from webapp.forms import EXPIRED, Form, TypedTextField

SLIDER_STEP = 0.01
AUTOMATIC = "automatic"


class OffsetsField(HiddenField):
    """A set of offsets, separated by spaces."""

    def process_formdata(self, values: list[str]) -> None:
        """Parse the offsets."""
        try:
            self.data = {int(offset) for value in values for offset in value.split()}
        except ValueError:
            raise ValueError("not a list of offsets.") from None

    def _value(self) -> str:
        return " ".join(map(str, sorted(self.data)))


class DocumentForm(Form):
    """A document to segment, uploaded or pasted."""

    file = FileField("Upload a document")
    text = TypedTextField("Or paste text")
    kind = SelectField("Kind of text", choices=[AUTOMATIC, *KINDS], default=AUTOMATIC)
    encoding = StringField("Encoding")
    model = StringField("Model")


class CutForm(Form):
    """The controls beside a result. It holds the signed analysis, so it needs no model."""

    analysis = HiddenField()
    kind = HiddenField()  # only so that the menu keeps it for the next document
    threshold = FloatField("Threshold", [Optional()], widget=RangeInput(step=SLIDER_STEP))
    n_segments = IntegerField("Exact number", [Optional()])
    min_chars = IntegerField("Min. characters", [Optional()])
    max_chars = IntegerField("Max. characters", [Optional()])
    min_seconds = FloatField("Min. seconds", [Optional()], widget=NumberInput(step="any"))
    max_seconds = FloatField("Max. seconds", [Optional()], widget=NumberInput(step="any"))
    ignore_headings = BooleanField("Ignore headings and compare with them")
    split_at = OffsetsField("Added boundaries", default=set)
    join_at = OffsetsField("Removed boundaries", default=set)
    # The button that was pressed, if any.
    split = IntegerField("Boundary", [Optional()], widget=HiddenInput())
    join = IntegerField("Boundary", [Optional()], widget=HiddenInput())
    undo = BooleanField()
    download = StringField()

    def apply_click(self) -> None:
        """Fold the pressed button into the boundaries that the user has set."""
        split, join = {self.split.data} - {None}, {self.join.data} - {None}
        self.split_at.data = set() if self.undo.data else (self.split_at.data | split) - join
        self.join_at.data = set() if self.undo.data else (self.join_at.data | join) - split

    def options(self, analysis: Analysis) -> CutOptions:
        """The cutting options that the controls show. A slider at its first place sets nothing."""
        is_unmoved = self.threshold.data == on_slider(analysis.default_threshold())
        return CutOptions(
            threshold=None if is_unmoved else self.threshold.data,
            n_segments=self.n_segments.data,
            min_chars=self.min_chars.data,
            max_chars=self.max_chars.data,
            min_seconds=self.min_seconds.data,
            max_seconds=self.max_seconds.data,
            headings=not self.ignore_headings.data,
            split_at=self.split_at.data,
            join_at=self.join_at.data,
        )


def on_slider(threshold: float) -> float:
    """The nearest value that the slider can show."""
    return round(round(threshold / SLIDER_STEP) * SLIDER_STEP, 6)


def sign_analysis(analysis: Analysis) -> str:
    """The analysis as a signed string that the page holds, so that the server keeps nothing."""
    packed = zlib.compress(msgspec.msgpack.encode(analysis), level=1)
    return _signer().sign(base64.urlsafe_b64encode(packed)).decode()


def read_signed_analysis(signed: str) -> Analysis:
    """The analysis that a page sent back, if this server's key signed it."""
    try:
        packed = base64.urlsafe_b64decode(_signer().unsign(signed))
    except BadSignature:
        raise InputError(f"{EXPIRED} Open the document again.") from None
    return msgspec.msgpack.decode(zlib.decompress(packed), type=Analysis)


def _signer() -> Signer:
    return Signer(current_app.config["SECRET_KEY"], salt="analysis")
