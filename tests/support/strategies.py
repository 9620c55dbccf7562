"""Hypothesis strategies."""

from hypothesis import strategies as st

PIECES = [
    "\n",
    "\n\n",
    "\r",
    "\r\n",
    " ",
    "\t",
    "\xa0",
    "\x0c",
    "\u2028",
    "\x1c",
    "\x85",
    "# ",
    "- ",
    "1. ",
    "```",
    "~~~",
    "<h1>a</h1>",
    "Part I",
    "¹",
    "|a|b|\n|-|-|\n",
    "> ",
    "===",
    '"',
    "“",
    "(",
    "[1]",
    ". ",
    "。",
    "Word",
    "word ",
    "😀",
]
any_text = st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=60).map("".join)
