"""Bases on their way to this computer. Each has one download, however many requests ask."""

import threading

from textseg_core import hub
from textseg_core.errors import DownloadError


class Download:
    """It has a thread of its own, so it outlives the request that started it."""

    def __init__(self, base: hub.Base) -> None:
        self.share = 0.0
        self.error: str | None = None
        self._thread = threading.Thread(target=self._fetch, args=(base,), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def wait(self) -> None:
        self._thread.join()
        if self.error:
            raise DownloadError(self.error)

    def _fetch(self, base: hub.Base) -> None:
        try:
            hub.fetch(base, self._advance)
        except DownloadError as error:
            self.error = str(error)

    def _advance(self, done: int, total: int) -> None:
        self.share = done / total if total else 0.0


class Downloads:
    def __init__(self) -> None:
        self._latest: dict[tuple[str, str], Download] = {}
        self._starting = threading.RLock()

    def latest(self, base: hub.Base) -> Download | None:
        with self._starting:
            return self._latest.get((base.name, base.revision))

    def start(self, base: hub.Base) -> Download:
        """Join the running download, or else begin one."""
        with self._starting:
            download = self.latest(base)
            if not (download and download.running):
                download = self._latest[base.name, base.revision] = Download(base)
            return download
