"""Naming a text's language, or declining to."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from textseg_core.documents.languages import detect_language, language_name

PROSE = {
    "en": "In winter the bees gather around their queen, and those on the outside change places "
    "with those within.",
    "de": "Im Winter sammeln sich die Bienen um ihre Königin, und die äußeren tauschen den Platz "
    "mit den inneren.",
    "fi": "Talvella mehiläiset kerääntyvät kuningattaren ympärille, ja ulommat vaihtavat paikkaa "
    "sisempien kanssa.",
    "no": "Om vinteren samler biene seg rundt dronningen, og de som sitter ytterst bytter plass "
    "med dem som er innenfor, slik at ingen av dem fryser.",
    "ru": "Зимой пчёлы собираются вокруг матки, и те, что снаружи, меняются местами с остальными.",
    "uk": "Узимку бджоли збираються навколо матки, і ті, що зовні, міняються місцями з іншими.",
    "he": "בחורף הדבורים מתאספות סביב המלכה, ואלה שבחוץ מתחלפות עם אלה שבפנים.",
    "th": "ในฤดูหนาวผึ้งจะรวมตัวกันรอบนางพญาและผึ้งที่อยู่ด้านนอกจะสลับที่กัน",
    "ja": "冬になると蜜蜂は女王蜂の周りに集まり、外側の蜂は内側の蜂と交代します。",
    "zh": "蜜蜂冬天会围着蜂王抱成一团。外层的蜜蜂会和里层的轮流交换位置。",
}


@pytest.mark.parametrize("code", PROSE)
def test_a_paragraph_is_named(code):
    assert detect_language(PROSE[code]) == code
    assert detect_language(PROSE[code].upper()) == code


def test_traditional_chinese_is_chinese():
    assert detect_language("蜜蜂冬天會圍著蜂王抱成一團。外層的蜜蜂會和裡層的輪流交換位置。") == "zh"


def test_the_whole_text_counts_and_not_only_its_opening():
    assert detect_language(f"{PROSE['en']} " * 50 + f"{PROSE['de']} " * 300) == "de"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Hello there.",
        "Die hard, die fast.",
        "12 345,6 " * 50,
        "Matti Virtanen\nJuha Korhonen\nMikko Nieminen\nAnna Mäkinen\nLiisa Hämäläinen\n" * 2,
        "Haruki Murakami, Akira Kurosawa, Hayao Miyazaki, Yoko Ono, Naomi Osaka, Takeshi Kitano",
        "assert_type(u4 ^ i, np.uint32)\nassert_type(-c16, np.complex128)\n" * 5,
    ],
)
def test_what_is_short_or_not_prose_is_not_named(text):
    assert detect_language(text) == ""


@given(st.text(st.characters(exclude_categories=()), max_size=8))
@example("\x00\x0b\x7f\x85\ud800\ufdd0\uffff\U0001fffe")
def test_no_character_hides_the_language(noise):
    assert detect_language(f"{PROSE['de']} {noise} " + f"{PROSE['de']} " * 5) == "de"


@pytest.mark.parametrize(
    ("code", "name"),
    [("fi", "Finnish"), ("he", "Hebrew"), ("zh", "Chinese"), ("no", "Norwegian"), ("qq", "qq")],
)
def test_names(code, name):
    assert language_name(code) == name
