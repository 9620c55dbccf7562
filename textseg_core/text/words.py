"""A text's words in lower case, and the English ones that carry grammar and not topic."""

import re
import unicodedata

_WORD = re.compile(r"\w+")

_WORDS = """
a an the this that these those each every either neither some any no all both few many much more
most less least other others another such same own several enough
i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
she her hers herself it its itself they them their theirs themselves one ones
someone somebody something anyone anybody anything everyone everybody everything nobody nothing
who whom whose which what whatever when whenever where wherever why how
am is are was were be been being have has had having do does did doing done
can cannot could may might must shall should will would
about above across after against along among around as at before behind below beneath beside
besides between beyond by despite down during except for from in inside into like near of off on
onto out outside over past per since through throughout till to toward towards under until up upon
via with within without
and but or nor so yet if unless because although though while whereas whether than then
again ago almost already also always away back else even ever here however instead just maybe
never not now often once only perhaps quite rather really sometimes soon still there therefore thus
too very well
's s t d ll m re ve i'm i've i'd i'll we're we've you're you've they're they've he'd she'd he'll
she'll they'd they'll isn't aren't wasn't weren't don't doesn't didn't haven't hasn't hadn't can't
couldn't won't wouldn't shouldn't
oh ok okay uh um yeah yes mr. mrs. ms. dr.
"""

STOPWORDS = frozenset(_WORDS.split())


def words(text: str) -> list[str]:
    """The runs of word characters, in lower case."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).lower())
