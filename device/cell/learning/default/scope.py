"""The events that a word is counted in: the latest ones, and the older ones that it stands on."""

from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from cell.arrays import Bytes, Floats, Indices
from cell.hearing.spotting import Tape, fits
from cell.learning.default.score import chatter
from cell.learning.default.settings import Settings
from cell.memory.evidence import Evidence
from cell.memory.word import Referent, Word

REEL_EVENTS = 64  # a tape this long is warped within the processor's cache
FULL_ATTENTION = 0.5  # a thing counts as in view if it is this likely to be the topic, beside the likeliest


def spread_out(indices: Indices, most: int) -> Indices:
    """At most `most` of them, from first to last."""
    return indices if len(indices) <= most else indices[np.linspace(0, len(indices) - 1, most).round().astype(int)]


class Window:
    """Looks for templates in the latest events, and remembers enough that a template meets each event once."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._reels: dict[tuple[int, int], Tape] = {}  # by their first and last serials
        self._fits: dict[bytes, tuple[int, Floats]] = {}  # the last serial that was met, and the fits up to it

    def follow(self, evidence: Evidence, words: Collection[Word]) -> None:
        """Move on to the newest event. What is known of templates that no word has is dropped."""
        self.chatter, templates = chatter(words), (word.sound.template for word in words)
        self.evidence, self.first = evidence, max(0, len(evidence) - self.settings.window_events)
        reels = {}
        for _, group in groupby(evidence.events[self.first :], lambda event: event.serial // REEL_EVENTS):
            events = list(group)
            key = events[0].serial, events[-1].serial
            reels[key] = self._reels.get(key) or Tape([event.trace for event in events])
        self._reels = reels
        self._fits = {kept: self._fits[kept] for each in templates if (kept := each.tobytes()) in self._fits}
        self._latest = Scope(self, np.zeros(0, np.intp))

    def fits(self, template: Bytes) -> Floats:
        evidence, key = self.evidence, template.tobytes()
        met, known = self._fits.get(key, (0, np.zeros(0, np.float32)))
        unmet = evidence.events[evidence.index(met + 1) :]
        if len(unmet) >= min(REEL_EVENTS, len(evidence)):
            parts = [fits(template, reel) for reel in self._reels.values()]
        else:
            parts = [known, fits(template, Tape([event.trace for event in unmet]))] if unmet else [known]
        values = np.concatenate(parts)[self.first - len(evidence) :]
        self._fits[key] = int(evidence.serials[-1]), values
        return values

    def scope(self, serials: Collection[int] = ()) -> "Scope":
        """The latest events, and any older ones among `serials` that are still remembered."""
        older = self.evidence.serials[: self.first]
        if not self.first or not (wanted := [serial for serial in serials if serial <= older[-1]]):
            return self._latest
        return Scope(self, np.flatnonzero(np.isin(older, wanted)))


class Scope:
    """Its events and its things are counted from 0, in order."""

    def __init__(self, window: Window, older: Indices) -> None:
        self._window, self._older, self.evidence = window, older, window.evidence
        self.chatter = window.chatter
        self._indices = np.concatenate([older, np.arange(window.first, len(self.evidence))])
        self.serials = self.evidence.serials[self._indices]
        self.things = self.evidence.things_of(self._indices)  # as `evidence` counts them
        counts = np.diff(self.evidence.first_things)[self._indices]
        self.first_things = np.cumsum(counts) - counts
        self.owners = np.repeat(np.arange(len(counts)), counts)

    def __len__(self) -> int:
        return len(self._indices)

    @cached_property
    def attention(self) -> Floats:
        """For each thing, how fully it counts as in view."""
        topics = self.evidence.topics[self.things]
        return np.asarray(np.minimum(1, topics / (FULL_ATTENTION * topics[self.first_things][self.owners] + 1e-9)))

    def tape(self, events: Indices) -> Tape:
        return Tape([self.evidence.events[index].trace for index in self._indices[events]])

    def fits(self, template: Bytes) -> Floats:
        """The template's best fit in each event."""
        older = [fits(template, self.tape(np.arange(len(self._older))))] if len(self._older) else []
        return np.concatenate([*older, self._window.fits(template)])

    def distances(self, channel: str, things: Indices) -> Floats:
        """From each of `things` to every thing."""
        columns = self.things if len(self._older) else np.s_[self.things[0] :]
        return self.evidence.distances(channel, self.things[things], columns)

    def in_view(self, memberships: Floats) -> Floats:
        """From how well each thing belongs to a category, along the last axis, to how well each event shows it."""
        if len(self.things) == len(self):
            return memberships
        return np.maximum.reduceat(memberships * self.attention, self.first_things, axis=-1)

    def shows(self, things: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Whether each event has one of some things in view."""
        return self.in_view(things.astype(np.float32)) > 0.5

    def places(self, serials: Iterable[int]) -> Indices:
        """The events that have these serials."""
        return np.flatnonzero(np.isin(self.serials, list(serials)))

    def referents(self, things: Indices) -> tuple[Referent, ...]:
        events = self.owners[things]
        return tuple(zip(self.serials[events].tolist(), (things - self.first_things[events]).tolist(), strict=True))

    def things_at(self, referents: Iterable[Referent]) -> Indices:
        serials, places = np.array(list(referents), np.intp).reshape(-1, 2).T
        return np.asarray(self.first_things[np.searchsorted(self.serials, serials)] + places)
