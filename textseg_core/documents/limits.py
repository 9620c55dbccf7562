"""How much a document may hold. A 1,000-page book has about 3 million characters."""

from textseg_core.errors import TooLargeError

MAX_BYTES = 100_000_000
MAX_CHARACTERS = 20_000_000
MAX_LINES = 500_000
MAX_SENTENCE_MARKS = 500_000
MAX_PAGES = 5_000
MAX_NESTING = 200
MAX_MARKUP_BYTES = 50_000_000  # HTML, or the unpacked text parts of a DOCX or EPUB
MAX_TAGS = 1_500_000
MAX_PACKING_RATIO = 100


def check(amount: float, limit: int, what: str) -> None:
    """Raise `TooLargeError` if the amount of `what` is over the limit."""
    if amount > limit:
        raise TooLargeError(
            f"The document is too large: it has more than {limit:,} {what}. Split it into parts."
        )


def check_text(text: str) -> None:
    """Refuse a text that is past a limit. It only counts, so the refusal is quick."""
    check(len(text), MAX_CHARACTERS, "characters")
    check(max(text.count("\n"), text.count("\r")), MAX_LINES, "lines")
    check(sum(map(text.count, ".!?。！？।؟")), MAX_SENTENCE_MARKS, "sentence marks")
