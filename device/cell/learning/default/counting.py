"""Counting a sound's evidence, and summing it up as a word's meaning."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cell.arrays import Floats, Indices
from cell.hearing.spotting import align
from cell.learning.default.association import MOST_REFERENTS, USUAL_FIT, Association, associate, nearest_things
from cell.learning.default.claims import Claims
from cell.learning.default.scope import Scope, spread_out
from cell.learning.default.score import BURST_EVENTS, hold, merit, preference
from cell.memory.lexical_item import Counts, nearness
from cell.memory.word import Meaning, Sound, Span

NEARLY_HEARD = 0.08  # of fit
STRAY_REACH = 1.15  # a thing that a word was said of is an example of it, though it lies this far out
SPREAD_QUANTILE = 0.8
NEAREST_OTHERS = 15  # one in so many other things, and at most so many, may be a word's own after all


@dataclass(frozen=True, eq=False)
class Count:
    """A sound's evidence in the `counted` events of a scope."""

    scope: Scope
    counted: Indices
    sound: Sound
    fits: Floats
    found: Association
    aligned: dict[int, Span]  # by event, where the template fits best, as far as that has been worked out

    @property
    def merit(self) -> float:
        return merit(self.sound, self.found.nats)

    @property
    def preference(self) -> float:
        return preference(self.sound, self.found.nats, len(self.found.hearings))

    @property
    def hold(self) -> float:
        return hold(self.sound, self.found.nats)

    @cached_property
    def referents(self) -> Indices:
        return nearest_things(self.scope, self.found.hearings, self.found.distances)

    @cached_property
    def counts(self) -> Counts:
        heard, seen = self.found.heard[self.counted] > 0.5, self.found.seen[self.counted] > 0.5
        return Counts(*np.bincount(2 * ~heard + ~seen, minlength=4).tolist())

    def spans(self, events: Indices) -> list[Span]:
        if new := [at for at in events.tolist() if at not in self.aligned]:
            spans = align(self.sound.template, self.scope.tape(np.array(new))).spans.tolist()
            self.aligned.update((at, (start, end)) for at, (start, end) in zip(new, spans, strict=True))
        return [self.aligned[at] for at in events.tolist()]

    @cached_property
    def hearings(self) -> dict[int, Span]:
        """By serial."""
        events = self.found.hearings
        return dict(zip(self.scope.serials[events].tolist(), self.spans(events), strict=True))


def count(scope: Scope, sound: Sound, referents: Indices, counted: Indices, known: Meaning | None = None) -> Count:
    fits = scope.fits(sound.template)
    flattered = scope.places(sound.flattery)
    fits[flattered] -= [sound.flattery[serial] for serial in scope.serials[flattered].tolist()]
    return Count(scope, counted, sound, fits, associate(scope, fits, referents, counted, known), {})


def explained_away(first: Count, claims: Claims) -> Count:
    """A stretch of sound is one word. It goes to a word whose meaning is in view, and of several to the best."""
    scope, found = first.scope, first.found
    near = np.flatnonzero(first.fits > found.least_fit - NEARLY_HEARD)
    near = near[[bool(claims.on(scope.serials[at], fit=first.fits[at])) for at in near.tolist()]]
    lost = [
        at
        for at, span in zip(near.tolist(), first.spans(near), strict=True)
        if 2 * claims.steps_of(scope.serials[at], span, first.hold if found.seen[at] > 0.5 else -np.inf, first.fits[at])
        > span[1] - span[0]
    ]
    if not lost or not len(found.hearings):
        return first
    fits = first.fits.copy()
    fits[lost] = 0
    referents = spread_out(first.referents, MOST_REFERENTS)
    return replace(first, fits=fits, found=associate(scope, fits, referents, first.counted, found))


def _varied(evidence: Count, most: int) -> Indices:
    """Some of the things that it was said of: the most typical, and then each time the least like those so far."""
    found, things = evidence.found, evidence.referents
    heard = nearest_things(evidence.scope, np.flatnonzero(found.heard > 0.5), found.distances)
    things = np.union1d(things, heard[found.distances[heard] < STRAY_REACH * found.reach])
    things = spread_out(things, 2 * MOST_REFERENTS)
    among = evidence.scope.distances(evidence.found.channel, things)[:, things]
    chosen = [int(np.median(among, axis=1).argmin())]
    while len(chosen) < min(most, len(things)):
        nearest = among[chosen].min(axis=0)
        nearest[chosen] = -1
        chosen.append(int(nearest.argmax()))
    return things[chosen]


def _gap(evidence: Count, kept: Indices) -> tuple[float, float, float]:
    """From the things that a word keeps, the distance of most of its own, the first few others, and the usual other."""
    scope, found = evidence.scope, evidence.found
    distances = scope.distances(found.channel, kept)
    others = np.sort(nearness(distances[:, (found.distances > found.reach) & (found.heard[scope.owners] < 0.5)].T))
    own = nearness(np.sort(distances[:, kept])[:, 1:]) if len(kept) > 1 else np.zeros(1)
    others = others if len(others) else np.full(1, found.reach, np.float32)
    near = others[min(len(others) // NEAREST_OTHERS, NEAREST_OTHERS)]
    spread, near, usual = (round(float(it), 3) for it in (np.quantile(own, SPREAD_QUANTILE), near, np.median(others)))
    return spread, near, usual


def meaning_of(evidence: Count, most_referents: int) -> Meaning:
    found, serials = evidence.found, list(evidence.hearings)
    # The reach in sound may have been drawn in to shut out a like word. Its own looser hearings still show its spread.
    fits = evidence.fits[((evidence.fits > USUAL_FIT[0]) | (found.heard > 0.5)) & (found.seen > 0.5)]
    kept = _varied(evidence, most_referents)
    own, near, apart = _gap(evidence, kept)
    return Meaning(
        channel=found.channel,
        nats=round(found.nats, 3),
        least_fit=round(found.least_fit, 3),
        usual_fit=(round(float(fits.mean()), 3), round(float(fits.std()), 3)),
        reach=round(found.reach, 3),
        gap=(own, near),
        apart=apart,
        referents=evidence.scope.referents(kept),
        hearings=evidence.hearings,
        counts=evidence.counts,
        surface=found.surface.astype(np.float16),
        occasions=max(1 + float((np.diff(serials) > BURST_EVENTS).sum()), len(serials) / BURST_EVENTS),
        one_kind=found.one_kind,
    )
