"""Which of the recorded words the robot uses, and why it does not use the others."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cell.learning.default.association import USUAL_REACH
from cell.learning.default.consolidation import FEW_EVENTS
from cell.learning.default.score import FEWEST_OTHERS, cost, merit, standing
from cell.learning.default.settings import Settings
from cell.learning.default.word_order import order_of, times_running_into
from cell.memory.av_event import Note
from cell.memory.lexical_item import LEAST_CONFIDENCE, Doubt, confidence
from cell.memory.ltm import LongTermMemory
from cell.memory.word import Word

SECOND_NAME_COSTS = 2.5  # a thing that has a name is not expected to get another
LEAST_ALONE = 0.3  # of a word's hearings; with fewer, they may just be those where the other word was missed
SURE_NATS = 3.0  # over its cost, make the odds of a word as high as they go


@dataclass(frozen=True)
class Verdict:
    confidence: float
    doubt: Doubt | None
    first_name: int | None  # the id of a better name for the same things


def _share_without(word: Word, others: Iterable[Word]) -> float:
    hearings = word.meaning.hearings
    return len(set(hearings).difference(*(each.meaning.hearings for each in others))) / len(hearings)


def _lacks_contrast(word: Word) -> bool:
    """Whether little else has been shown, or only other sides of what may be the same thing."""
    counts = word.meaning.counts
    others = counts.only_heard + counts.neither
    return others < max(FEWEST_OTHERS, counts.both) or (word.meaning.gap[1] < USUAL_REACH[0] and others < FEW_EVENTS)


class Verdicts:
    def __init__(self, ltm: LongTermMemory, settings: Settings) -> None:
        self._ltm, self._settings = ltm, settings
        accepted = {word.id: word for word in ltm.words.values() if word.accepted}
        self._rivals: dict[int, set[Word]] = {number: set() for number in ltm.words}
        for word in accepted.values():
            others = (accepted[each] for each in word.rivals if each in accepted)
            self._rivals[word.id] = {each for each in others if each.meaning.channel == word.meaning.channel}
        self._undecided: set[Word] = set()
        if doubtful := [word for word in set().union(*self._rivals.values()) if word.meaning.one_kind]:
            order = order_of(accepted.values())
            first = order.colour_first >= order.shape_first
            self._undecided = {word for word in doubtful if self._stands_as_a_colour(word, first)}

    def _stands_as_a_colour(self, word: Word, colour_first: bool) -> bool:
        """Whether it is said next to another name of its things, on the side where the teacher puts colours."""
        for other in (self._ltm.words[number] for number, rivals in self._rivals.items() if word in rivals):
            pair = (word, other) if colour_first else (other, word)
            beside = times_running_into(*pair)
            if 2 * beside > len(other.meaning.hearings) and min(each.sound.wholeness for each in pair) > 0:
                return True
        return False

    def _cost(self, word: Word) -> float:
        return cost(self._settings, word.meaning.counts, word.sound.wholeness)

    def _precedence(self, word: Word) -> tuple[float, ...]:
        """A thing's name comes up on most occasions, and tells more than a little word that is said of many things.

        A word that mostly comes along with its other names is behind.
        """
        alone = _share_without(word, self._rivals[word.id] - self._undecided)
        weight = alone * standing(word) * word.meaning.nats * (alone > LEAST_ALONE)
        return weight, merit(word.sound, word.meaning.nats), -word.id

    def _outdone(self, word: Word, better: Sequence[Word]) -> bool:
        """A second name must stand in for the first, rather than come along with it, and be a fair rival to it."""
        alone = _share_without(word, better)
        fair = alone * standing(word) >= self._settings.second_name_share * max(map(standing, better))
        return not (fair and alone * word.meaning.nats > SECOND_NAME_COSTS * self._cost(word))

    def of(self, word: Word) -> Verdict:
        note, counts = self._ltm.notes.get(word.id, Note()), word.meaning.counts
        sureness = confidence(math.exp(min(SURE_NATS, word.meaning.nats - self._cost(word))) + word.accepted, note)
        # A word that people took away keeps its place, or the talk that it outdid would become a name.
        names = self._rivals[word.id] - self._undecided
        better = [each for each in names if self._precedence(each) > self._precedence(word)]
        doubt: Doubt | None = None
        if note.forgotten_after > word.since:
            doubt = "forgotten"
        elif note.praise < 0 and sureness < LEAST_CONFIDENCE:
            doubt = "corrected"
        elif not word.accepted and _lacks_contrast(word):
            doubt = "no contrast"
        elif not word.accepted:
            doubt = "said of others" if 2 * counts.only_heard >= counts.both else "too few"
        elif word in self._undecided:
            doubt = "one kind"
        elif better and self._outdone(word, better):
            doubt = "outdone"
        return Verdict(sureness, doubt, max(better, key=self._precedence).id if better else None)
