"""Both journeys in headless Chromium."""

import json
import re
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.support.servers import (
    PATIENCE,
    FakeHub,
    Pace,
    needing_a_download,
    serving,
    wait_for_download,
)
from tests.support.toys import CASES
from webapp import create_app

CHROMIUM = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no Chromium on PATH")
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module")
def open_page(browser, adapted_folder, tmp_path_factory):
    story = shutil.copytree(adapted_folder, tmp_path_factory.mktemp("models") / "story")
    with serving(create_app({"MODEL_FOLDERS": [story]})) as port:
        yield lambda **options: browser.new_page(base_url=f"http://127.0.0.1:{port}", **options)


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


def test_a_paste_keeps_the_offsets_of_its_box(open_page):
    page, text = open_page(), "One line here.\nSecond line here."
    page.goto("/segment")
    page.fill("#text", text)
    page.click("text=Find the topics")
    page.click("summary:text('Download')")
    with page.expect_download() as download:
        page.click("button[value=json]")
    result = json.loads(download.value.path().read_text(encoding="utf-8"))
    assert (result["text"], result["segments"][-1]["end"]) == (text, 32)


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


def write(page, title):
    page.goto("/write")
    page.fill("#title", title)
    page.keyboard.press("Enter")


def test_a_story_shows_as_it_is_written_and_stops_with_the_page(open_page, monkeypatch):
    pace, page = Pace(monkeypatch), open_page()
    page.goto("/")
    page.click("a[href*='title=']")
    pace.allow(1)
    expect(page.locator("#word-0")).not_to_have_value("")
    expect(page.locator("#word-1")).to_have_value("")
    pace.allow(4)
    expect(page.locator("#word-4")).not_to_have_value("")
    expect(page.locator(".draft")).to_have_count(0)
    pace.allow(1)
    expect(page.locator(".draft")).to_contain_text("First draft")
    expect(page.locator("#status")).to_contain_text("Writing the first draft")
    page.close()
    assert pace.run_out() == ["stopped"]


def test_starting_another_story_stops_the_first(open_page, monkeypatch):
    pace, page = Pace(monkeypatch), open_page()
    write(page, "The bee")
    pace.allow(5)
    expect(page.locator("#word-4")).not_to_have_value("")
    page.click("text=Snow Day")
    expect(page.locator("#word-4")).to_have_value("")
    assert sorted(pace.run_out()) == ["finished", "stopped"]
    expect(page.locator(".final h2")).to_have_text("Snow Day")


@pytest.mark.parametrize("javascript", [True, False])
def test_storyline_lock_and_download_on_a_phone(open_page, javascript):
    page = open_page(viewport={"width": 360, "height": 700}, java_script_enabled=javascript)
    write(page, "The Lost Kite")
    page.wait_for_selector(".final")
    page.fill("#word-2", "lighthouse")
    page.keyboard.press("Enter")
    expect(page.locator("[name=shown_storyline]")).to_have_value(re.compile("lighthouse"))
    page.fill("#sentence-0", "Tilda had a <b>green</b> kite.")
    if not javascript:
        page.check("#lock-0")
    page.click("#more")
    expect(page.locator("#text")).to_contain_text("Tilda had a <b>green</b> kite.")
    expect(page.locator("#lock-0")).to_be_checked()
    expect(page.locator("#word-2")).to_have_value("lighthouse")
    with page.expect_download() as download:
        page.click("text=Download")
    assert download.value.path().read_text() == f"The Lost Kite\n\n{page.text_content('#text')}\n"
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_refusal_keeps_the_story_and_renews_the_token(open_page):
    page = open_page()
    write(page, "The bee")
    page.fill("#sentence-1", "Mine.")
    page.context.clear_cookies()
    page.click("#more")
    expect(page.locator("#error")).to_contain_text("expired")
    page.click("#more")
    expect(page.locator("#text")).to_contain_text("Mine.")
    expect(page.locator("#error")).to_be_hidden()


@pytest.mark.parametrize("javascript", [True, False])
def test_the_download_is_asked_for_shown_and_followed_by_the_story(
    browser, adapted_folder, writer_folder, base_folder, tmp_path, monkeypatch, javascript
):
    hub = FakeHub(base_folder, tmp_path, monkeypatch)
    hub.flowing.clear()
    app = needing_a_download(adapted_folder, writer_folder, tmp_path)
    with serving(app) as port:
        page = browser.new_page(base_url=f"http://127.0.0.1:{port}", java_script_enabled=javascript)
        addresses = []
        page.on("request", lambda request: addresses.append(request.url))
        write(page, "Cats & Dogs")
        expect(page.locator("#offer h2")).to_contain_text("726 MB")
        assert not hub.asked
        page.click("#download")
        if not javascript:
            assert hub.halfway.wait(PATIENCE)
            page.click("#continue")
        expect(page.locator("#progress")).to_contain_text("363 of 726 MB")
        hub.flowing.set()
        if not javascript:
            wait_for_download(app)
            page.click("#continue")
        expect(page.locator(".final h2")).to_have_text("Cats & Dogs")
        expect(page.locator("#offer")).to_be_empty()
        assert [address for address in addresses if "Cats" in address] == []
        page.close()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_no_page_has_a_serious_accessibility_fault(open_page, scheme):
    page, faults = open_page(color_scheme=scheme), []

    def scan():
        faults.extend(
            (page.url, found["id"], found["nodes"][0]["html"])
            for found in Axe().run(page).response["violations"]
            if found["impact"] in ("serious", "critical")
        )

    for path in ("/", "/segment", "/segment?sample=talk.srt", "/write", "/models", "/nowhere"):
        page.goto(path)
        scan()
    write(page, "The bee")
    page.wait_for_selector(".final")
    scan()
    assert faults == []
