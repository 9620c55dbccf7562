"""Spoils one sentence of a sound story, for the critic to find and the editor to mend.

After Goldfarb-Tarrant et al. 2020. A foreign sentence is made hard to spot: it has the keyword, the
names and the pronouns of the story that it is put into, as the decoder's own mistakes do.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from textseg_core.text.words import words
from textseg_core.writing.adapted import network as faults
from textseg_core.writing.adapted.corpus import CAPITALISED, Reference

_OPPOSITES = """
happy/sad glad/sorry love/hate loved/hated loves/hates liked/disliked enjoyed/hated won/lost
win/lose passed/failed good/bad great/terrible best/worst better/worse always/never easy/hard
excited/bored proud/ashamed delicious/disgusting beautiful/ugly wonderful/awful amazing/horrible
hot/cold early/late bought/sold remembered/forgot agreed/refused accepted/rejected smiled/frowned
laughed/cried relieved/worried thrilled/disappointed pleased/upset calm/nervous clean/dirty
full/empty opened/closed fixed/broke cheap/expensive everyone/nobody everything/nothing
luckily/unfortunately happily/sadly healthy/sick fun/boring found/lost started/stopped big/small
new/old thanked/scolded grateful/angry hungry/full tired/energetic fast/slow succeeded/failed
could/couldn't would/wouldn't was/wasn't were/weren't did/didn't is/isn't can/can't
"""
_OPPOSITE = {
    a: b for pair in _OPPOSITES.split() for a, b in (pair.split("/"), pair.split("/")[::-1])
}
_OTHER_PERSON = {"he": "she", "she": "he", "his": "her", "him": "her", "i": "he", "my": "his"}
_PERSON = {"he": "he", "his": "he", "she": "she", "her": "she", "i": "i", "my": "i", "we": "we"}
_WORD = re.compile(r"[A-Za-z']+")

_SHARES = {
    faults.NON_SEQUITUR: 10,
    faults.CONTRADICTION: 5,
    faults.REPEAT: 1,
    faults.CHANGED_NAME: 2,
    faults.DRIFT: 1,
}


class Corrupter:
    def __init__(self, stories: Sequence[Reference]) -> None:
        self.stories = stories
        self.names = sorted({name for story in stories for name in story.names})
        self.donors: dict[tuple[str, str], list[tuple[Reference, int]]] = defaultdict(list)
        for story in stories:
            person = _person(story)
            for place, keyword in enumerate(story.storyline):
                self.donors[keyword, person].append((story, place))

    def corrupt(self, story: Reference, place: int, random: Random) -> tuple[str, str]:
        """A fault, and a sentence with it to stand at `place`, which is not the first."""
        sentence = story.sentences[place]
        (fault,) = random.choices([*_SHARES], [*_SHARES.values()])
        if fault == faults.REPEAT:
            return fault, random.choice(story.sentences[:place])
        if fault == faults.CONTRADICTION and (spoilt := _swap_one(sentence, _OPPOSITE, random)):
            return fault, spoilt
        if fault == faults.CHANGED_NAME:
            known = [name for name in story.names if name in " ".join(story.sentences[:place])]
            others = {name.lower(): random.choice(self.names) for name in known}
            if spoilt := _swap_one(sentence, others | _OTHER_PERSON, random):
                return fault, spoilt
        donors = self.donors.get((story.storyline[place], _person(story)), [])
        donors = [(donor, at) for donor, at in donors if donor is not story and at]
        if fault != faults.DRIFT and donors:
            donor, at = random.choice(donors)
            ends_too_soon = at < place == len(story.sentences) - 1
            fault = faults.FLAT_ENDING if ends_too_soon else faults.NON_SEQUITUR
            return fault, _recast(donor, at, story)
        if fault != faults.DRIFT and story.sentences[place + 2 :]:
            return faults.NON_SEQUITUR, random.choice(story.sentences[place + 2 :])
        drawn = random.randrange(len(self.stories))
        donor = self.stories[drawn - (self.stories[drawn] is story)]
        return faults.DRIFT, _recast(donor, place, story)


def _person(story: Reference) -> str:
    counts = Counter(_PERSON[word] for word in words(" ".join(story.sentences)) if word in _PERSON)
    return max(counts, key=counts.__getitem__, default="")


def _recast(donor: Reference, place: int, story: Reference) -> str:
    cast = dict(zip(donor.names, story.names * len(donor.names), strict=False))
    return CAPITALISED.sub(lambda match: cast.get(match[0], match[0]), donor.sentences[place])


def _swap_one(sentence: str, swaps: dict[str, str], random: Random) -> str | None:
    matches = [match for match in _WORD.finditer(sentence) if match[0].lower() in swaps]
    if not matches:
        return None
    match = random.choice(matches)
    spoilt = sentence[: match.start()] + swaps[match[0].lower()] + sentence[match.end() :]
    return None if spoilt == sentence else spoilt[0].upper() + spoilt[1:]
