"""Windows of words, which stand in for sentences in speech that has no punctuation."""

import re
import unicodedata

WINDOW_WORDS = 15
_RUN_ON_WORDS = 50  # so many with no punctuation are not a sentence
_MOST_WORDS = 200  # and nor are so many with it

_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_KANA = "ぁ-ヿｦ-ﾟ"
_THAI = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # with Lao, Burmese and Khmer
UNSPACED = re.compile(f"[{_HAN}{_KANA}{_THAI}]")

_VISIBLE_ASCII = bytes(range(0x21, 0x7F))
_WORD = re.compile(r"\S+")
_PAUSES = ",;:.!?，、；：。．｡！？،؛؟۔।॥·\u0387\u037e။។"
# How many characters say as much as an English word, measured on translations.
_WORD_LENGTHS = [
    (re.compile(f"[{script}]+"), length)
    for script, length in ((_HAN, 1.5), (_KANA, 3.0), (_THAI, 4.2))
]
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
    if text.isascii() or not UNSPACED.search(text):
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
