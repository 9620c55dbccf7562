"""The write page's one form. It holds all the page's state, so the server keeps none."""

from typing import Any

from flask import request
from msgspec import inspect
from wtforms import Field, FloatField, HiddenField, IntegerField, StringField
from wtforms.validators import Length, Optional
from wtforms.widgets import NumberInput

from textseg_core.writing.options import MAX_DRAFT, MAX_SEED, OPTIONS, Option, split_draft
from textseg_core.writing.results import Story
from webapp.forms import Form, TypedTextField

_MOST_ENTRIES = 50
# The page makes the other three from the story that it shows.
_SETTINGS = [option for option in OPTIONS if option.name not in ("storyline", "draft", "locked")]


class ListField(Field):
    """Several inputs of one name, such as the storyline's words."""

    def process_formdata(self, values: list[str]) -> None:
        """Keep the values in order, each on one line."""
        self.data = [" ".join(value.split()) for value in values[:_MOST_ENTRIES]]


class SwitchField(Field):
    """On unless it is turned off. A hidden "off" before the checkbox stands for an empty box."""

    def process_formdata(self, values: list[str]) -> None:
        """The last value decides."""
        self.data = values[-1:] != ["off"]


def _field_for(option: Option) -> Field:
    label, default = option.label, option.default
    match option.type:
        case inspect.BoolType():
            return SwitchField(label, default=default)
        case inspect.IntType(ge=least, le=most):
            widget = NumberInput(min=least, max=most)
            return IntegerField(label, [Optional()], default=default, widget=widget)
        case inspect.FloatType(ge=least, le=most):
            widget = NumberInput(step="any", min=least, max=most)
            return FloatField(label, [Optional()], default=default, widget=widget)
        case _:
            return StringField(label, default=default or "")


_SettingsForm: Any = type("SettingsForm", (Form,), {o.name: _field_for(o) for o in _SETTINGS})


class StoryForm(_SettingsForm):
    """A field for each of the writer's settings, the story on the page, and the pressed button."""

    model = StringField("Model")
    own_draft = TypedTextField("Your draft", [Length(max=MAX_DRAFT)], default="")

    # The story on the page, as the user has changed it, and enough to tell what they changed.
    storyline = ListField(default=list)
    sentences = ListField(default=list)
    locks = ListField(default=list)
    shown_title = HiddenField(default="")
    shown_storyline = HiddenField(default="")

    # The button that was pressed. `pending` remembers it while the page asks about a download.
    step = StringField()
    pending = HiddenField()
    download = StringField()
    instead = StringField()

    @classmethod
    def from_request(cls) -> "StoryForm":
        """The form as it was posted, or as a link's query gives it."""
        form = cls() if request.method == "POST" else cls(request.args)
        form.step.data = form.step.data or form.pending.data or "write"
        if form.instead.data:
            form.model.data, form.schema.data = form.instead.data, "static"
        return form

    def validate_csrf_token(self, field: Field) -> None:
        """Let a link do without a token."""
        if request.method != "POST":  # a link has no token, and can start no download
            field.errors.clear()

    def arguments(self, length: int) -> dict[str, Any]:
        """For `Writer.stream`. A blank field leaves its default."""
        step, words = self.step.data, self.storyline.data
        settings = {option.name: self[option.name] for option in _SETTINGS}
        given = {name: f.default if f.data is None else f.data for name, f in settings.items()}
        passes, seed = given["passes"], given["seed"]
        # The same seed would give the same story, or try the same rewrites again.
        if step in ("another", "passes") and 0 <= seed <= MAX_SEED:
            seed = (seed + 1) % (MAX_SEED + 1)
        # Enter in a storyline word presses the form's first button, so that one takes edits too.
        edited = step == "write" and " ".join(filter(None, words)) != self.shown_storyline.data
        draft = None
        if step == "draft":
            draft = split_draft(self.own_draft.data, length)
        elif step == "passes":
            draft = self.sentences.data
        sentences = enumerate(self.sentences.data if self._same_story() else ())
        return given | {
            "passes": passes if draft is None else passes or 1,
            "seed": seed,
            "storyline": words if any(words) and (edited or step in ("plan", "passes")) else None,
            "draft": draft,
            "locked": {place: text for place, text in sentences if str(place) in self.locks.data},
            "search": self.search.data.split(","),
        }

    def begin(self, seed: int) -> None:
        """Drop what belongs to the story before."""
        if not self._same_story():
            self.sentences.data, self.locks.data = [], []
        self.seed.data, self.seed.raw_data = seed, None
        self.shown_title.data = self.title.data

    def show_storyline(self, words: tuple[str, ...], length: int) -> None:
        """Put the words so far on the page, with blanks up to `length`."""
        self.storyline.data = [*words, *[""] * (length - len(words))]
        self.shown_storyline.data = " ".join(words)

    def show_story(self, story: Story) -> None:
        """Put a finished story's storyline and sentences on the page."""
        self.show_storyline(story.storyline, len(story.storyline))
        self.sentences.data = list(story.drafts[-1].sentences)

    def query(self) -> dict[str, list[str]]:
        """The request as an address's query, without the field that starts a download."""
        left_out = ("csrf_token", "download", "pending")
        given = {f.name: f.raw_data for f in self if f.raw_data and f.name not in left_out}
        return given | {"step": [self.step.data]}

    def _same_story(self) -> bool:
        if self.step.data == "write":
            return self.title.data == self.shown_title.data
        return self.step.data != "draft"
