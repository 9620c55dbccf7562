"""The write page's one form. It holds all the page's state, so the server keeps none."""

from typing import Any

from flask import request
from wtforms import Field, FloatField, HiddenField, IntegerField, StringField, TextAreaField
from wtforms.validators import Length, Optional
from wtforms.widgets import NumberInput

from textseg_core.writing.brief import MAX_SEED
from textseg_core.writing.results import Story
from textseg_core.writing.typed import MAX_DRAFT, split_draft
from webapp.forms import Form

_MOST_ENTRIES = 50


class ListField(Field):
    def process_formdata(self, values: list[str]) -> None:
        self.data = [" ".join(value.split()) for value in values[:_MOST_ENTRIES]]


class SwitchField(Field):
    """On unless it is turned off. A hidden "off" before the checkbox stands for an empty box."""

    def process_formdata(self, values: list[str]) -> None:
        self.data = values[-1:] != ["off"]


class StoryForm(Form):
    title = StringField("Title", default="")
    passes = IntegerField("Editing passes", [Optional()], default=2)
    seed = IntegerField("Seed", [Optional()], default=0)
    creativity = FloatField("Creativity, 0 to 2", [Optional()], widget=NumberInput(step="any"))
    schema = StringField("Planning", default="static")
    search = StringField("Search, for recurrent models", default="sample")
    model = StringField("Model")
    classroom = SwitchField("Keep it fit for a classroom", default=True)
    own_draft = TextAreaField("Your draft", [Length(max=MAX_DRAFT)], default="")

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
        form = cls() if request.method == "POST" else cls(request.args)
        form.step.data = form.step.data or form.pending.data or "write"
        if form.instead.data:
            form.model.data, form.schema.data = form.instead.data, "static"
        return form

    def validate_csrf_token(self, field: Field) -> None:
        if request.method != "POST":  # a link has no token, and can start no download
            field.errors.clear()

    def arguments(self, length: int) -> dict[str, Any]:
        """For `Writer.stream`. A blank field leaves its default."""
        step, words = self.step.data, self.storyline.data
        passes = self.passes.default if self.passes.data is None else self.passes.data
        seed = self.seed.data or 0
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
        return {
            "title": self.title.data,
            "passes": passes if draft is None else passes or 1,
            "seed": seed,
            "creativity": self.creativity.data,
            "schema": self.schema.data,
            "storyline": words if any(words) and (edited or step in ("plan", "passes")) else None,
            "draft": draft,
            "locked": {place: text for place, text in sentences if str(place) in self.locks.data},
            "classroom": self.classroom.data,
            "search": self.search.data.split(","),
        }

    def begin(self, seed: int) -> None:
        """Drop what belongs to the story before."""
        if not self._same_story():
            self.sentences.data, self.locks.data = [], []
        self.seed.data, self.seed.raw_data = seed, None
        self.shown_title.data = self.title.data

    def show_storyline(self, words: tuple[str, ...], length: int) -> None:
        self.storyline.data = [*words, *[""] * (length - len(words))]
        self.shown_storyline.data = " ".join(words)

    def show_story(self, story: Story) -> None:
        self.show_storyline(story.storyline, len(story.storyline))
        self.sentences.data = list(story.drafts[-1].sentences)

    def query(self) -> dict[str, list[str]]:
        """The request again, for a link to make. A link can never start a download."""
        left_out = ("csrf_token", "download", "pending")
        given = {f.name: f.raw_data for f in self if f.raw_data and f.name not in left_out}
        return given | {"step": [self.step.data]}

    def _same_story(self) -> bool:
        if self.step.data == "write":
            return self.title.data == self.shown_title.data
        return self.step.data != "draft"
