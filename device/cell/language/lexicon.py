"""The words known at one moment, and the answers that they give. It never changes, so threads may share it."""

import math
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

import numpy as np

from cell.hearing.trace import Trace
from cell.hearing.utterance import Utterance
from cell.learning.method import Hearing, Method
from cell.memory.lexical_item import LexicalItem, WordOrder, nearness_of_each
from cell.sight.view_set import ViewSet

if TYPE_CHECKING:
    from cell.sight.gallery import Gallery
    from cell.sight.vision import Vision

QUESTION_MARGIN = -0.03  # a question is mostly about something, so a word gets the benefit of the doubt in one
# A thing well inside a word's reach is named at once. Further out it must also be nearer to that word than to any
# other, and the confidence falls by up to half.
SURE_SHARE = 0.9
LONGER = 1.3  # a word that is this many times as long as another has a syllable more
ASKING_SHARE = 1.15  # a thing that is asked for may be this much further out
ANOTHER_NAME = 0.1  # of visual distance: a word whose meaning is this much nearer to a thing has the better claim to it


class Matching(Protocol):
    """How a profile compares sounds and sights with its words."""

    @property
    def method(self) -> Method: ...

    @property
    def vision(self) -> "Vision": ...

    def trace(self, utterance: Utterance) -> Trace: ...


@dataclass(frozen=True, eq=False)
class Lexicon:
    profile: Matching
    items: Sequence[LexicalItem] = ()  # the words that the robot uses, best first
    candidates: Sequence[LexicalItem] = ()  # those that it does not, each with its `doubt`
    order: WordOrder = WordOrder()  # noqa: RUF009  (frozen)
    _looking: threading.Lock = field(default_factory=threading.Lock, repr=False)

    @cached_property
    def _understood(self) -> list[LexicalItem]:
        """Talk that a better name has outdone is not spoken, but may still say what is asked for."""
        return [*self.items, *(item for item in self.candidates if item.doubt == "outdone")]

    @cached_property
    def _galleries(self) -> dict[str, "Gallery"]:
        galleries = {channel: self.profile.vision.gallery() for channel in self.profile.vision.channels}
        for item in self._understood:
            for view_set in item.exemplars.values():
                galleries[item.channel].add(view_set)
        return galleries

    def _distances(self, view_set: ViewSet) -> dict[LexicalItem, float]:
        """From a thing to each word's meaning: to the nearest few of its exemplars, on average."""
        found: dict[LexicalItem, float] = {}
        with self._looking:
            for channel, gallery in self._galleries.items():
                items = [each for each in self._understood if each.channel == channel]
                counts = np.array([len(item.exemplars) for item in items], np.intp)
                found |= zip(
                    items, nearness_of_each(gallery.distances(channel, view_set), counts).tolist(), strict=True
                )
        # Talk that a name has outdone is about that name's things, of which it may have been heard with only a few.
        by_id: dict[int | None, float] = {item.id: distance for item, distance in found.items()}
        return {it: min(own, by_id.get(it.first_name, own)) if it.doubt else own for it, own in found.items()}

    def name(self, view_set: ViewSet) -> list[LexicalItem]:
        """A word of each channel, where it knows one, in the teacher's order. Its confidence is in this answer."""
        distances = self._distances(view_set)
        named = [item for each in self.profile.vision.channels if (item := self._nearest(each, distances))]
        return named[::-1] if self.order.colour_first >= self.order.shape_first else named

    def _nearest(self, channel: str, distances: Mapping[LexicalItem, float]) -> LexicalItem | None:
        within = [item for item in self.items if item.channel == channel and distances[item] <= _furthest(item)]
        if not within:
            return None
        best = min(within, key=lambda item: (distances[item] + ANOTHER_NAME * _reluctance(item), -item.score))
        distance, sure = distances[best], SURE_SHARE * best.visual_radius
        if distance <= sure:
            return best
        if distance > self._next_nearest(best, distances):
            return None
        doubt = (distance - sure) / (_furthest(best) - sure) / 2
        return replace(best, confidence=round(best.confidence * (1 - doubt), 4))

    def _next_nearest(self, item: LexicalItem, distances: Mapping[LexicalItem, float]) -> float:
        """A thing's distance from the nearest of the other first names."""
        others = (it for it in self.items if it.channel == item.channel and it is not item and not it.second_name)
        return min(map(distances.__getitem__, others), default=math.inf)

    def _hearings(self, utterance: Utterance, least_margin: float) -> list[Hearing]:
        """The best word of each channel, so long as they lie on different stretches."""
        hearings = self.profile.method.listen(self._understood, self.profile.trace(utterance), least_margin)
        hearings = [each for each in hearings if not any(_lies_within(each, other) for other in hearings)]
        chosen: list[Hearing] = []
        for hearing in sorted(
            hearings, key=lambda each: (each.margin < QUESTION_MARGIN, each.item.doubt is not None, -_weight(each))
        ):
            if not any(hearing.item.channel == other.item.channel or _clash(hearing, other) for other in chosen):
                chosen.append(hearing)
        return chosen

    def recognise(self, utterance: Utterance) -> list[LexicalItem]:
        """The word, or the colour word and shape word, that an utterance holds, in the order said."""
        return [each.item for each in sorted(self._hearings(utterance, QUESTION_MARGIN), key=lambda each: each.start)]

    def find(self, utterance: Utterance, choices: Sequence[ViewSet | None]) -> int | None:
        """Which thing was asked for; None if no word is known, or none of the things is all that the words say."""
        if not (asked := self.recognise(utterance)):
            return None
        fitting = {
            place: sum(distances[item] for item in asked)
            for place, view_set in enumerate(choices)
            if view_set
            and (distances := self._distances(view_set))
            and all(self._may_be(it, distances) for it in asked)
        }
        return min(fitting, key=fitting.__getitem__, default=None)

    def scores(self, utterance: Utterance, choices: Sequence[ViewSet | None]) -> list[float]:
        """For a forced choice: how likely each thing is to be the one asked for. They add up to 1."""
        asked = self.recognise(utterance) or [each.item for each in self._hearings(utterance, -1)[:1]]
        looks = (self._distances(view_set) if view_set else None for view_set in choices)
        weights = [math.exp(-sum(each[item] for item in asked) / ANOTHER_NAME) if each else 0.0 for each in looks]
        return [each / sum(weights) if any(weights) else 1 / len(weights) for each in weights]

    def _may_be(self, item: LexicalItem, distances: Mapping[LexicalItem, float]) -> bool:
        """Whether a thing is within a word's reach, and is not plainly the thing of another word."""
        rival = self._next_nearest(item, distances) + ANOTHER_NAME * (1.5 if item.second_name else 0.2)
        return distances[item] <= min(ASKING_SHARE * _furthest(item), rival)


def _furthest(item: LexicalItem) -> float:
    return max(item.visual_radius, item.doubtful_radius)


def _reluctance(item: LexicalItem) -> float:
    """A second name is spoken once the first has been corrected."""
    return 2 * item.second_name + 4 * (1 - item.confidence)


def _weight(hearing: Hearing) -> float:
    """Of two words that fit as well, the longer is less likely to be chance, or part of the other."""
    return (hearing.margin - QUESTION_MARGIN) * math.sqrt(hearing.end - hearing.start)


def _lies_within(one: Hearing, other: Hearing) -> bool:
    """Whether a word is only part of a longer one that is heard well, as "car" is of "carpet"."""
    longer = other.end - other.start > LONGER * (one.end - one.start) and other.item.channel == one.item.channel
    return longer and other.margin > 0 and not other.item.doubt and _clash(one, other)


def _clash(one: Hearing, other: Hearing) -> bool:
    shared = min(one.end, other.end) - max(one.start, other.start)
    return 2 * shared > min(one.end - one.start, other.end - other.start)
