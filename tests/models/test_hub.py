import pytest

from tests.support.servers import BASE, FakeHub, needing_a_download
from textseg_core.cli import main
from textseg_core.errors import DownloadError
from textseg_core.models import hub


@pytest.fixture
def fake(base_folder, tmp_path, monkeypatch):
    return FakeHub(base_folder, tmp_path, monkeypatch)


def test_a_base_downloads_once_and_reports_its_weights(fake):
    reports = []
    assert hub.find(BASE) is None
    assert hub.fetch(BASE, lambda *report: reports.append(report)) == fake.folder
    assert list(dict.fromkeys(reports)) == [(0, 1000), (500, 1000), (1000, 1000)]
    assert hub.find(BASE) == hub.fetch(BASE) == fake.folder
    assert fake.asked == list(hub.FILES)


def test_a_local_folder_is_never_fetched(fake, base_folder):
    assert hub.fetch(hub.Base(str(base_folder))) == base_folder
    assert not fake.asked


def test_a_failure_names_the_cause_and_the_way_out(fake):
    fake.fault = OSError("No space left on device\nand a long trace")
    with pytest.raises(DownloadError, match=r"726 MB.*story-rnn.*No space left on device$"):
        hub.fetch(BASE, lambda *_: None)
    assert hub.find(BASE) is None
    fake.fault = None
    assert hub.fetch(BASE, lambda *_: None) == fake.folder


def test_progress_never_goes_back_when_the_client_opens_two_bars(fake, monkeypatch):
    def download(name, file, *, revision, tqdm_class):
        options = {"total": 100, "mininterval": 0, "miniters": 1}
        with tqdm_class(**options) as written, tqdm_class(**options) as received:
            received.update(60)
            written.update(10)
            received.update(45)
            written.update(90)
        return str(fake.folder / file)

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    reports = []
    hub.fetch(BASE, lambda done, _: reports.append(done))
    assert reports == sorted(reports)
    assert set(reports) == {0, 60, 100}


def test_the_fetch_command_gets_each_models_base(fake, adapted_folder, writer_folder, tmp_path):
    needing_a_download(adapted_folder, writer_folder, tmp_path)
    assert main(["fetch", str(tmp_path / "story-rnn"), str(tmp_path / "story")]) == 0
    assert hub.find(BASE) == fake.folder
