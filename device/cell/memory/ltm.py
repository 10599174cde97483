"""Long-term memory, and the path that each AV-event takes into it. A `Method` supplies the parts."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Protocol

import numpy as np

from cell.hearing.spotting import Indices
from cell.hearing.trace import Bytes, Trace
from cell.memory.av_event import AVEvent, AVPrototype, Note
from cell.memory.evidence import Evidence, as_levels
from cell.memory.lexical_item import LexicalItem
from cell.sight.view_set import CHANNELS, Channel, ViewSet

if TYPE_CHECKING:
    from cell.sight.vision import Vision

CLIP_MARGIN_FRAMES = 15  # a word's edges move as it is heard again, and its clip must still hold it


@dataclass(frozen=True)
class Garbage:
    prototypes: Collection[int] = ()  # ids
    events: Collection[int] = ()  # serials


@dataclass(frozen=True)
class Hearing:
    """Where a word fits best in an utterance, in steps. A positive margin is inside its acoustic radius."""

    margin: float
    start: int
    end: int


class Method(Protocol):
    """What a profile does at each box of the paper's Figure 1."""

    def recurring(self, ltm: "LongTermMemory") -> Iterable[tuple[int, int, int, float]]:
        """The recurrence filter, just after an event has come: (serial, start, end, promise) of each find."""

    def settle(self, ltm: "LongTermMemory") -> tuple[Sequence[AVPrototype], Garbage]:
        """After the filter: prototypes whose `state` has changed, and what garbage collection removes."""

    def consolidate(self, ltm: "LongTermMemory") -> list[LexicalItem]:
        """Words and doubted candidates, best first. This changes nothing, so it may be called at any time."""

    def listen(self, item: LexicalItem, traces: Sequence[Trace]) -> list[Hearing]:
        """Look for a word in each utterance."""

    def look(self, item: LexicalItem, view_set: ViewSet) -> float:
        """How far an object is from a word's meaning, to set against `item.visual_radius`."""


@dataclass(frozen=True)
class Change:
    """What one event did to the memory. The store commits it whole."""

    event: AVEvent
    levels: Mapping[Channel, Bytes]  # its visual distances to the events whose serials are `earlier`
    earlier: Indices
    prototypes: Sequence[AVPrototype]  # new or changed
    garbage: Garbage


@dataclass
class LongTermMemory:
    method: Method
    vision: "Vision"
    evidence: Evidence = field(default_factory=Evidence)
    prototypes: dict[int, AVPrototype] = field(default_factory=dict)
    notes: dict[int, Note] = field(default_factory=dict)
    last_prototype: int = 0

    def __post_init__(self) -> None:
        self._gallery = self.vision.gallery()
        for event in self.evidence.events:
            self._gallery.add(event.view_set)

    def stm(self, size: int) -> Sequence[AVEvent]:
        """Short-term memory: the latest events, oldest first. Garbage collection must leave them be."""
        return self.evidence.events[-size:]

    def take(self, event: AVEvent) -> Change:
        earlier = self.evidence.serials
        levels = {channel: as_levels(self._gallery.distances(channel, event.view_set)) for channel in CHANNELS}
        self.evidence.add(event, levels)
        self._gallery.add(event.view_set)
        new = [self._prototype(event, *found) for found in self.method.recurring(self)]
        self.prototypes |= {prototype.id: prototype for prototype in new}
        changed, garbage = self.method.settle(self)
        self.prototypes |= {prototype.id: prototype for prototype in changed}
        self._collect(garbage)
        touched = dict.fromkeys(prototype.id for prototype in (*new, *changed) if prototype.id in self.prototypes)
        return Change(event, levels, earlier, [self.prototypes[each] for each in touched], garbage)

    def _prototype(self, newest: AVEvent, serial: int, start: int, end: int, promise: float) -> AVPrototype:
        self.last_prototype += 1
        prototype = AVPrototype(self.last_prototype, serial, start, end, promise)
        if serial != newest.serial:  # the sound of earlier events is gone
            return prototype
        first, last = newest.trace.frame_span(start, end)
        clip = max(0, first - CLIP_MARGIN_FRAMES), min(last + CLIP_MARGIN_FRAMES, int(newest.trace.bounds[-1]))
        return replace(prototype, clip=clip)

    def _collect(self, garbage: Garbage) -> None:
        for each in garbage.prototypes:
            del self.prototypes[each]
        if garbage.events:
            kept = np.flatnonzero(~np.isin(self.evidence.serials, list(garbage.events)))
            self.evidence.keep(kept)
            self._gallery.keep(kept)
