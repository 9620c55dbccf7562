"""Behind a proxy, as several servers, and on several processes."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener, urlopen

import pytest
import torch
import toys
from lxml import html
from safetensors.torch import load_file
from web_rig import nginx, serving

from textseg_core import InputError, read_document
from webapp import create_app

ROOT = Path(__file__).parents[1]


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


def test_two_processes_make_the_same_updates_as_one(topics, tmp_path):
    one, two = tmp_path / "one", tmp_path / "two"
    toys.train(toys.SEGMENTER + "batches_a_step = 2", topics, one)
    config = tmp_path / "two.toml"
    config.write_text(toys.SEGMENTER.format(epochs=1))
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2"]
    local = [
        "--rdzv-backend",
        "c10d",
        "--rdzv-endpoint",
        "127.0.0.1:0",
        "--local-addr",
        "127.0.0.1",
    ]
    train = [ROOT / "train.py", config, "--data", topics, "--out", two]
    assert subprocess.check_output([*torchrun, *local, *train], timeout=120).count(b"Done.") == 1
    torch.testing.assert_close(*(load_file(out / "run/state.safetensors") for out in (one, two)))


def test_the_manuals_dask_recipe_segments_a_folder(tmp_path):
    manual = (ROOT / "docs/deployment.md").read_text(encoding="utf-8")
    (recipe,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    (tmp_path / "recipe.py").write_text(recipe)
    (tmp_path / "corpus").symlink_to(ROOT / "webapp/samples")
    subprocess.run([sys.executable, "recipe.py"], cwd=tmp_path, check=True, timeout=120)
    for path in (tmp_path / "corpus").iterdir():
        result = json.loads((tmp_path / f"segments/{path.name}.json").read_text(encoding="utf-8"))
        assert len(result["segments"]) > 1
        assert "".join(s["text"] for s in result["segments"]) == read_document(path).text
