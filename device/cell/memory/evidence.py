"""The events that are still remembered, and how their things compare by eye."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from cell.arrays import Floats, Indices
from cell.memory.av_event import AVEvent
from cell.memory.distance_table import DistanceTable
from cell.sight.gallery import Gallery

if TYPE_CHECKING:
    from cell.sight.vision import Vision


class Evidence:
    """Events in the order that they came, and their things end to end.

    An index is a place in `events` or among the things, and changes when some events are dropped.
    `vision` may be a function that gives it, since it is slow to import and listing the words does not need it.
    """

    def __init__(self, vision: "Vision | Callable[[], Vision]", events: Sequence[AVEvent] = ()) -> None:
        self._vision = vision
        self._list(list(events))
        self._gallery: Gallery | None = None
        self._tables: dict[str, DistanceTable] = {}

    @cached_property
    def vision(self) -> "Vision":
        return self._vision() if callable(self._vision) else self._vision

    @property
    def channels(self) -> tuple[str, ...]:
        return self.vision.channels

    def _list(self, events: list[AVEvent]) -> None:
        self.events, self._by_serial = events, {event.serial: event for event in events}
        self.serials: Indices = np.array([event.serial for event in events], np.intp)
        self.first_things: Indices = np.cumsum([0, *(len(event.things) for event in events)])  # and then their count
        self.view_sets = [thing.view_set for event in events for thing in event.things]
        self.topics = np.array([thing.topic for event in events for thing in event.things], np.float32)

    def __len__(self) -> int:
        return len(self.events)

    def add(self, event: AVEvent) -> None:
        first = len(self.view_sets)
        self.events.append(event)
        self._by_serial[event.serial] = event
        self.serials = np.append(self.serials, event.serial)
        self.first_things = np.append(self.first_things, first + len(event.things))
        self.topics = np.append(self.topics, np.array([thing.topic for thing in event.things], np.float32))
        for thing in event.things:
            self.view_sets.append(thing.view_set)
            if self._gallery is not None:
                self._gallery.add(thing.view_set)
        for table in self._tables.values():
            table.extend(len(self.view_sets))

    def keep(self, indices: Indices) -> None:
        things = self.things_of(indices)
        self._list([self.events[index] for index in indices])
        if self._gallery is not None:
            self._gallery.keep(things)
        for table in self._tables.values():
            table.keep(things)

    def index(self, serial: int) -> int:
        return int(np.searchsorted(self.serials, serial))

    def event(self, serial: int) -> AVEvent:
        return self._by_serial[serial]

    def things_of(self, indices: Indices) -> Indices:
        firsts = self.first_things[indices]
        counts = self.first_things[indices + 1] - firsts
        return np.asarray(np.repeat(firsts - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum()))

    def _measure(self, channel: str, thing: int) -> Floats:
        if self._gallery is None:
            self._gallery = self.vision.gallery()
            for view_set in self.view_sets:
                self._gallery.add(view_set)
        return self._gallery.distances(channel, self.view_sets[thing])

    def distances(self, channel: str, things: Indices | int, to: Indices | slice = np.s_[:]) -> Floats:
        """From each of `things` to every thing, or to some."""
        if channel not in self._tables:
            self._tables[channel] = DistanceTable(partial(self._measure, channel), len(self.view_sets))
        return self._tables[channel].distances(things, to)
