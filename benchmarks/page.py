"""How the Segment page answers in Chromium with 10,000 sentences on it."""

import argparse
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import waitress
from playwright.sync_api import Page, sync_playwright

from benchmarks.texts import prose
from webapp import create_app

_NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
_WATCH = """window.longest = 0;
new PerformanceObserver((tasks) => {
  longest = Math.max(longest, ...tasks.getEntries().map((task) => task.duration));
}).observe({ type: "longtask" });"""


@contextmanager
def timed(page: Page, action: str) -> Iterator[None]:
    page.evaluate("longest = 0")
    start = time.perf_counter()
    yield
    page.locator("#cut:not([aria-busy=true])").wait_for(state="attached")
    page.evaluate(_NEXT_FRAME)
    elapsed = time.perf_counter() - start
    print(f"{action:22} {elapsed:5.2f} s, longest freeze {page.evaluate('longest'):4.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a segmentation corpus with a dev split")
    content = prose(parser.parse_args().corpus, 10_000).encode()
    app = create_app()
    app.extensions["catalogue"].segmenter()
    server = waitress.create_server(app, host="127.0.0.1", port=0)
    threading.Thread(target=server.run, daemon=True).start()

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.add_init_script(_WATCH)
        page.goto(f"http://127.0.0.1:{server.effective_port}/segment")
        page.set_input_files(
            "#file", {"name": "a.txt", "mimeType": "text/plain", "buffer": content}
        )
        with timed(page, "upload"):
            page.click("text=Find the topics")
            page.wait_for_selector("#chart.live")
        # Through the DOM, since Playwright's own checks on so large a page would count too.
        for threshold in (0.2, 0.6):
            with timed(page, f"slider to {threshold}"):
                page.evaluate(
                    "(value) => { threshold.value = value;"
                    "threshold.dispatchEvent(new Event('input', { bubbles: true })); }",
                    threshold,
                )
        with timed(page, "jump to the middle"):
            page.evaluate("location.hash = 's5000'")
        with timed(page, "add a boundary"):
            page.evaluate("document.querySelector('#s5001 button').click()")


if __name__ == "__main__":
    main()
