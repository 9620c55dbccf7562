"""Which dots end a sentence in languages other than English."""

import re
from functools import lru_cache, partial

import sentencex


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
# A number after one of these is no ordinal.
_NUMBERED = _words("Abbildung Absatz Folge Kapitel Nummer Punkt Schritt Seite Tabelle Teil Version")
# "им." is "named after" before a name, and "to them" before these.
_RUSSIAN_STARTERS = _words("А В Вы И Мы На Но Он Она Они Оно Потом Так Тогда Это Я")
_DOT = re.compile(r"\.(?<=[^\s.]\.)(?= +[„“«\"(¿¡]?(\w+)|[-–/]?\w)")
_WORD_BREAK = re.compile(r"""[ (\["'«„“’/–—]""")
# "В 1812 г." opens a sentence, where "родился в 1799 г." may well end one.
_OPENING_DATE = re.compile(
    r"\b(?:В|Во|С|К|До|После|Около|У|З|През|От|W|Od|Do|Po) (?:\S+ ){0,2}\S*[\dIVX] ?\w+$"
)
_YEAR_WORDS = _words("г гг в вв р рр r w")
_CLOSING_PAIRS = (" т. д", " т.д", " т. п", " т.п", " н. э", " н.э", " н. е", " н.е")


def resolve_dots(text: str, language: str) -> str:
    """A copy of the same length, in which English rules find this language's sentences."""
    return _DOT.sub(partial(_read_dot, language, not text.islower()), text)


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
    if (
        word == "им"
        and following in _RUSSIAN_STARTERS
        and not dot.string.startswith(".", dot.end(1))
    ):
        return "?"
    if key in _LEADING.get(language, ()) and not (key == "см" and previous.isdigit()):
        return "x"
    if following[0].islower():
        return "x" if cased and (numeral or (len(last) <= 4 and key != word.upper())) else "."
    if key in _YEAR_WORDS and (previous[-1:].isdigit() or previous.endswith(("I", "V", "X"))):
        return "x" if _OPENING_DATE.search(before) else "?"
    if following[0].isdigit():
        # Korean and Czech write dates as "2020. 3. 5." and "3. 10. 2020".
        date = word.isdigit() and (len(word) <= 2 or dot.string.startswith(".", dot.end(1)))
        counter = key in _COUNTERS or key.endswith("str") or (len(word) == 1 and word.isalpha())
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
        return language in ("de", "tr") and len(numeral) <= 3 and previous not in _NUMBERED
    return language in ("de", "hu", "tr")


def _is_initial(language: str, previous: str, word: str) -> bool:
    """Whether a last letter stands for a word that leads into the next, as a unit does not."""
    if word[-1].isupper():
        return len(word) == 1 or language != "fr"
    if word.islower():
        return not previous[-1:].isdigit() and word in ("г", "д", "м", "о", "р", "с")
    return language in ("ar", "bn", "fa", "hi", "ta")
