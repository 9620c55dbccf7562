"""MiniLM-L6 as other chunkers run it: ONNX in float32, in length-sorted batches of 16."""

from collections.abc import Sequence

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from onnxruntime import InferenceSession, SessionOptions
from tokenizers import Tokenizer

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
SIZE, MAX_TOKENS, BATCH = 384, 256, 16


class MiniLM:
    def __init__(self, threads: int) -> None:
        options = SessionOptions()
        options.intra_op_num_threads = threads
        self._session = InferenceSession(hf_hub_download(REPOSITORY, "onnx/model.onnx"), options)
        self._tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json"))
        self._tokenizer.enable_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._known: dict[str, NDArray[np.float32]] = {}

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:  # [N, SIZE]
        vectors = np.empty((len(texts), SIZE), np.float32)
        order = np.argsort([len(text) for text in texts])
        for first in range(0, len(texts), BATCH):
            group = order[first : first + BATCH]
            rows = self._tokenizer.encode_batch_fast([texts[index] for index in group])
            ids, mask = np.array([r.ids for r in rows]), np.array([r.attention_mask for r in rows])
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            vectors[group] = (self._session.run(None, inputs)[0] * mask[..., None]).sum(1)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def recall(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        """Each text is embedded once, whichever package or setting asks."""
        keys = [" ".join(text.split()) for text in texts]
        new = sorted(set(keys) - self._known.keys())
        self._known.update(zip(new, self.embed(new), strict=True))
        return [self._known[key] for key in keys]
