import tracemalloc

import numpy as np

from textseg_core.segmentation.network.inputs import Passage
from textseg_core.segmentation.task.examples import Example
from textseg_core.segmentation.task.spool import spool


def example(seed, sentences, width):
    random = np.random.default_rng(seed)
    lengths = random.integers(1, 30, sentences)
    ids = random.integers(0, 2**24, lengths.sum(), dtype=np.int32)
    embeddings = random.random((sentences, width)).astype(np.float16)
    breaks, speakers = random.random(sentences) < 0.3, random.integers(0, 3, sentences)
    passage = Passage(ids, lengths, breaks, speakers, embeddings)
    return Example(passage, *random.integers(0, 4, (2, sentences)), seed % 3, "de", seed)


def arrays(each):
    found = (each.ends, each.headings, each.kind, each.language, each.lead)
    listed = map(np.asarray, (*found, *vars(each.passage).values()))
    return [(array.dtype, array.shape, array.tolist()) for array in listed]


def test_examples_come_back_whole_in_any_order(tmp_path):
    examples = [example(0, 5, 0), example(1, 9, 4)[2:6], example(2, 2, 3)]
    spooled = spool(examples, tmp_path)
    assert [*map(len, spooled)] == [5, 4, 2]
    assert [arrays(each.load()) for each in spooled[::-1]] == [*map(arrays, examples[::-1])]
    assert not [*tmp_path.iterdir()]


def test_they_are_not_held_in_memory(tmp_path):
    tracemalloc.start()
    spooled = spool((example(seed, 100, 64) for seed in range(500)), tmp_path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < sum(each.size for each in spooled) / 5
