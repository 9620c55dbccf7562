from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from textseg_core.writing.adapted.llama import ROOT, Llama, ancestry


@pytest.fixture(scope="module")
def llama(base_folder):
    return Llama(base_folder, lambda _, weight: lambda states: states @ weight.T)


def run(llama, ids, parents=None):
    visible = ancestry(parents or range(-1, len(ids) - 1))
    return llama.logits(llama(torch.tensor(ids), visible.sum(1) - 1, visible))


def test_it_is_the_model_that_transformers_runs(llama, base_folder):
    from transformers import AutoModelForCausalLM

    ids = Random(0).choices(range(300), k=20)
    expected = AutoModelForCausalLM.from_pretrained(base_folder)(torch.tensor([ids])).logits[0]
    torch.testing.assert_close(run(llama, ids), expected, atol=1e-4, rtol=1e-4)


@given(st.randoms(use_true_random=False))
def test_a_token_in_a_tree_sees_only_its_own_text(llama, random):
    parents = [random.randrange(ROOT, index) for index in range(12)]
    ids = [random.randrange(300) for _ in parents]
    path, index = [], 11
    while index != ROOT:
        path, index = [ids[index], *path], parents[index]
    alone, in_tree = run(llama, path)[-1], run(llama, ids, parents)[-1]
    torch.testing.assert_close(in_tree, alone, atol=1e-4, rtol=1e-4)
