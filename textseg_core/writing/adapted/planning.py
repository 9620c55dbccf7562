"""Chooses keywords: by rehearsing the story, or one at a time before each sentence."""

import re
from collections.abc import Iterator, Mapping, Sequence

from textseg_core.writing.adapted import prompts
from textseg_core.writing.adapted.decoder import Token
from textseg_core.writing.adapted.drafting import Drafter
from textseg_core.writing.adapted.sampling import Candidate, KeywordRule
from textseg_core.writing.storylines import is_new_keyword

# The likeliest keyword would fit any title. So this share of its log-likelihood under an empty
# title is subtracted, which is maximum mutual information (Li et al. 2016).
SPECIFICITY = 0.65
_NO_TITLE = "A Story"
_WORD = re.compile(r"(?<![\w'-])[^\W\d_]+(?![\w'-])")


class Planner:
    """Chooses one story's keywords."""

    def __init__(self, drafter: Drafter) -> None:
        self.drafter, self.decoder = drafter, drafter.decoder

    def rehearse(
        self, title: str, given: Mapping[int, str], keywords: Mapping[int, str]
    ) -> Iterator[tuple[str, str]]:
        """Write each sentence freely, and yield a keyword from it. The user's own are kept.

        Keywords chosen before any sentence seldom add up to a plot, and a small model then bends
        its sentences to fit them in.
        """
        decoder = self.decoder
        at, unread = decoder.start, [prompts.reviewing(title)]
        generic = decoder.read(decoder.start, prompts.writing(_NO_TITLE, []), prompts.PLAN)
        plans = [decoder.read(self.drafter.heading, prompts.PLAN), generic]
        used, earlier = [*keywords.values()], list[str]()
        for place in range(decoder.settings.sentences):
            unread.append(prompts.number(place))
            if sentence := given.get(place):
                unread.append(prompts.line(sentence))
            else:
                later = [text for index, text in given.items() if index > place]
                best = self.drafter.sentence(decoder.read(at, *unread), place, None, earlier, later)
                at, unread, sentence = best.end, [prompts.END], best.text.strip()
            earlier.append(sentence)
            options = [keywords[place]] if place in keywords else _options(sentence, used)
            keyword, plans = self._choose(plans, options or [self.keyword(plans[0], used)])
            used.append(keyword)
            yield keyword, sentence

    def keyword(self, at: Token, used: Sequence[str]) -> str:
        """Sample a keyword to follow the token `at`, different from those `used`."""
        candidate = Candidate(at, KeywordRule(used, self.drafter.classroom))
        self.drafter.sampler.complete([candidate])
        return candidate.text.strip()

    def _choose(self, plans: Sequence[Token], words: Sequence[str]) -> tuple[str, list[Token]]:
        """The word that best continues the title's plan, and both plans continued with it."""
        branches = [(plan, self.decoder.encode(f" {word}")) for word in words for plan in plans]
        ends = self.decoder.read_ids(branches)
        runs = [end.path(plan) for end, (plan, _) in zip(ends, branches, strict=True)]
        fits = [*map(sum, self.decoder.log_probabilities(runs))]
        best = max(range(0, len(fits), 2), key=lambda n: fits[n] - SPECIFICITY * fits[n + 1])
        return words[best // 2], ends[best : best + 2]


def _options(sentence: str, used: Sequence[str]) -> list[str]:
    """The sentence's possible keywords. Names count only if it has no other."""
    new = [word for word in dict.fromkeys(_WORD.findall(sentence)) if is_new_keyword(word, used)]
    return [word for word in new if word.islower()] or new
