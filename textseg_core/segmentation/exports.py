"""A segmentation as a file."""

import csv
import html
import io
import json
import re
from bisect import bisect_right
from collections.abc import Callable
from pathlib import PurePath
from typing import NamedTuple

import msgspec

from textseg_core.errors import InputError
from textseg_core.segmentation.corpus import Record, Section
from textseg_core.segmentation.markdown_export import write_markdown
from textseg_core.segmentation.results import Segment, Segmentation

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


class Format(NamedTuple):
    title: str
    suffix: str
    media_type: str
    write: Callable[[Segmentation], str]
    timed: bool = False


def export(result: Segmentation, format: str) -> str:
    """The result as text, json, jsonl, csv, markdown, chapters, vtt or training."""
    if format not in FORMATS:
        raise InputError(f"Unknown format {format!r}. Choose {', '.join(FORMATS)}.")
    if FORMATS[format].timed and not result.analysis.document.cues:
        raise InputError(
            f"The {format} format needs times, so the input must be SRT or VTT captions."
        )
    return FORMATS[format].write(result)


def export_bytes(result: Segmentation, format: str) -> bytes:
    """UTF-8. Excel reads a CSV file as that only if it has a byte-order mark."""
    encoding = "utf-8-sig" if format == "csv" else "utf-8"
    return export(result, format).encode(encoding, errors="backslashreplace")


def clock(seconds: float) -> str:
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

    times = [segment.start_time or 0 for segment in result.segments]
    times.append(result.segments[-1].end_time or 0)
    return "WEBVTT\n" + "".join(
        f"\n{n}\n{stamp(times[n - 1])} --> {stamp(times[n])}\n{html.escape(segment.label, False)}\n"
        for n, segment in enumerate(result.segments, start=1)
    )


def _training(result: Segmentation) -> str:
    """One corpus record, of the prose alone: a heading would give its boundary away."""
    document = result.analysis.document
    sections = [Section([], segment.label, paragraph_starts=[]) for segment in result.segments]
    block_starts = [block.start for block in document.blocks]
    for sentence in result.sentences:
        block = document.blocks[bisect_right(block_starts, sentence.start) - 1]
        section = sections[sentence.segment]
        if block.is_prose:
            if sentence.start == block.start and not block.attached and len(document.blocks) > 1:
                section.paragraph_starts.append(len(section.sentences))
            section.sentences.append(" ".join(result.text[sentence.start : sentence.end].split()))
    record = Record(id=document.name, title=PurePath(document.name).stem, sections=sections)
    return json.dumps(msgspec.to_builtins(record)) + "\n"


FORMATS = {
    "text": Format("Plain text", ".txt", "text/plain", _text),
    "markdown": Format("Markdown", ".md", "text/markdown", write_markdown),
    "json": Format("JSON", ".json", "application/json", _json),
    "jsonl": Format("JSON Lines", ".jsonl", "application/jsonl", _jsonl),
    "csv": Format("CSV", ".csv", "text/csv", _csv),
    "chapters": Format("Video chapters", ".chapters.txt", "text/plain", _chapters, timed=True),
    "vtt": Format("WebVTT chapters", ".chapters.vtt", "text/vtt", _vtt, timed=True),
    "training": Format("Training data", ".training.jsonl", "application/jsonl", _training),
}
