"""The stories that the adapter learns from, sound and with one sentence spoilt."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from textseg_core.text.words import words
from textseg_core.writing.adapted import network as faults
from textseg_core.writing.adapted.names import CAPITALISED, NOT_NAMES
from textseg_core.writing.classroom import unfit_words
from textseg_core.writing.corpus.records import StoryRecord, plan_stories
from textseg_core.writing.tokens import Truecaser, is_one_sentence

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


@dataclass(frozen=True)
class TrainingStory:
    """A corpus story, with its storyline and its characters' names."""

    title: str
    storyline: list[str]
    sentences: list[str]
    names: list[str]


def learn_names(records: Sequence[StoryRecord], truecaser: Truecaser) -> set[str]:
    """Words that open stories, and keep their capital inside a sentence."""
    openings = (CAPITALISED.match(" ".join(record.sentences)) for record in records)
    words = {match[0] for match in openings if match} - NOT_NAMES
    return {word for word in words if truecaser.opening(word) == word}


def training_stories(
    records: Sequence[StoryRecord], truecaser: Truecaser, names: set[str], length: int
) -> list[TrainingStory]:
    """The records of `length` sentences that are cased, well formed and fit for a class."""
    kept = []
    for record in records:
        text = " ".join(record.sentences)
        well_formed = record.cased and all(map(is_one_sentence, record.sentences))
        if well_formed and not unfit_words(f"{record.title} {text}"):
            cast = [word for word in dict.fromkeys(CAPITALISED.findall(text)) if word in names]
            for story in plan_stories([record], truecaser, length):
                kept.append(TrainingStory(record.title, story.storyline, record.sentences, cast))
    return kept


class Corrupter:
    """Spoils one sentence of a sound story, for the critic to find and the editor to mend.

    After Goldfarb-Tarrant et al. 2020. A sentence from another story is made hard to spot: it gets
    this story's keyword, names and pronouns, as the decoder's own mistakes have them.
    """

    def __init__(self, stories: Sequence[TrainingStory]) -> None:
        self.stories = stories
        self.names = sorted({name for story in stories for name in story.names})
        self.donors: dict[tuple[str, str], list[tuple[TrainingStory, int]]] = defaultdict(list)
        for story in stories:
            person = _person(story)
            for place, keyword in enumerate(story.storyline):
                self.donors[keyword, person].append((story, place))

    def corrupt(self, story: TrainingStory, place: int, random: Random) -> tuple[str, str]:
        """A fault's name, and a sentence with that fault to replace the one at `place` (not 0)."""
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


def _person(story: TrainingStory) -> str:
    counts = Counter(_PERSON[word] for word in words(" ".join(story.sentences)) if word in _PERSON)
    return max(counts, key=counts.__getitem__, default="")


def _recast(donor: TrainingStory, place: int, story: TrainingStory) -> str:
    cast = dict(zip(donor.names, story.names * len(donor.names), strict=False))
    return CAPITALISED.sub(lambda match: cast.get(match[0], match[0]), donor.sentences[place])


def _swap_one(sentence: str, swaps: dict[str, str], random: Random) -> str | None:
    matches = [match for match in _WORD.finditer(sentence) if match[0].lower() in swaps]
    if not matches:
        return None
    match = random.choice(matches)
    spoilt = sentence[: match.start()] + swaps[match[0].lower()] + sentence[match.end() :]
    return None if spoilt == sentence else spoilt[0].upper() + spoilt[1:]
