"""Stand-ins for what is slow or far away, and a real server on loopback."""

import json
import shutil
import socket
import subprocess
import threading
import time
from contextlib import contextmanager

from tqdm import tqdm
from waitress import wasyncore

from textseg_core import Writer
from textseg_core.models import hub
from webapp import create_app
from webapp.server import create_server

BASE = hub.Base("someone/toy-base", "a" * 40, 726, "Free for toys")
PATIENCE = 30  # seconds


class FakeHub:
    """Takes the place of the hub client's download, and fills a cache of its own as that would."""

    def __init__(self, source, scratch, monkeypatch):
        self.source, self.asked, self.fault = source, [], None
        self.folder = scratch / "cache/models--someone--toy-base/snapshots" / BASE.revision
        self.halfway, self.flowing = threading.Event(), threading.Event()
        self.flowing.set()
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(scratch / "cache"))
        monkeypatch.setattr("huggingface_hub.hf_hub_download", self.download)

    def download(self, name, file, *, revision, tqdm_class):
        assert (name, revision) == (BASE.name, BASE.revision)
        self.asked.append(file)
        if file == "model.safetensors":
            with (tqdm_class or tqdm)(total=1000, mininterval=0, miniters=1) as bar:
                bar.update(500)
                self.halfway.set()
                assert self.flowing.wait(PATIENCE)
                if self.fault:
                    raise self.fault
                bar.update(500)
        self.folder.mkdir(parents=True, exist_ok=True)
        partial = shutil.copy(self.source / file, self.folder / "partial")
        return str(partial.replace(self.folder / file))


def needing_a_download(adapted_folder, writer_folder, scratch):
    """An app whose `story` is a toy on `BASE`, and whose `story-rnn` is a toy too."""
    story = shutil.copytree(adapted_folder, scratch / "story")
    config = json.loads((story / "config.json").read_text())
    config["model"]["base"] = {name: getattr(BASE, name) for name in BASE.__struct_fields__}
    (story / "config.json").write_text(json.dumps(config))
    standby = shutil.copytree(writer_folder, scratch / "story-rnn")
    return create_app({"TESTING": True, "MODEL_FOLDERS": [standby, story]})


def wait_for_download(app):
    models = app.extensions["catalogue"]
    models.downloads.latest(models.checkpoints["story"].base)._thread.join(PATIENCE)


class Pace:
    """Lets writers take only the steps that a test allows, and notes how each story ended."""

    def __init__(self, monkeypatch):
        self.started, self.endings = 0, []
        self._steps = threading.Semaphore(0)
        stream = Writer.stream
        monkeypatch.setattr(Writer, "stream", lambda *a, **k: self._paced(stream(*a, **k)))

    def allow(self, steps):
        self._steps.release(steps)

    def run_out(self):
        deadline = time.monotonic() + PATIENCE
        while len(self.endings) < self.started and time.monotonic() < deadline:
            time.sleep(0.1)
            self.allow(1)
        return self.endings

    def _paced(self, events):
        self.started += 1
        event = None
        try:
            for event in events:
                assert self._steps.acquire(timeout=PATIENCE)
                yield event
        finally:
            self.endings.append("finished" if event and event.kind == "done" else "stopped")


@contextmanager
def serving(app):
    server = create_server(app, "127.0.0.1", 0)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield int(server.effective_port)
    finally:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: wasyncore.close_all(server._map))
        thread.join(PATIENCE)


@contextmanager
def nginx(block, folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid pid; events {} "
        f"http {{ access_log off; {scratch} server {{ listen 127.0.0.1:{port}; {block} }} }}"
    )
    with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            # It writes its pid once it is listening.
            while process.poll() is None and not (folder / "pid").exists():
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()
