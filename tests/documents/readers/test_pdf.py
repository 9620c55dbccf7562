"""PDF files."""

import pytest

from tests.support import files
from tests.support.files import blocks
from textseg_core import read_document


def test_pdf_headings_paragraphs_and_a_page_of_pictures():
    first = [
        (72, 760, 18, "Winter care"),
        (72, 730, 10, "A well-known rule says that bees should be left alone in the"),
        (72, 718, 10, "cold. Few keep it."),
        (72, 694, 10, "The second paragraph gives another rule, which is less well-"),
        (72, 682, 10, "known, and which goes on until the very foot of this pa-"),
        (290, 40, 10, "1"),
    ]
    content = files.pdf([first, [], [(72, 760, 10, "ge and ends on the third.")]])
    assert blocks(content, "a.pdf") == [
        ("heading", "Winter care"),
        ("paragraph", f"{first[1][3]} cold. Few keep it."),
        ("paragraph", f"{first[3][3]}{first[4][3][:-1]}ge and ends on the third."),
    ]
    document = read_document(content)
    assert document.pages(0, 5) == (1,)
    assert document.pages(len(document.text) - 6, len(document.text)) == (3,)
    assert "may need OCR: 2." in document.warnings[-1]


def test_a_tall_formula_is_no_heading():
    text = (72, 700, 10, "The sum above gives the weight of all the hives on the hill, in kilos.")
    assert blocks(files.pdf([[(72, 730, 18, "S = a + b"), text]]), "a.pdf")[0][0] == "paragraph"


def test_pdf_pages_that_differ_only_in_numbers_keep_their_sentences():
    pages = [
        [
            (72, 760, 10, f"Hive {n} weighed {20 + n} kilos."),
            (72, 748, 10, f"It was fed {n} times."),
        ]
        for n in range(5)
    ]
    assert (
        read_document(
            files.pdf([[*p, (72, 700, 10, "End" + "!" * n)] for n, p in enumerate(pages)])
        ).text.count("kilos")
        == 5
    )


def column(*texts, top=700):
    return [(72, top - 12 * row, 10, text) for row, text in enumerate(texts)]


def prose(page):
    return column(*(f"The {word * (page + 1)} hive is on the hill." for word in "abcd"))


@pytest.mark.parametrize(
    "page",
    [
        lambda n: column(*(f"Hive {6 * n + row} {20 + row} kg" for row in range(6))),
        lambda n: column("Hive Weight", f"Wax {n}", f"Honey {n}", str(70 * n)),
        lambda n: [*prose(n), (72, 100, 10, f"Total due {120 + 35 * n}")],
        lambda n: [(72, 780, 24, f"Step {n + 1}"), *prose(n)],
    ],
    ids=["rows", "table head", "invoice", "slide"],
)
def test_content_that_differs_only_in_digits_is_kept(page):
    pages = [page(n) for n in range(5)]
    document = read_document(files.pdf(pages))
    assert document.text.split() == " ".join(line[3] for p in pages for line in p).split()
    assert not any("Left out" in warning for warning in document.warnings)


def test_running_heads_that_count_pages_are_left_out():
    pages = [
        [(72, 780, 9, f"Almanac 2020, page {n + 9}"), *prose(n), (290, 40, 10, f"{n + 1} of 5")]
        for n in range(5)
    ]
    document = read_document(files.pdf(pages))
    assert document.text.split() == " ".join(ln[3] for n in range(5) for ln in prose(n)).split()
    assert "running heads" in document.warnings[0]


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (("It is well-", "known."), "It is well-known."),
        (("The self-", "employed are self-", "ish."), "The self-employed are selfish."),
        (("Both pre-", "and post-war."), "Both pre- and post-war."),
        (("For 10-", "to 12-year-olds."), "For 10- to 12-year-olds."),
        (("A state-of-the-", "art hive."), "A state-of-the-art hive."),
        (("A long term is long-", "term."), "A long term is long-term."),
        (("Out with it, without, with-", "out."), "Out with it, without, without."),
        (("Pour the con-", "crete in-", "to it."), "Pour the concrete into it."),
    ],
)
def test_a_hyphen_that_belongs_to_the_word_stays(lines, text):
    assert read_document(files.pdf([column(*lines)])).text == text


def test_a_numbered_list_has_an_item_for_each_number():
    lines = column(
        "Before you open the hive on a warm day, do each of these things:",
        "1. Light the smoker and wait until it gives a cool and steady",
        "smoke",
        "2. Put on the veil",
        "3. Lift the lid",
        "The last time that anyone counted the frames, they came to about",
        "12. Nobody has counted since.",
    )
    texts = [line[3] for line in lines]
    assert blocks(files.pdf([lines]), "a.pdf") == [
        ("paragraph", texts[0]),
        ("item", " ".join(texts[1:3])),
        ("item", texts[3]),
        ("item", texts[4]),
        ("paragraph", " ".join(texts[5:])),
    ]
