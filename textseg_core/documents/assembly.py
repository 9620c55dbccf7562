"""From a reader's blocks to a `Document` with sentences."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from textseg_core.documents import limits
from textseg_core.documents.document import Block, BlockKind, Cue, Document, Span, Turn
from textseg_core.documents.headings import guess_headings
from textseg_core.documents.languages import detect_language
from textseg_core.documents.lines import split_paragraphs, wrap_width
from textseg_core.documents.sentences import sentence_starts
from textseg_core.documents.speech import Speech
from textseg_core.documents.windows import WINDOW_WORDS, word_windows


@dataclass
class Layout:
    """What a reader finds. A block runs from its start to the next one's."""

    text: str
    blocks: list[tuple[int, BlockKind, bool]]  # start, kind, attached
    warnings: list[str] = field(default_factory=list)
    page_starts: list[int] = field(default_factory=list)
    cues: list[Cue] = field(default_factory=list)
    depths: dict[int, int] = field(default_factory=dict)  # of headings, by start
    guess_headings: bool = False  # for formats that cannot mark one
    turns: list[Turn] = field(default_factory=list)
    stamps: list[tuple[int, int]] = field(default_factory=list)

    @classmethod
    def join(
        cls, pieces: Sequence[tuple[str, BlockKind, bool]], warnings: Iterable[str]
    ) -> "Layout":
        """For formats whose text is extracted: a blank line between blocks, none within a list."""
        text: list[str] = []
        blocks, offset = [], 0
        for piece, kind, attached in pieces:
            gap = "" if not text else "\n" if attached else "\n\n"
            text += [gap, piece]
            blocks.append((offset + len(gap), kind, attached))
            offset += len(gap) + len(piece)
        return cls("".join(text), blocks, list(warnings))


def assemble(layout: Layout) -> Document:
    """Split a reader's blocks into paragraphs and sentences, and guess any unmarked headings."""
    text = layout.text
    limits.check_text(text)
    if not text.strip():
        return Document(text, warnings=tuple(layout.warnings))

    found = layout.blocks or [(0, "paragraph", False)]
    edges = [0, *(start for start, _, _ in found[1:]), len(text)]
    runs = [(text[a:b], kind) for (a, b), (_, kind, _) in zip(pairwise(edges), found, strict=True)]
    width = wrap_width(run for run, kind in runs if kind == "paragraph")
    language = detect_language(" ".join(run for run, kind in runs if kind in ("paragraph", "item")))
    parts: list[tuple[list[int], BlockKind, bool]] = []
    speech = Speech(text, layout.stamps, layout.turns, language) if layout.stamps else None
    for start, (run, kind), (_, _, attached) in zip(edges, runs, found, strict=False):
        if speech and speech.has_stamp(start, start + len(run)):
            parts.append((speech.sentence_starts(start, start + len(run)), kind, attached))
            continue
        for starts in _split(run, kind, width, language):
            parts.append(([start + offset for offset in starts], kind, attached))

    ends = [*(starts[0] for starts, _, _ in parts[1:]), len(text)]
    if layout.guess_headings:
        texts = [(text[s[0] : end], kind) for (s, kind, _), end in zip(parts, ends, strict=True)]
        for index in guess_headings(texts):
            if not (speech and speech.has_stamp(parts[index][0][0], ends[index])):
                parts[index] = (parts[index][0][:1], "heading", False)

    blocks: list[Block] = []
    spans: list[Span] = []
    windowed = False
    for (starts, kind, attached), end in zip(parts, ends, strict=True):
        block = Block(starts[0], end, kind, attached, layout.depths.get(starts[0], 0))
        for first, last in pairwise([*starts, end]):
            if not block.is_prose:
                windows = []
            else:
                windows = speech.windows(first, last) if speech else word_windows(text[first:last])
            windowed = windowed or bool(windows)
            cuts = [first, *(first + offset for offset in windows), last]
            spans += [Span(a, b, len(blocks)) for a, b in pairwise(cuts)]
        blocks.append(block)

    warnings = list(layout.warnings)
    if windowed:
        warnings.append(
            "Some of the text has no sentence punctuation, so windows of about "
            f"{WINDOW_WORDS} words stand in for sentences there."
        )
    return Document(
        text,
        tuple(blocks),
        tuple(spans),
        warnings=tuple(warnings),
        page_starts=tuple(layout.page_starts),
        cues=tuple(layout.cues),
        turns=tuple(layout.turns),
        stamps=tuple(layout.stamps),
        language=language,
    )


def from_sentences(sentences: Sequence[str]) -> Document:
    """One paragraph of exactly these sentences, joined by spaces."""
    text = " ".join(sentences)
    limits.check_text(text)
    if not sentences:
        return Document(text)
    starts = [0, *accumulate(len(sentence) + 1 for sentence in sentences[:-1])]
    spans = tuple(Span(start, end, 0) for start, end in pairwise([*starts, len(text)]))
    return Document(text, (Block(0, len(text)),), spans, language=detect_language(text))


def _split(text: str, kind: BlockKind, width: int | None, language: str) -> list[list[int]]:
    if kind == "paragraph":
        return split_paragraphs(text, width, language)
    return [sentence_starts(text, language) if kind == "item" else [0]]
