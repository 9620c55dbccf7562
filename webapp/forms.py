"""What the pages' forms share."""

from flask_wtf import FlaskForm
from wtforms import TextAreaField

from textseg_core.errors import InputError

EXPIRED = "The page has expired, perhaps because the server restarted."


class TypedTextField(TextAreaField):
    """The text as its box shows it. A browser sends each of its line breaks as CRLF."""

    def process_formdata(self, values: list[str]) -> None:
        """Turn each CRLF back into one line feed."""
        super().process_formdata([value.replace("\r\n", "\n") for value in values])


class Form(FlaskForm):
    """A form whose first error is raised, so that it is shown like any other."""

    def check(self) -> None:
        """Raise `InputError` if the form has expired or a field cannot be parsed."""
        if self.validate():
            return
        if "csrf_token" in self.errors:
            raise InputError(f"{EXPIRED} Send it again; cookies must be on.")
        name, messages = next(iter(self.errors.items()))
        raise InputError(f"{self[name].label.text}: {messages[0]}")
