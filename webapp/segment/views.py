import io
import math
from pathlib import Path, PurePath

from flask import (
    Blueprint,
    abort,
    current_app,
    get_template_attribute,
    render_template,
    request,
    send_file,
)
from flask.typing import ResponseReturnValue

from textseg_core.documents.document import Document
from textseg_core.documents.reading import SUFFIXES, from_paste, read_document
from textseg_core.errors import InputError, TooLargeError
from textseg_core.segmentation.exports import FORMATS, export_bytes
from textseg_core.segmentation.options import CutOptions
from textseg_core.segmentation.results import Segmentation
from webapp.catalogue import catalogue
from webapp.errors import status_of, wants_json
from webapp.segment.forms import (
    AUTOMATIC,
    CutForm,
    DocumentForm,
    on_slider,
    read_signed_analysis,
    sign_analysis,
)
from webapp.segment.presenter import ReadingView

blueprint = Blueprint("segment", __name__)

SAMPLES = {
    "island.txt": "An article",
    "allotment.md": "Notes with headings",
    "talk.srt": "Captions of a talk",
}


@blueprint.route("/segment", methods=["GET", "POST"])
def page() -> ResponseReturnValue:
    form = DocumentForm()
    try:
        document = _document(form)
        if document is None:
            return _render(form)
        kind = None if form.kind.data == AUTOMATIC else form.kind.data
        result = catalogue().segmenter(form.model.data).segment(document, kind=kind)
    except InputError as error:
        return _render(form, error=error)
    controls = CutForm(
        formdata=None,
        analysis=sign_analysis(result.analysis),
        kind=form.kind.data,
        threshold=on_slider(result.threshold),
    )
    return _render(form, result, controls)


@blueprint.get("/segment/progress")
def progress() -> ResponseReturnValue:
    """For a form that is waiting on its model's base. Asking starts no download."""
    models = catalogue()
    base = models.missing_base(models.choose(request.args.get("model"), "segmentation"))
    download = models.downloads.latest(base) if base else None
    if not (base and download and download.running):
        return {}
    done = download.share * base.megabytes
    return {"label": f"Downloading the model: {done:,.0f} of {base.megabytes:,.0f} MB"}


@blueprint.post("/segment/recut")
def recut() -> ResponseReturnValue:
    """The slider, the clicks between sentences and the downloads, with or without JavaScript."""
    controls = CutForm()
    analysis = read_signed_analysis(controls.analysis.data or "")
    form = DocumentForm(formdata=None, model=analysis.model, kind=controls.kind.data)
    try:
        controls.check()
        controls.apply_click()
        options = _fit_for_the_page(controls.options(analysis), analysis.document)
        # The slider starts among the default's scores, and would jump if it left their scale.
        result = analysis.cut(options, by_score=True)
        if controls.download.data:
            return _download(result, controls.download.data)
    except InputError as error:
        if wants_json():
            raise
        return _render(form, analysis.cut(CutOptions()), controls, error)
    if wants_json():
        return _changes(ReadingView(result), controls)
    return _render(form, result, controls)


def _document(form: DocumentForm) -> Document | None:
    if request.method != "POST":
        sample = request.args.get("sample")
        if sample is not None and sample not in SAMPLES:
            abort(404, "There is no such sample.")
        return read_document(Path(__file__).parents[1] / "samples" / sample) if sample else None
    form.check()
    if upload := form.file.data:
        document = read_document(
            upload.stream, (form.encoding.data or "").strip(), name=upload.filename
        )
    else:
        document = from_paste(form.text.data or "")
    if not document.sentences:
        raise InputError("The document is empty. Choose a file that has text, or paste some.")
    if len(document.sentences) > (most := current_app.config["MAX_PAGE_SENTENCES"]):
        raise TooLargeError(
            f"The page shows up to {most:,} sentences. Use `textseg segment` for more."
        )
    return document


def _fit_for_the_page(options: CutOptions, document: Document) -> CutOptions:
    least = math.ceil(len(document.text) / current_app.config["MAX_PAGE_SENTENCES"])
    if options.max_chars is not None and options.max_chars < least:
        raise InputError(
            f"That makes more segments than the page shows. Allow at least {least:,} characters, "
            "or use `textseg segment`."
        )
    return options


def _download(result: Segmentation, format: str) -> ResponseReturnValue:
    content = io.BytesIO(export_bytes(result, format))
    stem = "".join(filter(str.isprintable, PurePath(result.analysis.document.name).stem[:100]))
    name = f"{stem or 'text'}-segments{FORMATS[format].suffix}"
    return send_file(content, FORMATS[format].media_type, as_attachment=True, download_name=name)


def _changes(view: ReadingView, controls: CutForm) -> ResponseReturnValue:
    """The parts of the page to replace, by id, and the rules to put between its rows."""

    def part(name: str, *arguments: object) -> str:
        return str(get_template_attribute("segment/parts.html", name)(*arguments))

    parts = {name: part(name, view) for name in ("summary", "chart", "outline", "advice")}
    parts["manual"] = part("manual", controls)
    if request.form.get("rows_key") != view.rows_key:
        return {"parts": parts | {"rows": part("rows", view)}}
    return {"parts": parts, "rules": {row: part("rule", rule) for row, rule in view.rules.items()}}


def _render(
    form: DocumentForm,
    result: Segmentation | None = None,
    controls: CutForm | None = None,
    error: InputError | None = None,
) -> ResponseReturnValue:
    page = render_template(
        "segment/page.html",
        form=form,
        view=ReadingView(result) if result else None,
        controls=controls,
        error=error,
        samples=SAMPLES,
        suffixes=SUFFIXES,
        models=catalogue().labels("segmentation"),
    )
    return page, status_of(error) if error else 200
