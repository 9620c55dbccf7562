"""Which language a text is in."""

import re

import pycld2

_SAMPLES = 8
_SAMPLE_LENGTH = 160
_LEAST_BYTES = 80  # of letters and spaces: about 15 English words, or 27 Chinese characters
_MAIN_PERCENT = 40
_SOLE_PERCENT = 80
_ENOUGH_TO_MIX = 400  # bytes; in fewer, a second language is a sign of guessing
_MOST_NAMES = 0.7  # of the words; German, with its nouns, has about 0.4
_MOST_SYMBOLS = 0.015  # of the characters

# CLD2 raises on control characters, surrogates and noncharacters, which each higher plane has.
_REFUSED = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe-\U0010ffff]")

_ISO_CODES = {"iw": "he", "jw": "jv", "nn": "no", "zh-Hant": "zh"}
_NAMES = {
    _ISO_CODES.get(code, code): name.replace("_", " ").title()
    for name, code in pycld2.LANGUAGES
    if code not in ("nn", "zh-Hant")
}

_LATIN = re.compile(r"[A-Za-z]")
# A script's letters, and the languages written in it, the likeliest first.
_SCRIPTS = [
    (re.compile(r"[Ѐ-ӿ]"), ("ru", "be", "bg", "kk", "ky", "mk", "mn", "sr", "tg", "tt", "uk")),
    (re.compile(r"[Ͱ-Ͽ]"), ("el",)),
    (re.compile(r"[א-ת]"), ("he",)),
    (re.compile(r"[ء-ي]"), ("ar", "fa", "ur")),
    (re.compile(r"[ऀ-ॿ]"), ("hi", "mr", "ne", "sa")),
    (re.compile(r"[ঀ-৿]"), ("bn",)),
    (re.compile(r"[\u0b80-\u0bff]"), ("ta",)),
    (re.compile(r"[가-힣]"), ("ko",)),
]


def detect_language(text: str) -> str:
    """The ISO 639-1 code of the main language, or "" if the text is too short or unclear."""
    sample = _sample(text)
    if len(sample.encode()) < _LEAST_BYTES:
        return ""
    # CLD2 doubts itself on one Russian paragraph in ten, though its best guess is right.
    cyrillic = "о" in sample and "и" in sample
    reliable, size, found = pycld2.detect(sample, isPlainText=True, bestEffort=cyrillic)
    _, code, percent, _ = found[0]
    code = _ISO_CODES.get(code, code)
    if size < _LEAST_BYTES or len(code) != 2 or code == "un":
        return ""
    if code == "ru":
        clear = percent >= _MAIN_PERCENT
    else:
        clear = reliable and percent >= (_SOLE_PERCENT if size < _ENOUGH_TO_MIX else _MAIN_PERCENT)
    return code if clear and _is_prose(sample) else ""


def language_name(code: str) -> str:
    """The language's name in English, or the code itself if it is not known."""
    return _NAMES.get(code, code)


def paragraph_language(text: str, document_language: str) -> str:
    """The best guess for a paragraph, which may be a short one or differ from its document."""
    language = document_language or "en"
    # This spares nearly every paragraph of an English document the detection.
    if language == "en" and (" the " in text or " and " in text or " with " in text):
        return language
    opening = text[: 2 * _SAMPLE_LENGTH]
    if detected := detect_language(opening):
        return detected
    if not opening.isascii():
        latin = len(_LATIN.findall(opening))
        for letter, languages in _SCRIPTS:
            if len(letter.findall(opening)) > latin:
                return language if language in languages else languages[0]
    return language


def _sample(text: str) -> str:
    """Pieces from across the text, without the characters that CLD2 refuses."""
    if len(text) > _SAMPLES * _SAMPLE_LENGTH:
        starts = (len(text) * index // _SAMPLES for index in range(_SAMPLES))
        text = " ".join(text[start : start + _SAMPLE_LENGTH] for start in starts)
    text = text.replace("\n", " ")
    return text if text.isprintable() else _REFUSED.sub(" ", text)


def _is_prose(sample: str) -> bool:
    """CLD2 is sure of a language even in program code and in lists of names."""
    if sum(map(sample.count, "_={}")) > _MOST_SYMBOLS * len(sample):
        return False
    words = sample.split()
    # The length stands in for the count of words in a script without spaces.
    return sum(map(str.istitle, words)) <= _MOST_NAMES * max(len(words), len(sample) / 12)
