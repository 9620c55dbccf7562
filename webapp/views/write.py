from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from textseg_core.errors import InputError
from textseg_core.writing import brief
from textseg_core.writing.results import word_changes
from webapp.catalogue import catalogue
from webapp.errors import status_of
from webapp.forms import StoryForm

blueprint = Blueprint("write", __name__)

SAMPLES = ("The Camping Trip", "A New Puppy", "The Birthday Cake", "Snow Day")


@blueprint.route("/write", methods=["GET", "POST"])
def page() -> ResponseReturnValue:
    form = StoryForm(title=request.args.get("title"))
    story, error = None, None
    try:
        if request.method == "POST":
            form.check()
        if request.method == "POST" or "title" in request.args:
            story = catalogue().writer(form.model.data).write(**form.arguments())
    except InputError as raised:
        error = raised
    html = render_template(
        "write.html",
        form=form,
        story=story,
        error=error,
        samples=SAMPLES,
        limits=brief,
        models=catalogue().names("writing"),
        word_changes=word_changes,
    )
    return html, status_of(error) if error else 200
