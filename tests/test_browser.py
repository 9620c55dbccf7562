"""Both journeys in headless Chromium."""

import json
import shutil
import threading

import pytest
from playwright.sync_api import expect, sync_playwright
from toys import CASES
from werkzeug.serving import make_server

CHROMIUM = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no Chromium on PATH")
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def open_page(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield lambda **options: browser.new_page(
            base_url=f"http://127.0.0.1:{server.port}", **options
        )
    server.shutdown()


def upload(page, name):
    page.goto("/segment")
    page.set_input_files("#file", CASES / name)
    page.click("text=Find the topics")
    page.wait_for_selector("#threshold")
    page.wait_for_load_state()


@pytest.mark.parametrize("javascript", [True, False])
def test_upload_slider_boundary_and_download(open_page, javascript):
    page = open_page(java_script_enabled=javascript)
    upload(page, "03_unicode_offsets.txt")
    page.locator("#threshold").fill("1")
    if not javascript:
        page.click("#apply")
    expect(page.locator(".rule")).to_have_count(1)
    page.click("#s9 button")
    expect(page.locator("#outline li")).to_have_count(2)
    page.click("#s12 button")
    expect(page.locator(".rule")).to_have_count(3)
    page.click(".rule button >> nth=0")
    expect(page.locator(".rule")).to_have_count(2)

    page.click("summary:text('Download')")
    with page.expect_download() as download:
        page.click("button[value=json]")
    _, second = json.loads(download.value.path().read_text(encoding="utf-8"))["segments"]
    assert second["text"].startswith(page.text_content(".rule + #s12 p"))


def test_sizes_chart_and_keyboard(open_page):
    page = open_page()
    upload(page, "00_three_topics.txt")
    page.locator("#threshold").fill("1")
    expect(page.locator(".rule")).to_have_count(1)
    page.focus("#s3 button")
    for segments in (2, 1):
        page.keyboard.press("Enter")
        expect(page.locator(".rule")).to_have_count(segments)

    page.click("#chart svg")
    expect(page.locator(":target")).to_have_id("s8")

    page.click("summary:text('Number and size')")
    page.fill("#max_chars", "50")
    page.keyboard.press("Enter")
    expect(page.locator("#summary")).to_contain_text("inside a sentence")
    assert max(map(len, page.locator(".row p").all_text_contents())) <= 50
    page.fill("#min_chars", "60")
    page.keyboard.press("Enter")
    expect(page.locator("#error")).to_contain_text("above max_chars")


def test_title_storyline_and_download_on_a_phone(open_page):
    page = open_page(viewport={"width": 360, "height": 700})
    page.goto("/write")
    page.fill("#title", "The Lost Kite")
    page.keyboard.press("Enter")
    page.fill("[name=storyline-2]", "lighthouse")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator("[name=storyline-2]")).to_have_value("lighthouse")
    with page.expect_download() as download:
        page.click("text=Download")
    assert download.value.path().read_text() == f"The Lost Kite\n\n{page.text_content('#final')}\n"
    assert page.evaluate("document.documentElement.scrollWidth") == 360
