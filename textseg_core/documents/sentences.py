"""Where sentences start in one run of prose."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import accumulate, pairwise

import sentencex

from textseg_core.documents.languages import paragraph_language

WINDOW_WORDS = 15
_RUN_ON_WORDS = 50  # so many with no punctuation are not a sentence
_MOST_WORDS = 200  # and nor are so many with it
_LONG_QUOTATION = 400
_PIECE = 5000
_PIECE_MARGIN = 1000

# What may follow a sentence's stop: closing quotes, then footnote marks and the ends of emphasis.
_CLOSERS = r"""["'”’»」』）)\]]{0,3}"""
_NOTE_MARKS = "⁰¹²³⁴⁵⁶⁷⁸⁹†‡"
_NOTE = rf"[{_NOTE_MARKS}]|\[[^\[\]]{{1,20}}\](?!\()| ?\[\d[\d ,;–-]*+\](?![(:])"
_TRAILER = rf"(?:{_NOTE})(?:[,–]?(?:{_NOTE}))*+|[*_~]++(?!\w)|</\w+>"
SENTENCE_END = rf"[.!?…。．｡！？।॥؟۔]{_CLOSERS}((?:{_TRAILER})*+)"

_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_KANA = "ぁ-ヿｦ-ﾟ"
_THAI = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # with Lao, Burmese and Khmer
UNSPACED = _HAN + _KANA + _THAI

_OTHER_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001)))).replace(" ", "")
_SPACE_OR_SURROGATE = re.compile(rf"[{_OTHER_SPACES}\ud800-\udfff]")
_QUOTE_OR_BRACKET = re.compile(r"""["“”«»„「」()\[\]'‘’](?<!\w['‘’](?=\w))""")
_ELIDES = r"(?<!\w.)(?=(?i:\d0s|\d\d|em|n|till?|tis|twas|cause|bout)\b)"

_Repair = tuple[str, str, str | Callable[[re.Match[str]], str]]
# The marks that call for a repair, its pattern and the replacement. Every replacement keeps the
# length, so offsets into the copy are offsets into the text. A search is several times faster for
# a pattern that opens with a literal.
_REPAIR_RULES: list[_Repair] = [
    # An image's "!", and the apostrophe of an elision, which would open a quotation.
    ("[", r"!(?:(?=\[[^\[\]]*\]\()|(?<![^ \[]!)(?=\[))", "X"),
    ("'", f"'{_ELIDES}", "X"),
    ("‘", f"‘{_ELIDES}", "X"),
    # Hebrew writes acronyms with a quotation mark, and English writes inches with one.
    ("אבהוילמרת", '"(?<=[א-ת].)(?=[א-ת])', "x"),
    ('"', r'"(?:(?<!\w.)(?! )[^"]*"|(?<=[\d¼½¾].))', lambda m: "x" if m[0] == '"' else m[0]),
    # A full-width decimal point, a stop in a Chinese title, and the danda before a verse's number.
    ("．", r"．(?<=\d.)(?=\d)", "x"),
    ("《", r"《[^《》]{1,60}》", lambda m: "x" * len(m[0])),
    ("।॥", r"[।॥](?= ?\d{1,3}(?:\.\d{1,3})? ?[।॥])", "x"),
    # sentencex does not know these as a quotation, and ends no sentence at a closing bracket.
    ("『", r"『([^『』「」]*+)』", r"「\1」"),
    ("）", r"([。！？])）(?![。！？，、ぁ-ゟ])", r"）\1"),
    # It also reads on past a full-width stop into a number or a small Latin letter.
    ("。！？", r"([。！？](?<!\d。)[”」]? *+)[0-9a-z]", r"\1X"),
    (
        _NOTE_MARKS + "[*_~<",
        SENTENCE_END + r"(?<=[^.!?])",
        lambda m: m[0].removesuffix(m[1]).ljust(len(m[0])),
    ),
]
_REPAIRS = [
    (frozenset(marks), partial(re.compile(pattern).sub, replacement))
    for marks, pattern, replacement in _REPAIR_RULES
]
_REPAIR_MARKS = frozenset().union(*(marks for marks, _ in _REPAIRS))
_ORDINARY = bytes(code for code in range(0x20, 0x7F) if chr(code) not in _REPAIR_MARKS)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Abbreviations that lead into the next word, even one with a capital.
_CYRILLIC_LEADING = (
    "акад англ ак бул вул ген гр греч гл д-р доц им ім кн лат напр нем обл оз пер пл пос пр "
    "просп проф св см ср ст тов ул фр т.е т.к т.н т.ч"
)
_LEADING = {
    language: _words(f"dr prof mr mrs st vs cf e.g i.e {words}")
    for languages, words in {
        "de": "abb abs allg bspw bzgl bzw ca dipl ehem einschl engl ev evtl exkl fa fr frz geb gem "
        "gest ggf griech hl hr hrsg ing inkl insb kath lat lt max med min mio mrd nr resp sog "
        "tsd vgl zzgl d.h u.a v.a z.b z.t",
        "fr": "apr av bd env ex me mgr mlle mm mme pr ste",
        "es": "av avda dña dra ee ej gral ing lic sr sra sres srta sta sto ud uds",
        "ca": "av dra ex mn sr sra sta",
        "pt": "av dra eng ex exma exmo pe profa sr sra srta sta sto",
        "it": "arch avv cfr dott egr es gen geom ing mons on rag sig sigg",
        "ro": "bd dl dna dra ex ing jud sf str",
        "nl": "bijv bv dhr drs ds ing ir mevr mw resp zgn d.w.z o.a",
        "pl": "al ang dot ds gen hab im inż ks łac mgr np ok pl płk por pt św tj tzn tzw ul "
        "wg woj zob m.in",
        "cs sk": "bc doc ing judr mgr mj mudr nám např napr phdr popř resp rndr sv tj tzn tzv ul",
        "no da sv": "ca dvs ev evt fr hr inkl jf jfr pga resp bl.a f.eks s.k t.ex",
        "hu": "id ifj ill kb ld özv pl szt ún vö",
        "tr": "av bkz cad doç mah örn sn sok yrd",
        "id ms": "bpk dra drs en hj ir jl jln kab kec mis ny pn pt sdn sdr tn yth",
        "sw": "bi bw dkt mf mh mt k.m",
        "vi": "bs gs pgs ths tp ts",
        "ru be bg kk ky mk mn sr tg tt uk": _CYRILLIC_LEADING,
        "el": "αγ βλ δηλ δρ κ κα καθ π.χ",
        "hi mr ne sa": "डॉ डा प्रो पं स्व श्री ए बी सी डी जी जे के पी टी वी आर एम एन एल एस एच",
        "bn": "ডা ডঃ মো মি মোসা এম এস কে",
        "ta": "திரு திருமதி செல்வி கி.பி கி.மு எ.கா எம் எஸ் ஆர் கே மு கி ஜி சி பி வி",
    }.items()
    for language in languages.split()
}
# Abbreviations that lead into a number. Some are also words, which may end a sentence.
_COUNTERS = _words(
    "art arts aufl bd blz ca cap chap cit čl fig hal hlm jan kap kl no nr núm num odst pag pág pàg "
    "págs poz pp rys sec sid str tab tel ust vol гл ок рис стар стр табл тел чл ал бр мал арт σελ "
    "αρ εικ κεφ"
)
_LISTED_BY_LIBRARY = _words("bg de es fi it nl pl pt ru sk uk")
_ROMAN = re.compile(r"X{0,3}(?:IX|IV|V?I{0,3})")
# German gives nouns capitals too, so only the word itself shows that a sentence starts.
_STARTERS = _words(
    "Aber Allerdings Als Also Am Auch Auf Aus Außerdem Bei Beim Bis Da Dabei Daher Damit Danach "
    "Dann Das Dazu Dem Den Denn Der Des Die Dies Diese Dieser Dieses Doch Dort Durch Ein Eine Er "
    "Es Für Heute Hier Ich Ihr Ihre Im In Jetzt Man Mit Nach Nun Nur Ohne Sein Seine Seit Sie So "
    "Später Trotz Um Und Unter Vom Von Vor Während Was Weil Wenn Wer Wie Wir Zu Zudem Zum Zur"
)
_DOT = re.compile(r"\.(?<=[^\s.]\.)(?= +[„“«\"(]?(\w+)|[-–/]?\w)")
_WORD_BREAK = re.compile(r"""[ (\["'«„“’/–—]""")
# "В 1812 г." opens a sentence, where "родился в 1799 г." may well end one.
_OPENING_DATE = re.compile(
    r"\b(?:В|Во|С|К|До|После|Около|У|З|През|От|W|Od|Do|Po) (?:\S+ ){0,2}\S*[\dIVX] ?\w+$"
)
_YEAR_WORDS = _words("г гг в вв р рр r w")
_CLOSING_PAIRS = (" т. д", " т.д", " т. п", " т.п", " н. э", " н.э", " н. е", " н.е")

_ENDS_IN_CITATION = re.compile(
    r"\b(?:Admin|Ann|App|Bankr|Cir|Civ|Comp|Cong|Const|Crim|Ct|Ed|Evid|Exec|Harv|Proc|Pub|Regs?"
    r"|Rptr|Sess|Stat|Supp)\. +(?:[LPR]\. +)?$"
)
_CITATION_GOES_ON = re.compile(r"[\d§¶(]|[A-Z][a-z]{0,4}\.|(?:Code|Laws?|Order)\b")
# Nearly every sentence ends like this, and such an end needs none of the checks below.
_PLAIN_END = re.compile(
    r"""(?:(?<=[a-z]{2}\. )|(?<=\d{4}\. )|(?<=\w\w[")]\. )|(?<=\w\w\." ))"""
    rf"(?!{_CITATION_GOES_ON.pattern})[A-Z]"
)
_INSIDE_NAME_OR_CLAUSE = re.compile(
    r"(?<=[.!?])[A-Za-z]|[,;:，、；：،]|(?<=\])\("
    # Japanese and Korean attach a particle to a quotation, and Russian a dash.
    r"|(?<=[」』”）！？])(?:と(?!ころ|ても|にかく|もかく|りあえず|きに|もに)|って|など|[のをがにへ])"
    r"""|(?<=["”’」])[가-힣]|(?<=[!?»…] )[—–-] [а-яёіїєў]"""
)
_ENDS_IN_OPENER = re.compile(r"""(?:(?<= )["'(\[]|[“‘「])+$""")
_ENDS_IN_COUNTER = re.compile(r"\b(?:vols?|pp?|ch|chap|sec|eqs?|figs?|art|ca|approx)\. +$", re.I)
_ONLY_ENUMERATOR = re.compile(r"[\s>*+-]*(?:\d{1,3}\.)*(?:\d{1,3}|[a-zA-Z])[.)] *")
_WORD_CHARACTER = re.compile(r"\w")

_VISIBLE_ASCII = bytes(range(0x21, 0x7F))
_WORD = re.compile(r"\S+")
_PAUSES = ",;:.!?，、；：。．｡！？،؛؟۔।॥·\u0387\u037e။។"
# How many characters say as much as an English word, measured on translations.
_WORD_LENGTHS = [
    (re.compile(f"[{script}]+"), length)
    for script, length in ((_HAN, 1.5), (_KANA, 3.0), (_THAI, 4.2))
]
_UNSPACED = re.compile(f"[{UNSPACED}]")
_SPACED_WORD = re.compile(r"[A-Za-z\d]+")
# Hindi and Vietnamese take five words where English takes four.
_WORDY = re.compile(r"[ऀ-ॿơưđẠ-ỹ]")
_WORDY_SHARE = 0.8
# Where a window may start, the best first: after a space or a mark, at a likely word's start, and
# between any two characters but those of a Latin word or a number.
_WINDOW_EDGES = [
    re.compile(rf"(?<=[\s，、；：。！？])[^\s{_PAUSES}”」』）ๆ]"),
    re.compile(rf"(?<=[ぁ-ゟ])[{_HAN}ァ-ヺ]|(?<![เ-ไ])[เ-ไ]|(?<=[ะำ])[ก-ฮ]"),
    re.compile(r"(?<![A-Za-z\dเ-ไ\u17d2\u1039])[^\Wะาำๆー]"),
]


def sentence_starts(text: str, language: str = "en") -> list[int]:
    """Where each sentence starts, the first at 0. A line break counts as a space.

    `language` is the document's. A text that is plainly in another is read as that.
    """
    flat = _flatten(text)
    language = paragraph_language(flat, language)
    marked = flat
    if language != "en":
        marked = _DOT.sub(partial(_read_dot, language, not flat.islower()), flat)
    starts = [0]
    for start, end in pairwise(_candidates(marked, language)):
        if _PLAIN_END.match(flat, start):
            starts.append(start)
            continue
        if opener := _ENDS_IN_OPENER.search(flat, max(0, start - 4), start):
            start = opener.start()
        if _stands_alone(flat, starts[-1], start, end):
            starts.append(start)
    return starts


def word_windows(text: str) -> list[int]:
    """Where to divide a "sentence" that is really unpunctuated speech; for others, nowhere."""
    if len(text) <= (2 * _RUN_ON_WORDS if text.isascii() else _RUN_ON_WORDS):
        return []
    # This leaves the spaces and whatever is not ASCII, and is quicker than counting words.
    if len(text.encode("utf-8", "replace").translate(None, _VISIBLE_ASCII)) < _RUN_ON_WORDS:
        return []
    count = len(text.split())
    unspaced = _unspaced_words(text)
    if unspaced > count:
        size = unspaced + _SPACED_WORD.subn("", text)[1]
    elif count <= _RUN_ON_WORDS:
        return []
    else:
        wordy = not text.isascii() and _WORDY.subn("", text)[1] > count / 5
        size = count * _WORDY_SHARE if wordy else count
    if size <= _RUN_ON_WORDS:
        return []
    if size <= min(_MOST_WORDS, _RUN_ON_WORDS * sum(map(text.count, _PAUSES))):
        return []
    windows = round(size / WINDOW_WORDS)
    if unspaced > count:
        return _unspaced_windows(text, windows)
    starts = [word.start() for word in _WORD.finditer(text)]
    return [starts[count * index // windows] for index in range(1, windows)]


def _unspaced_words(text: str) -> float:
    """How many English words would say as much as the text's scripts without spaces."""
    if text.isascii() or not _UNSPACED.search(text):
        return 0
    return sum((len(text) - len(script.sub("", text))) / length for script, length in _WORD_LENGTHS)


def _unspaced_windows(text: str, windows: int) -> list[int]:
    """Each edge is the best one near its even share of the characters."""
    first, length = len(text) - len(text.lstrip()), len(text.strip())
    reach = length // windows // 3
    starts = []
    for index in range(1, windows):
        even = first + length * index // windows
        for edge in _WINDOW_EDGES:
            found = [
                match.start()
                for match in edge.finditer(text, even - reach, even + reach)
                if not unicodedata.category(match[0]).startswith("M")
            ]
            if found:
                starts.append(min((abs(start - even), start) for start in found)[1])
                break
    return starts


def _flatten(text: str) -> str:
    """A copy without the marks that mislead sentencex."""
    flat = text.replace("\n", " ")
    # One quick pass shows the few repairs that can apply, where each pattern would need its own.
    encoded = flat.encode("utf-8", "surrogatepass")
    unusual = encoded.translate(None, _ORDINARY).decode("utf-8", "surrogatepass")
    if not unusual.isprintable():
        flat = _SPACE_OR_SURROGATE.sub(" ", flat)
    if marks := _REPAIR_MARKS.intersection(unusual):
        for triggers, repair in _REPAIRS:
            if not marks.isdisjoint(triggers):
                flat = repair(flat)
    return flat


def _read_dot(language: str, cased: bool, dot: re.Match[str]) -> str:
    """A letter for a dot that ends no sentence, "?" for one that does, and "." if unsure."""
    before = dot.string[max(0, dot.start() - 32) : dot.start()]
    *_, previous, word = ["", *_WORD_BREAK.split(before)]
    following: str | None = dot[1]
    if following is None:
        # Inside "z.B.", "J.-C." or "3.5", unless the writer has left out a space.
        return "x" if len(word.rpartition(".")[2]) <= 2 and word[-1:].isalnum() else "."
    if not word or word[-1] in ")]»”":
        return "."
    key, last = word.lower(), word.rpartition(".")[2]
    numeral = word.isdigit() or bool(_ROMAN.fullmatch(word))
    if key in _LEADING.get(language, ()) and not (key == "см" and previous.isdigit()):
        return "x"
    if following[0].islower():
        return "x" if cased and (numeral or (len(last) <= 4 and key != word.upper())) else "."
    if key in _YEAR_WORDS and (previous[-1:].isdigit() or previous.endswith(("I", "V", "X"))):
        return "x" if _OPENING_DATE.search(before) else "?"
    if following[0].isdigit():
        # Korean and Czech write dates as "2020. 3. 5." and "3. 10. 2020".
        date = word.isdigit() and (len(word) <= 2 or dot.string.startswith(".", dot.end(1)))
        counter = key in _COUNTERS or (len(word) == 1 and word.isalpha())
        return "x" if date or counter or _is_listed(language, word) else "."
    if (language == "de" and following in _STARTERS) or before.endswith(_CLOSING_PAIRS):
        return "?"
    if numeral and _is_ordinal(language, previous, word):
        return "x"
    if len(last) == 1 and last.isalpha() and _is_initial(language, previous, word):
        return "x"
    if (language == "de" or word.istitle()) and _is_listed(language, word):
        return "x"
    # sentencex would take "mar." or "est." for the English abbreviation.
    plain = word.islower() and word.isalpha() and following[0].isupper()
    return "?" if plain else "."


@lru_cache(maxsize=4096)
def _is_listed(language: str, word: str) -> bool:
    """Whether sentencex has the word among the language's abbreviations, which it does not show."""
    if language not in _LISTED_BY_LIBRARY or not word.isalpha():
        return False
    return len(sentencex.segment(language, f"{word}. Xx")) == 1


def _is_ordinal(language: str, previous: str, numeral: str) -> bool:
    """Whether a numeral's dot is part of it, though the next word has a capital or no case."""
    if language == "ko":
        return previous[:-1].isdigit() and previous.endswith(".")
    if numeral.isdigit():
        return language in ("de", "tr") and len(numeral) <= 3
    return language in ("de", "hu", "tr")


def _is_initial(language: str, previous: str, word: str) -> bool:
    """Whether a last letter stands for a word that leads into the next, as a unit does not."""
    if word[-1].isupper():
        return len(word) == 1 or language != "fr"
    if word.islower():
        return not previous[-1:].isdigit() and word in ("г", "д", "м", "о", "р", "с")
    return language in ("ar", "bn", "fa", "hi", "ta")


def _candidates(flat: str, language: str) -> list[int]:
    """Where each sentence but the first may start, and then the text's length.

    sentencex keeps a quotation whole, so a long or unclosed one is read again without marks.
    """
    # Its English rules are its best: others miss initials, or a sentence that opens with a number.
    rules = "el" if language == "el" else "en"
    ends, start = [], 0
    for end in _library_ends(flat, rules):
        if end - start > _LONG_QUOTATION:
            unquoted = _QUOTE_OR_BRACKET.sub(" ", flat[start:end])
            ends += [start + inner for inner in _library_ends(unquoted, rules)[:-1]]
        ends.append(end)
        start = end
    return ends


def _library_ends(flat: str, rules: str) -> list[int]:
    """sentencex takes quadratic time on some texts, so it reads a long one a piece at a time."""
    if len(flat) <= _PIECE:
        return list(accumulate(map(len, sentencex.segment(rules, flat))))
    ends, start = [], 0
    while len(flat) - start > _PIECE:
        # Near a piece's end, a quotation may have lost its closing mark.
        sure = _PIECE - _PIECE_MARGIN
        found = [end for end in _library_ends(flat[start : start + _PIECE], rules) if end <= sure]
        ends += [start + end for end in found]
        start += max([_PIECE_MARGIN, *found])
    return ends + [start + end for end in _library_ends(flat[start:], rules)]


def _stands_alone(flat: str, previous: int, start: int, end: int) -> bool:
    return bool(
        _WORD_CHARACTER.search(flat, previous, start)
        and _WORD_CHARACTER.search(flat, start, end)
        and not _INSIDE_NAME_OR_CLAUSE.match(flat, start)
        and not _ONLY_ENUMERATOR.fullmatch(flat, previous, start)
        and not (flat[start].isdigit() and _ENDS_IN_COUNTER.search(flat, max(0, start - 12), start))
        and not _inside_citation(flat, start)
    )


def _inside_citation(flat: str, start: int) -> bool:
    return bool(
        _CITATION_GOES_ON.match(flat, start)
        and _ENDS_IN_CITATION.search(flat, max(0, start - 16), start)
    )
