"""A segmentation as a file."""

import csv
import html
import io
import json
import re
from collections.abc import Callable
from typing import NamedTuple

import msgspec

from textseg_core.errors import InputError
from textseg_core.segmentation.cutting.chapters import shortfall
from textseg_core.segmentation.markdown import write_markdown
from textseg_core.segmentation.records import record_of
from textseg_core.segmentation.results import Segment, Segmentation

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


class ExportFormat(NamedTuple):
    """A kind of export. One that is `timed` needs captions."""

    title: str
    suffix: str
    media_type: str
    write: Callable[[Segmentation], str]
    timed: bool = False


def export(result: Segmentation, format: str) -> str:
    """The content of a file that holds the result.

    `format` is "text", "markdown", "json", "jsonl", "csv" or "training", which is a corpus record
    to train on. For captions it may also be "chapters", for a video's description, or "vtt".
    """
    if format not in FORMATS:
        raise InputError(f"Unknown format {format!r}. Choose {', '.join(FORMATS)}.")
    if FORMATS[format].timed and not result.analysis.document.cues:
        raise InputError(
            f"The {format} format needs times, so the input must be captions or a timed transcript."
        )
    return FORMATS[format].write(result)


def export_warnings(result: Segmentation, format: str) -> list[str]:
    """What more to tell whoever asks for this export: a short recording may have few chapters."""
    if format != "chapters":
        return []
    starts, document = [segment.start for segment in result.segments], result.analysis.document
    is_told = shortfall(document, starts, excusing_brevity=True)  # in the result's own warnings
    fault = None if is_told else shortfall(document, starts)
    return [fault] if fault else []


def export_bytes(result: Segmentation, format: str) -> bytes:
    """UTF-8. Excel reads a CSV file as that only if it has a byte-order mark."""
    encoding = "utf-8-sig" if format == "csv" else "utf-8"
    return export(result, format).encode(encoding, errors="backslashreplace")


def clock(seconds: float) -> str:
    """A time such as "1:12" or "1:02:33"."""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def location(segment: Segment) -> str:
    """Such as "pp. 3–4" or "1:12"; empty if the source has neither pages nor times."""
    if segment.pages:
        first, last = segment.pages[0], segment.pages[-1]
        return f"p. {first}" if first == last else f"pp. {first}–{last}"
    return "" if segment.start_time is None else clock(segment.start_time)


def _text(result: Segmentation) -> str:
    return "\n".join(
        f"== {number}. {segment.label} ==\n{segment.text.strip()}\n"
        for number, segment in enumerate(result.segments, start=1)
    )


def _json(result: Segmentation) -> str:
    return json.dumps(result.to_dict()) + "\n"


def _rows(result: Segmentation) -> list[dict[str, object]]:
    source = result.analysis.document.name
    segments = result.to_dict()["segments"]
    return [{"source": source, "segment": index, **row} for index, row in enumerate(segments)]


def _jsonl(result: Segmentation) -> str:
    return "".join(json.dumps(row) + "\n" for row in _rows(result))


def _csv(result: Segmentation) -> str:
    columns = "source segment label reason start end pages start_time end_time text".split()  # noqa: SIM905
    file = io.StringIO()
    # Quoting every cell keeps a semicolon or tab in the text from opening a cell of its own.
    writer = csv.DictWriter(file, columns, quoting=csv.QUOTE_ALL)
    writer.writeheader()
    writer.writerows({name: _cell(value) for name, value in row.items()} for row in _rows(result))
    return file.getvalue()


def _cell(value: object) -> str:
    text = " ".join(map(str, value)) if isinstance(value, list) else str(value)
    return "'" + text if _FORMULA.match(text) else text


def _chapters(result: Segmentation) -> str:
    """For a video's description, where the first chapter must start at 0:00."""
    return "".join(
        f"{clock(index and (segment.start_time or 0))} {segment.label}\n"
        for index, segment in enumerate(result.segments)
    )


def _vtt(result: Segmentation) -> str:
    def stamp(seconds: float) -> str:
        minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
        return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"

    times = [0, *(segment.start_time or 0 for segment in result.segments[1:])]
    times.append(result.segments[-1].end_time or 0)
    return "WEBVTT\n" + "".join(
        f"\n{n}\n{stamp(times[n - 1])} --> {stamp(times[n])}\n{html.escape(segment.label, False)}\n"
        for n, segment in enumerate(result.segments, start=1)
    )


def _training(result: Segmentation) -> str:
    return json.dumps(msgspec.to_builtins(record_of(result))) + "\n"


FORMATS = {
    "text": ExportFormat("Plain text", ".txt", "text/plain", _text),
    "markdown": ExportFormat("Markdown", ".md", "text/markdown", write_markdown),
    "json": ExportFormat("JSON", ".json", "application/json", _json),
    "jsonl": ExportFormat("JSON Lines", ".jsonl", "application/jsonl", _jsonl),
    "csv": ExportFormat("CSV", ".csv", "text/csv", _csv),
    "chapters": ExportFormat(
        "Video chapters", ".chapters.txt", "text/plain", _chapters, timed=True
    ),
    "vtt": ExportFormat("WebVTT chapters", ".chapters.vtt", "text/vtt", _vtt, timed=True),
    "training": ExportFormat("Training data", ".training.jsonl", "application/jsonl", _training),
}
