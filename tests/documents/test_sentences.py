"""Sentences and word windows in many languages."""

import textwrap
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.strategies import any_text
from tests.support.toys import CASES
from textseg_core.documents.lines import ends_sentence, split_paragraphs
from textseg_core.documents.sentences import sentence_starts
from textseg_core.documents.windows import word_windows

SENTENCES = [
    (
        "en",
        [
            "See Fed. R. Evid. 702 and Fed. R. Crim. P. 11.",
            "Cal. Civ. Proc. Code § 425 agrees.",
            "So does 134 S. Ct. 2473, 189 L. Ed. 2d 430.",
            "Read 100 Harv. L. Rev. 5 and 85 Fed. Reg. 1200.",
            "Id. at 7.",
            "It is Pub. L. No. 104, 110 Stat. 56.",
        ],
    ),
    (
        "en",
        [
            "They sold it to Mill Co.",
            "The price was low.",
            "Moss et al. (2011) agree.",
            "We chose plan B.",
            "It worked.",
        ],
    ),
    (
        "de",
        [
            "Sie spielt in der 2. Bundesliga.",
            "Das Spiel endete 1990.",
            "Danach kam ihr 50. Geburtstag.",
            "Er war erst 18.",
            "Dann regierte Friedrich II. von Preußen.",
            "Es kostet 3 Mio. Euro inkl. Steuern, d. h. sehr viel.",
            "Das ist so.",
            "Er sagte: „Komm her.“",
            "Sie rief: »Nein!«",
            "Dann ging sie.",
        ],
    ),
    (
        "fr",
        [
            "M. Martin et Mme. Roy sont nés en 50 av. J.-C. à Lyon, cf. p. 12.",
            "Est-ce vrai ?",
            "Il a dit : « Oui. »",
            "Quelle joie !",
            "« Vraiment ? » demanda-t-elle.",
            "Fin.",
        ],
    ),
    (
        "es",
        [
            "El Sr. García y la Dra. Ruiz viven en EE. UU. desde 1990.",
            "¿Dónde está la pág. 4?",
            "¡Aquí!",
            "Vamos al mar.",
            "Es así.",
        ],
    ),
    (
        "it",
        [
            "Il sig. Rossi e il dott. Bianchi leggono pag. 4 dell'art. 5.",
            "L'ape vola.",
            "È un po' tardi.",
            "Va bene.",
        ],
    ),
    (
        "pt",
        [
            "O Sr. Silva e a Dra. Costa moram na Av. Paulista.",
            "Veja a pág. 4.",
            "Vamos ao mar.",
            "Ele chegou.",
        ],
    ),
    (
        "nl",
        [
            "Dhr. Jansen kocht o.a. brood, bijv. bij mevr. De Vries.",
            "Dat is het.",
            "'s Avonds eet hij.",
            "Zie blz. 4.",
        ],
    ),
    (
        "pl",
        [
            "W 1990 r. prof. Nowak mieszkał przy ul. Długiej, m.in. z bratem.",
            "Było to w 2001 r.",
            "Potem wyjechał.",
            "Zajął 3. miejsce, np. w Krakowie.",
        ],
    ),
    (
        "ru",
        [
            "А. С. Пушкин родился в 1799 г.",
            "Его читал Л.Н. Толстой на ул. Ленина.",
            "Это был я.",
            "Там росли дубы, липы и т. д.",
            "Мы ели рис.",
            "Он сказал: «Иди.»",
            "«Куда?» — спросил он.",
            "Всё.",
        ],
    ),
    (
        "be",
        ["Я. Купала нарадзіўся ў 1882 г. каля г. Мінск.", "Ён жыў на вул. Садовай.", "Гэта ўсё."],
    ),
    ("bg", ["Проф. Иванов живее в гр. София от 1990 г. на ул. Шипка.", "Това е всичко."]),
    ("uk", ["Т. Г. Шевченко жив у м. Київ з 1846 р. на вул. Садовій.", "Це все."]),
    (
        "cs",
        [
            "Dne 3. října přijel prof. Novák, tzv. Velký, např. do Prahy.",
            "Bylo to v 18. století.",
            "Viz str. 4.",
            "Konec.",
        ],
    ),
    ("ca", ["El Sr. Puig i la Dra. Vila viuen a l'av. Diagonal.", "Vegeu la pàg. 4.", "Fi."]),
    (
        "no",
        [
            "Den 17. mai kjøper vi bl.a. is, f.eks. hos dr. Berg.",
            "Det koster ca. 30 kr. per stk. i dag.",
            "Slutt.",
        ],
    ),
    (
        "sv",
        [
            "Vi köper bl.a. bröd, t.ex. hos Berg kl. 9.",
            "Det är s.k. Falukorv.",
            "Han sa: ”Kom hit.”",
            "Slut.",
        ],
    ),
    ("el", ["Πού είναι ο κ. Νίκος;", "Είναι π.χ. στην Αθήνα.", "Γιατί;", "Δεν ξέρω."]),
    (
        "hu",
        [
            "2020. május 3. után dr. Kovács pl. Budapesten élt.",
            "A XIX. században épült.",
            "II. József uralkodott.",
            "Vége.",
        ],
    ),
    ("ro", ["Dl. Popescu locuiește pe str. Mare nr. 4.", "El vine."]),
    (
        "tr",
        [
            "Prof. Dr. Kaya 19. yüzyılda doğdu.",
            "II. Mehmet ve 2. Dünya Savaşı vb. konular var.",
            "İstanbul'da yaşadı.",
            "Son.",
        ],
    ),
    ("id", ["Bpk. Budi tinggal di Jl. Merdeka No. 4.", "Dia datang."]),
    ("ms", ["En. Ali bekerja di Maju Sdn. Bhd. sejak 1990.", "Dia datang."]),
    ("sw", ["Bw. Juma na Dkt. Asha wamefika.", "Ng'ombe wapo.", "Sawa."]),
    ("vi", ["TS. Nam sống ở TP. Hồ Chí Minh.", "Ông ấy đến."]),
    ("ar", ["وصل د. أحمد اليوم، وكان سعيدا.", "هل هذه الثانية؟", "نعم."]),
    ("fa", ["این جمله اول است، و خوب است.", "آیا این دوم است؟", "بله."]),
    ("he", ['ד"ר כהן שירת בצה"ל.', "האם זה נכון?", "פרופ' לוי גר בארה\"ב.", "כן."]),
    ("hi", ["डॉ. शर्मा आए।", "क्या यह दूसरा है?", 'उसने कहा, "हाँ।"', "ठीक है।"]),
    ("bn", ["ড. রহমান এলেন।", "তুমি কেমন আছ?", "ভালো।"]),
    ("sa", ["रामः वनं गच्छति।", "सीता अपि गच्छति॥ १॥", "लक्ष्मणः अपि॥"]),
    ("ta", ["திரு. குமார் வந்தார்.", "அது சரியா?", "ஆம்."]),
    ("ko", ["그는 2020. 3. 5. 서울에 왔다.", "정말인가요?", '그는 "좋다."라고 말했다.', "네."]),
    (
        "ja",
        [
            "彼は「行こう。」と言った。",
            "本当ですか？",
            "「はい。」",
            "「いいえ！」",
            "『雪国』を読んだ（三回も。）。",
            "値は３．５です。",
            "Pythonは速い。",
        ],
    ),
    (
        "zh",
        [
            "养蜂人说：“二月要掂一掂。”",
            "蜂箱太轻！",
            "真的吗？！",
            "他说：『好。』",
            "（这是注。）",
            "他读了《你好吗？》这本书。",
            "每隔3.5分钟一班。",
            "Python很好。",
        ],
    ),
    ("zh", ["这是真的吗?", "是的!", "好."]),
    ("de", ["Sie kam am 14./15. Mai.", "1944 ging sie."]),
    ("de", ["1. Die Miete ist fällig.", "2. Der Mieter zahlt."]),
    ("ru", ["В 1812 г. Наполеон вошёл в Москву.", "Лист был длиной 21 см.", "Его нашли."]),
    ("ja", ["都は移った。", "1934年に戻った。", "tcpdump を使う。"]),
]


def pieces(text, starts):
    return [text[start:end].strip() for start, end in pairwise([*starts, len(text)])]


def split(text, language):
    return pieces(text, sentence_starts(text, language))


def case(number):
    (path,) = CASES.glob(f"{number}_*")
    return path.read_text(encoding="utf-8")


SENTENCES += [
    ("es", ["Yo creo que no.", "¿Y tú?", "Fuimos al mar.", "¡Qué frío!", "—¿Ya? —preguntó ella."]),
    ("de", ["Mehr steht auf Seite 12.", "Kinder wohnen in der Hauptstr. 5 in Köln."]),
    ("ja", ["どうでしょうか？", "がんばりましょう。", "すごい！", "のんびりしましょう。"]),
    ("ru", ["Я не знаю…", "Мы помогли им.", "Они живут на улице им. В. Ленина."]),
    ("en", ["Well… I do not know…", "Maybe so."]),
    ("el", ["Πού είσαι\u037e", "«Έρχεσαι;» ρώτησε."]),
]


@pytest.mark.parametrize(("language", "expected"), SENTENCES, ids=[row[0] for row in SENTENCES])
def test_sentences(language, expected):
    separator = "" if language in ("ja", "zh") else " "
    assert split(separator.join(expected), language) == expected


@pytest.mark.parametrize(
    ("number", "language", "count"),
    [("13a", "zh", 12), ("14", "en", 6), ("46", "en", 4), ("65", "de", 4), ("78", "ru", 4)],
)
@pytest.mark.parametrize("document_language", ["", "en", "fr", "ja", "unknown"])
def test_a_paragraph_is_read_in_its_own_language(number, language, count, document_language):
    text = case(number)
    starts = sentence_starts(text, language)
    assert len(starts) == count
    assert split_paragraphs(text, None, document_language) == [starts]


@pytest.mark.parametrize(
    "expected", [["Это проф. Иванов.", "Да."], ["Πού είναι;", "Εδώ."], ["डॉ. शर्मा आए।", "हाँ।"]]
)
def test_a_short_paragraph_is_known_by_its_script(expected):
    assert split(" ".join(expected), "en") == expected


def test_a_greek_word_in_english_asks_no_question():
    assert sentence_starts("It comes from the Greek λόγος; Plato used it.") == [0]


def test_the_language_reaches_each_run_of_lines():
    text = "Titel\nEr kam am 3. Mai."
    assert split_paragraphs(text, None, "de") == [[0, 6]]


@pytest.mark.parametrize(
    "sentence", ['She said "Go. Now." and left at once. ', "他说：“好。走吧。”", "Aaaa bbbb. "]
)
def test_a_very_long_paragraph_loses_no_sentence(sentence):
    text = sentence * 1500
    assert sentence_starts(text) == list(range(0, len(text), len(sentence)))


def test_sentences_resume_after_a_very_long_one():
    expected = ["It began.", "Then " + "on " * 5000 + "it went.", "It ended."]
    assert split(" ".join(expected), "en") == expected


MARKS = st.text("。！？「」『』（）《》．।॥;\"'. \nгВ1Xaב字กเ่", max_size=200)


@given(any_text | MARKS, st.sampled_from(["", "de", "ru", "el", "ko", "zh"]))
def test_starts_rise_and_leave_no_piece_blank(text, language):
    for starts in (sentence_starts(text, language), [0, *word_windows(text * 3)]):
        assert starts[0] == 0
        assert all(a < b for a, b in pairwise(starts))
    assert all(split(text, language)) or not text.strip()


@pytest.mark.parametrize(
    "line", ["„Komm her.“", "« Oui. »", "『好。』", "（注。）", "Πού είναι;", "गच्छति॥", "ہے۔"]
)
def test_lines_that_end_a_sentence(line):
    assert ends_sentence(line)
    assert not ends_sentence(line + " and so;")


def test_wrapped_chinese_keeps_its_paragraphs():
    paragraph = "\n".join(textwrap.wrap(case("13a").strip(), 32))
    first, second = split_paragraphs(f"{paragraph}\n{paragraph}", None, "zh")
    assert (len(first), len(second), second[0]) == (12, 12, len(paragraph) + 1)


# Each says about as much as 15 English words.
@pytest.mark.parametrize(
    "clause",
    [
        "蜜蜂冬天会围着蜂王抱成一团外层的蜜蜂会轮流交换",
        "冬になると蜜蜂は女王蜂の周りに集まって外側の蜂が内側と交代します",
        "ในฤดูหนาวผึ้งจะรวมตัวกันรอบนางพญาและผึ้งที่อยู่ด้านนอกจะสลับที่กัน",
    ],
)
def test_speech_without_spaces_is_divided(clause):
    text = clause * 10
    windows = pieces(text, [0, *word_windows(text)])
    assert 9 <= len(windows) <= 11
    assert all(len(clause) / 3 < len(window) < len(clause) * 2 for window in windows)
    assert not any(unicodedata.category(window[0]).startswith("M") for window in windows)
    assert word_windows(clause * 2) == []
    spaced = " ".join([clause] * 10)
    assert pieces(spaced, [0, *word_windows(spaced)]) == [clause] * 10


def test_a_window_keeps_a_latin_word_whole():
    text = "蜜蜂冬天会围着蜂王Python抱成一团" * 20
    windows = pieces(text, [0, *word_windows(text)])
    assert len(windows) > 5
    assert sum(window.count("Python") for window in windows) == 20


@pytest.mark.parametrize(
    "sentence",
    [
        "蜜蜂冬天会围着蜂王抱成一团，" * 12 + "对吗？",
        "冬になると蜜蜂は女王蜂の周りに集まり、" * 12 + "春を待つ。",
        "يعيش النحل في خلية كبيرة قرب النهر، " * 12 + "أليس كذلك؟",
        "मधुमक्खियाँ सर्दी में रानी के पास रहती हैं और " * 6 + "शहद खाती हैं।",
        "những con ong sống trong một tổ lớn và " * 6 + "ăn mật.",
    ],
)
def test_a_long_punctuated_sentence_is_not_speech(sentence):
    assert word_windows(sentence) == []
