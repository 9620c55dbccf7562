"""Behind a proxy, as several servers, and on several processes."""

import re
import shutil
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener, urlopen

import pytest
from lxml import html

from tests.support.servers import nginx, serving
from tests.support.toys import ROOT
from textseg_core import InputError
from webapp import create_app


@pytest.mark.parametrize("trusted", ["1", "0"])
def test_links_take_the_prefix_of_a_trusted_proxy(monkeypatch, trusted):
    monkeypatch.setenv("TEXTSEG_PROXY", trusted)
    with serving(create_app()) as port:
        for path in ("/", "/segment?sample=talk.srt", "/write", "/models"):
            request = Request(f"http://127.0.0.1:{port}{path}", None, {"X-Forwarded-Prefix": "/t"})
            with urlopen(request) as response:
                values = html.parse(response).xpath("//@*[starts-with(., '/')]")
            assert {value.startswith("/t/") for value in values} == {trusted == "1"}


@pytest.mark.skipif(not shutil.which("nginx"), reason="no nginx on PATH")
def test_the_manuals_nginx_block_serves_it_under_a_prefix(monkeypatch, tmp_path):
    manual = (ROOT / "docs/deployment.md").read_text(encoding="utf-8")
    (block,) = re.findall(r"```nginx\n(.*?)```", manual, re.DOTALL)
    monkeypatch.setenv("TEXTSEG_PROXY", "1")
    with serving(create_app()) as port, nginx(block.replace("8000", str(port)), tmp_path) as origin:
        visit = build_opener(ProxyHandler({}), HTTPCookieProcessor()).open
        page = html.parse(visit(f"{origin}/textseg/segment")).getroot()
        assert visit(origin + page.find(".//link[@rel='stylesheet']").get("href")).status == 200
        (form,) = page.forms
        fields = dict(form.form_values()) | {"text": "The bee flew. The train left."}
        answer = visit(origin + form.get("action"), urlencode(fields).encode())
        assert "in 2 sentences" in answer.read().decode()


@pytest.mark.parametrize(("name", "value"), [("TEXTSEG_QUEUE", "0"), ("TEXTSEG_PROXY", "maybe")])
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=name):
        create_app()


def test_one_server_goes_on_with_the_page_of_another():
    first, second = (create_app({"SECRET_KEY": "shared"}).test_client() for _ in range(2))
    page = html.fromstring(first.get("/segment?sample=island.txt").text)
    second.set_cookie("textseg", first.get_cookie("textseg").value)
    fields = dict(page.get_element_by_id("cut").form_values()) | {"n_segments": 7}
    response = second.post("/segment/recut", data=fields, content_type="multipart/form-data")
    assert len(html.fromstring(response.text).find_class("rule")) == 7
