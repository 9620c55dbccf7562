"""Where `textseg segment` puts its results."""

import hashlib
import json
import os
import sys
from pathlib import Path

from textseg_core.cli.terminal import printable, styled
from textseg_core.errors import InputError
from textseg_core.files import write_atomically
from textseg_core.segmentation.exports import FORMATS, export, export_bytes, location
from textseg_core.segmentation.results import Segmentation

MANIFEST = ".textseg-written"


class FolderOutput:
    """Writes a file for each document, and replaces only what the command itself wrote.

    A hidden manifest has a checksum of each result's name and content, so a result that the user
    has edited counts as theirs.
    """

    def __init__(self, folder: Path, format: str) -> None:
        self._folder, self._format = folder, format
        self._resolved = Path(os.path.realpath(folder))  # `resolve` raises on a looping link
        self._manifest = folder / MANIFEST
        self._known = set(self._manifest.read_bytes().split() if self._manifest.exists() else ())
        self._written: set[Path] = set()

    def holds(self, path: Path) -> bool:
        """Whether the file is one of this folder's results, and so no document to read."""
        return path.resolve().is_relative_to(self._resolved) and self._wrote(path)

    def write(self, result: Segmentation, relative: Path) -> None:
        """Write the result of the document at `relative`, or raise `InputError`."""
        # Keeping the source's suffix tells report.pdf from report.md, and spares the source itself.
        path = self._folder / f"{relative}{FORMATS[self._format].suffix}"
        if path in self._written:
            raise InputError(f"Another document has the same name and was written to {path}.")
        content = export_bytes(result, self._format)
        try:
            if os.path.lexists(path) and not self._wrote(path) and path.read_bytes() != content:
                raise InputError(
                    f"{path} is in the way: this command did not write it, or it was edited since. "
                    "Move it, or choose another --out."
                )
            # The manifest goes first, so that a killed run leaves no result that it does not know.
            self._remember(_checksum(path, content))
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from None
        write_atomically(path, content)
        self._written.add(path)

    def finish(self) -> None:
        """Say how many files were written."""
        print(f"Wrote {len(self._written)} files to {self._folder}.", file=sys.stderr)

    def _wrote(self, path: Path) -> bool:
        """Whether the file is an unchanged result of this run or an earlier one."""
        try:
            return bool(self._known) and _checksum(path, path.read_bytes()) in self._known
        except OSError:
            return False

    def _remember(self, checksum: bytes) -> None:
        if checksum not in self._known:
            self._folder.mkdir(parents=True, exist_ok=True)
            with self._manifest.open("ab") as file:
                file.write(b"\n" + checksum)  # a line that was cut short then spoils no other
            self._known.add(checksum)


class ScreenOutput:
    """Prints the results. Those of several documents make one JSON array or CSV table."""

    def __init__(self, format: str, several: bool) -> None:
        self.format, self.several = format, several
        self.started = False

    def write(self, result: Segmentation, relative: Path) -> None:
        """Print one document's result."""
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
        """Close the JSON array, if there is one."""
        if self.format == "json" and self.several:
            print("]" if self.started else "[]")

    def _show(self, result: Segmentation) -> None:
        if self.several:
            print(styled(printable(result.analysis.document.name), bold=True, underline=True))
        probability = {sentence.end: sentence.probability for sentence in result.sentences}
        for number, segment in enumerate(result.segments, start=1):
            why = f"{segment.reason}, p = {probability[segment.start]:.2f}" if segment.start else ""
            title = styled(f"== {number}. {printable(segment.label)} ==", fg="cyan", bold=True)
            notes = "; ".join(filter(None, [location(segment), why]))
            print(title + (styled(f" ({notes})", dim=True) if notes else ""))
            print(printable(segment.text.strip()), end="\n\n")
        if agreement := result.agreement:
            print(
                f"The cuts match {agreement.matched} of the author's {len(agreement.headings)} "
                f"section breaks: Pk {agreement.pk}, F1 {agreement.f1}."
            )


def _checksum(path: Path, content: bytes) -> bytes:
    return hashlib.sha256(os.fsencode(path.name) + b"/" + content).hexdigest().encode()
