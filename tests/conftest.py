import hypothesis
import pytest
import torch

from tests.support import toys
from textseg_core import Segmenter, Writer
from webapp import create_app

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")
torch.set_num_threads(1)  # more only slows models this small


def pytest_addoption(parser):
    parser.addoption("--reseed", type=int, default=0, help="add this to every seed given to torch")


def pytest_configure(config):
    """Another CPU rounds differently, so it trains other toys and samples other stories.

    Another seed has the same effect, and finds the tests that depend on it on one machine.
    """
    if shift := config.getoption("--reseed") * 1_000_003:

        class Generator(torch.Generator):
            def manual_seed(self, seed):
                return super().manual_seed(seed + shift)

        manual_seed = torch.manual_seed
        torch.manual_seed, torch.Generator = lambda seed: manual_seed(seed + shift), Generator


@pytest.fixture(scope="session")
def workshop(tmp_path_factory):
    return tmp_path_factory.mktemp("toys")


@pytest.fixture(scope="session")
def topics(workshop):
    return toys.write_corpus(workshop / "topics", toys.topic_record, 60)


@pytest.fixture(scope="session")
def stories(workshop):
    return toys.write_corpus(workshop / "stories", toys.story_record, 160)


@pytest.fixture(scope="session")
def segmenter_folder(workshop, topics):
    assert toys.train(toys.SEGMENTER, topics, workshop / "toy-segmenter", epochs=6) == 0
    return workshop / "toy-segmenter"


@pytest.fixture(scope="session")
def writer_folder(workshop, stories):
    assert toys.train(toys.WRITER, stories, workshop / "toy-writer", epochs=6) == 0
    return workshop / "toy-writer"


@pytest.fixture(scope="session")
def base_folder(workshop):
    return toys.write_base(workshop / "toy-base")


@pytest.fixture(scope="session")
def encoder_folder(workshop):
    return toys.write_encoder(workshop / "toy-encoder")


@pytest.fixture(scope="session")
def adapted_folder(workshop, stories, base_folder):
    config = toys.ADAPTED.format(base=base_folder)
    assert toys.train(config, stories, workshop / "toy-adapted", epochs=8) == 0
    return workshop / "toy-adapted"


@pytest.fixture(scope="session")
def adapted(adapted_folder):
    return Writer.load(adapted_folder)


@pytest.fixture(scope="session")
def segmenter(segmenter_folder):
    return Segmenter.load(segmenter_folder)


@pytest.fixture(scope="session")
def writer(writer_folder):
    return Writer.load(writer_folder)


@pytest.fixture(scope="session")
def app(segmenter_folder, writer_folder):
    return create_app({"TESTING": True, "MODEL_FOLDERS": [segmenter_folder, writer_folder]})


@pytest.fixture
def client(app):
    return app.test_client()
