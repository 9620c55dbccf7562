"""What the network attended to for each word of a finished pass."""

from dataclasses import replace
from itertools import chain

import torch

from textseg_core.text.vocabulary import PAD
from textseg_core.writing.recurrent.drafting import Pass
from textseg_core.writing.results import Attention, Glance


@torch.inference_mode()
def attention_of(finished: Pass) -> Attention:
    """Attention is not fed back into the decoder, so reading the draft again gives the same."""
    writer, decode = finished.network.writer, finished.lexicon.decode
    source, draft, ids = finished.plan.source, finished.draft, [*chain(*finished.sentences)]
    states = finished.network.read_story(torch.tensor([ids]), finished.plan, finished.number)
    source_context, on_source = writer.attention(states, source.states, source.ids != PAD)
    glances = [*map(Glance, decode(ids), map(tuple, on_source[0].tolist()))]
    if draft is not None:
        draft_context, on_draft = writer.draft_attention(states, draft.states, draft.ids != PAD)
        kept = writer.revision_gate.kept(source_context, draft_context)[0].mean(1)
        weights, places = on_draft[0].max(1)
        edits = zip(glances, decode(draft.ids[0, places].tolist()), weights, kept, strict=True)
        glances = [
            replace(glance, draft_word=word, on_draft=float(weight), kept=float(share))
            for glance, word, weight, share in edits
        ]
    return Attention(tuple(decode(source.ids[0].tolist())), tuple(glances))
