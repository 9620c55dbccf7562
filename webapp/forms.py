"""The pages' forms. They parse; the core checks what the values mean."""

from flask_wtf import FlaskForm
from flask_wtf.file import FileField
from wtforms import (
    BooleanField,
    FloatField,
    HiddenField,
    IntegerField,
    SelectField,
    StringField,
    TextAreaField,
)
from wtforms.validators import Optional
from wtforms.widgets import HiddenInput, RangeInput

from textseg_core.errors import InputError
from textseg_core.segmentation.kinds import KINDS
from textseg_core.segmentation.options import CutOptions

EXPIRED = "The page has expired, perhaps because the server restarted."


class Form(FlaskForm):
    def check(self) -> None:
        if self.validate():
            return
        if "csrf_token" in self.errors:
            raise InputError(f"{EXPIRED} Send it again; cookies must be on.")
        name, messages = next(iter(self.errors.items()))
        raise InputError(f"{self[name].label.text}: {messages[0]}")


class OffsetsField(HiddenField):
    def process_formdata(self, values: list[str]) -> None:
        try:
            self.data = {int(offset) for value in values for offset in value.split()}
        except ValueError:
            raise ValueError("not a list of offsets.") from None

    def _value(self) -> str:
        return " ".join(map(str, sorted(self.data)))


class DocumentForm(Form):
    file = FileField("Upload a document")
    text = TextAreaField("Or paste text")
    kind = SelectField("Kind of text", choices=KINDS, default="article")
    encoding = StringField("Encoding")
    model = StringField("Model")


class CutForm(Form):
    analysis = HiddenField()
    kind = HiddenField()  # only so that the menu keeps it for the next document
    threshold = FloatField("Threshold", [Optional()], widget=RangeInput(step=0.01))
    n_segments = IntegerField("Exact number", [Optional()])
    min_chars = IntegerField("Min. characters", [Optional()])
    max_chars = IntegerField("Max. characters", [Optional()])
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

    def options(self) -> CutOptions:
        return CutOptions(
            threshold=self.threshold.data,
            n_segments=self.n_segments.data,
            min_chars=self.min_chars.data,
            max_chars=self.max_chars.data,
            headings=not self.ignore_headings.data,
            split_at=self.split_at.data,
            join_at=self.join_at.data,
        )
