"""Plain text and Markdown: sentences, paragraphs, blocks and encodings."""

import textwrap
from itertools import pairwise

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.support.strategies import any_text
from tests.support.toys import CASES
from textseg_core import InputError, read_document
from textseg_core.documents import limits
from textseg_core.documents.assembly import assemble
from textseg_core.documents.readers import markdown
from textseg_core.documents.reading import from_text

PARAGRAPHS = [
    [
        "Dr. Vale keeps twelve hives on the hill behind the old station in St. Albans.",
        "She weighs them in February.",
        "A light hive gets sugar paste, which costs €4.20 a kilo at the café.",
        "“Is that all?” asked her well-known neighbour.",
    ],
    [
        "The railway to London was rebuilt by the Great Eastern company over nine years.",
        "Trains now run every four minutes.",
        "Nobody complains.",
    ],
]
CLEAN = "\n\n".join(" ".join(paragraph) for paragraph in PARAGRAPHS)


def sentences(document):
    return [" ".join(document.text[s.start : s.end].split()) for s in document.sentences]


def paragraphs(document):
    grouped = [[] for _ in document.blocks]
    for span, sentence in zip(document.sentences, sentences(document), strict=True):
        grouped[span.block].append(sentence)
    return grouped


def kinds(document):
    return [block.kind for block in document.blocks]


def wrapped(width, indent=""):
    options = {"break_on_hyphens": False, "initial_indent": indent, "subsequent_indent": indent}
    return "\n\n".join(textwrap.fill(" ".join(p), width, **options) for p in PARAGRAPHS)


LAYOUTS = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "a paragraph a line": CLEAN.replace("\n\n", "\n"),
    "a sentence a line": "\n\n".join("\n".join(paragraph) for paragraph in PARAGRAPHS),
    "blank lines with spaces": "\n \n" + CLEAN.replace("\n\n", " \n\t\n\n") + "\n\n",
    "indented": wrapped(60, indent="      "),
    **{f"wrapped at {width}": wrapped(width) for width in range(24, 120, 5)},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_give_the_same_sentences_and_paragraphs(layout):
    document = from_text(LAYOUTS[layout])
    assert document.text == LAYOUTS[layout]
    assert paragraphs(document) == PARAGRAPHS


def test_a_sentence_a_line_shows_no_paragraphs():
    lines = [sentence for paragraph in PARAGRAPHS for sentence in paragraph]
    assert paragraphs(from_text("\n".join(lines))) == [lines]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_usual_encodings_need_no_option(encoding):
    assert read_document(CLEAN.encode(encoding), name="NOTES.TXT").text == CLEAN


@pytest.mark.parametrize(
    "text", ["ok.\n", "“t", (CASES / "17_code_fence.md").read_text().replace("def ", "蓟肪缆佬 ")]
)
def test_odd_utf8_is_still_utf8(text):
    assert read_document(text.encode()).text == text


@pytest.mark.parametrize(
    "expected",
    [
        ["यह पहला वाक्य है।", "क्या यह दूसरा है?", "हाँ।"],
        ["هذه جملة أولى.", "هل هذه الثانية؟", "نعم."],
        ["See vol. 2 and pp. 30 to 31.", "Then stop."],
        ["It doubled.[3][4]", "Others agree."],
        ["He said “Stop. Now.”", "'Twas too late."],
        ["Where is the station", "Over there by the church and the old market square", "Thanks"],
        ["Shopping", "We need flour, water and salt for the bread that we bake tomorrow."],
    ],
)
def test_sentences(expected):
    separator = " " if expected[0][-1] in "।.]”" else "\n"
    assert sentences(from_text(separator.join(expected))) == expected


@pytest.mark.parametrize(
    "expected",
    [
        ["We use ASP.NET and java.util.List on .NET here.", "It works."],
        ["**Stop here.**", "*Why?*", "_Because._", "~~Old.~~", "<b>New.</b>", "**Bold** wins."],
        ["See this![A cat](c.png) here.", "![Dog](d.png) is next.", "![Owl][owl] is last."],
        ["It doubled.¹", "Some agree.¹²", "Some don't.[^1]", "More do.[1], [2]", "End.†", "Yes."],
        ['He said "go."¹,²', "It is so.[citation needed]", "We went. [2]", "Use e.g.¹ this."],
        ["In the '90s it grew.", "Get 'em now.", "The workers' union struck.", "It won."],
        ["In the ‘90s it grew.", "Pay fell.", "The workers’ union struck."],
        [
            'It is 6" long.',
            "We cut it.",
            'Now 8" is left.',
            "He is 6'2\" tall.",
            "I am 5'4\" tall.",
        ],
        ['He said "I am 6. You are 8" and left.', 'She said "Go. Now."', "We went."],
    ],
)
@pytest.mark.parametrize("separator", [" ", "\n"])
def test_marks_that_look_like_stops_and_quotations(expected, separator):
    assert sentences(from_text(separator.join(expected))) == expected


def test_a_stray_quotation_mark_does_not_swallow_the_text():
    middle = [f"Plank number {n} is ready for the roof." for n in range(30)]
    expected = ['The nail is 5" long.', *middle, 'The screw is 3" long.']
    assert sentences(from_text(" ".join(expected))) == expected


def test_plain_text_headings_are_short_lines_above_a_paragraph():
    document = from_text(f"2. Winter care\n\n{CLEAN}\n\nDear Ada,\n\n{CLEAN}\n\nYours")
    assert kinds(document) == ["heading"] + ["paragraph"] * 6


BODY = " ".join(PARAGRAPHS[1])


def texts_of(document, kind):
    return [document.text[b.start : b.end].strip() for b in document.blocks if b.kind == kind]


@pytest.mark.parametrize(
    "lines",
    [
        ["Chapter 3", "The Storm"],
        ["Part One", "CHAPTER I.", "The Storm"],
        ["CHAPTER I."],
        ["CHAPTER IV. The Storm"],
        ["CHAPTER I.\nThe Storm"],
        ["Chapter 3\nThe Storm"],
        ["Methods", "Participants"],
        ["Winter\n~~~~~~"],
    ],
)
def test_headings_in_plain_text(lines):
    document = from_text("\n\n".join([BODY, *lines, BODY, *lines, BODY]))
    assert texts_of(document, "heading") == lines * 2
    assert len(document.sentences) == 9 + 2 * len(lines)


@pytest.mark.parametrize(
    "line",
    [
        "Alice Smith 0:00",
        "Bob 10:32 AM",
        "Hi Bob",
        "Best regards",
        "Thanks\n--",
        "~~~",
        "~~~ * ~~~",
    ],
)
def test_lookalikes_in_plain_text_are_prose(line):
    assert set(kinds(from_text("\n\n".join([line, BODY, line, BODY])))) == {"paragraph"}


@pytest.mark.parametrize("fence", ["~~~", "```", "~~~python"])
def test_a_fence_in_plain_text_must_be_closed(fence):
    assert texts_of(from_text(f"{BODY}\n\n{fence}\n{BODY}\n\n{BODY}"), "code") == []
    code = f"{fence}\nx = 1\n\n# y\n{fence[:3]}"
    assert texts_of(from_text(f"{BODY}\n\n{code}\n\n{BODY}"), "code") == [code]


def test_an_unclosed_fence_in_markdown_is_reported():
    (warning,) = read_document(b"One.\n\n~~~\nTwo.\n", name="a.md").warnings
    assert "line 3 is never closed" in warning
    assert read_document(b"One.\n\n~~~\nTwo.\n~~~\n", name="a.md").warnings == ()


def test_a_dash_that_wrapping_put_first_is_no_list():
    text = "The keeper of the hives on the hill\n- a patient woman, by all accounts\n"
    text += "and a good neighbour to all of us\n- weighs them in February."
    assert paragraphs(from_text(text)) == [[" ".join(text.split())]]
    assert kinds(from_text("Things to buy\n- apples\n- bananas")) == ["paragraph", "item", "item"]


def test_a_no_break_space_may_follow_a_marker():
    assert kinds(from_text("#\xa0Hive\n\n-\xa0Wax\n-\xa0Comb")) == ["heading", "item", "item"]


def test_html_headings_in_markdown():
    text = '<h1 align="center">\n  Hive\n</h1>\n<p>It hums.</p>\n\n<div><H2>Wax</H2></div>\n\nSoft.'
    assert kinds(read_document(text.encode(), name="a.md")) == ["heading", "paragraph"] * 2


def test_numbered_paragraphs_are_a_list_only_in_markdown():
    text = "1. First point. It is long.\n\n2. Second point.\n"
    assert kinds(read_document(text.encode(), name="a.txt")) == ["paragraph", "paragraph"]
    assert kinds(read_document(text.encode(), name="a.md")) == ["item", "item"]


def test_markdown_blocks():
    text = "---\ntitle: x\n---\nTitle\n=====\n\n- a\n\n  ```\n  b\n  ```\n- c\n\nEnd.\n\n    code\n"
    document = read_document(text.encode(), name="a.MD")
    assert [(block.kind, block.attached) for block in document.blocks] == [
        ("code", False),
        ("heading", False),
        ("item", False),
        ("code", True),
        ("item", True),
        ("paragraph", False),
        ("code", False),
    ]


@given(any_text, st.sampled_from(["a.txt", "a.md"]))
@example("\xa0\n\nOne. Two.", "a.txt")
def test_blocks_and_sentences_tile_any_text(text, name):
    text = "".join(c for c in text if c > "\x06" and c != "\ufeff")
    document = read_document(text.encode(), "utf-8", name=name)
    assert document.text == text
    assert bool(document.sentences) == bool(text.strip())
    for spans in (document.blocks, document.sentences) if text.strip() else ():
        assert (spans[0].start, spans[-1].end) == (0, len(text))
        assert all(a.end == b.start for a, b in pairwise(spans))
        assert all(text[span.start : span.end].strip() for span in spans)


def test_a_lone_surrogate_is_kept():
    assert sentences(from_text("Odd \ud83d one. Next one.")) == ["Odd \ud83d one.", "Next one."]


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" + bytes(range(256)), None, "binary"),
        (bytes(500), None, "binary"),
        (b"{\\rtf1 Hello}", None, "RTF"),
        (b"caf\xe9", "utf-8", "not utf-8"),
        (b"hello", "klingon", "Unknown encoding"),
        (b"hello", "hex", "Unknown encoding"),
        (b"a. " * (limits.MAX_SENTENCE_MARKS + 1), "ascii", "sentence marks"),
        (b"\n" * (limits.MAX_LINES + 1), "ascii", "lines"),
        (b"a" * (limits.MAX_CHARACTERS + 1), "ascii", "characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(content, encoding, message):
    with pytest.raises(InputError, match=message):
        read_document(content, encoding, name="a.txt")


def test_a_missing_file_is_an_input_error():
    with pytest.raises(InputError, match="No such file"):
        read_document(CASES / "absent.txt")


@given(
    st.lists(st.sampled_from([*"\n\n\n\n -#>|:=1.<[\t\xa0\u2028\0", "Word", "A bee. "])).map(
        "".join
    )
)
def test_plain_text_with_no_markup_reads_as_the_parser_would(text):
    quick, parsed = markdown.read_plain(text), markdown._read(text, markdown._PLAIN)
    assert assemble(quick) == assemble(parsed)
