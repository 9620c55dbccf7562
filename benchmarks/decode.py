"""Tokens a second from the served decoder, and from `transformers.generate` in float32."""

import argparse
import time
from collections.abc import Callable
from functools import partial

import torch
from transformers import AutoModelForCausalLM

from textseg_core.models import hub
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.writing.adapted.decoder import Decoder

PROMPT = "Title: The Lost Kite\nPlan: kite wind tree ladder home\n1 kite:"
TOKENS = 32


def rate(decode: Callable[[], object], rows: int) -> float:
    """The better of two runs, the first of which also warms up."""
    seconds = []
    for _ in range(2):
        start = time.perf_counter()
        decode()
        seconds.append(time.perf_counter() - start)
    return rows * TOKENS / min(seconds)


def served(decoder: Decoder, rows: int) -> None:
    ends = [decoder.read(decoder.start, PROMPT)] * rows
    for _ in range(TOKENS):
        top = decoder.next_log_probabilities(ends).topk(50)
        picks = top.indices.gather(1, torch.multinomial(top.values.exp(), 1)).tolist()
        ends = decoder.read_ids(list(zip(ends, picks, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="story")
    decoder = Decoder(Checkpoint.open(parser.parse_args().model))
    folder = hub.fetch(decoder.settings.base)
    model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    prompt = torch.tensor([[decoder.start.id, *decoder.encode(PROMPT)]])
    generate = partial(model.generate, prompt, do_sample=True, top_k=50, pad_token_id=0)
    for rows in (1, 8):
        ours = rate(partial(served, decoder, rows), rows)
        options = {"min_new_tokens": TOKENS, "max_new_tokens": TOKENS, "num_return_sequences": rows}
        theirs = rate(partial(generate, **options), rows)
        print(
            f"{rows} at once: {ours:.1f} against {theirs:.1f} tokens/s, {ours / theirs:.1f} times"
        )


if __name__ == "__main__":
    main()
