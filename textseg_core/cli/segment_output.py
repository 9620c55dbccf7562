"""Where `textseg segment` puts its results."""

import json
import sys
from pathlib import Path

from termcolor import colored

from textseg_core.cli.terminal import printable
from textseg_core.errors import InputError
from textseg_core.segmentation.exports import FORMATS, export, export_bytes, location
from textseg_core.segmentation.results import Segmentation


class FolderOutput:
    def __init__(self, folder: Path, format: str) -> None:
        self.folder, self.format = folder, format
        self.written: set[Path] = set()

    def write(self, result: Segmentation, relative: Path) -> None:
        # Keeping the source's suffix tells report.pdf from report.md, and spares the source itself.
        path = self.folder / f"{relative}{FORMATS[self.format].suffix}"
        if path in self.written:
            raise InputError(f"Another document has the same name and was written to {path}.")
        content = export_bytes(result, self.format)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        self.written.add(path)

    def finish(self) -> None:
        print(f"Wrote {len(self.written)} files to {self.folder}.", file=sys.stderr)


class ScreenOutput:
    def __init__(self, format: str, several: bool) -> None:
        self.format, self.several = format, several
        self.started = False

    def write(self, result: Segmentation, relative: Path) -> None:
        if self.format == "text":
            self._show(result)
        elif self.format == "json" and self.several:
            entry = {"source": result.analysis.document.name, **result.to_dict()}
            sys.stdout.write((",\n" if self.started else "[") + json.dumps(entry))
        else:
            content = export(result, self.format)
            header_is_out = self.format == "csv" and self.started
            sys.stdout.write(content.split("\r\n", 1)[1] if header_is_out else content)
        self.started = True

    def finish(self) -> None:
        if self.format == "json" and self.several:
            print("]" if self.started else "[]")

    def _show(self, result: Segmentation) -> None:
        if self.several:
            print(colored(printable(result.analysis.document.name), attrs=["bold", "underline"]))
        chance = {sentence.end: sentence.probability for sentence in result.sentences}
        for number, segment in enumerate(result.segments, start=1):
            why = f"{segment.reason}, p = {chance[segment.start]:.2f}" if segment.start else ""
            title = colored(f"== {number}. {printable(segment.label)} ==", "cyan", attrs=["bold"])
            notes = "; ".join(filter(None, [location(segment), why]))
            print(title + (colored(f" ({notes})", attrs=["dark"]) if notes else ""))
            print(printable(segment.text.strip()), end="\n\n")
        if agreement := result.agreement:
            print(
                f"The cuts match {agreement.matched} of the author's {len(agreement.headings)} "
                f"section breaks: Pk {agreement.pk}, F1 {agreement.f1}."
            )
