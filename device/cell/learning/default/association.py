"""The search for a sound's meaning: the channel, the things and the two radii at which it gives most information."""

from dataclasses import dataclass, replace

import numpy as np

from cell.arrays import Floats, Indices
from cell.learning.default.scope import Scope, spread_out
from cell.learning.default.score import information, unrepeated
from cell.learning.information import within
from cell.memory.word import Meaning

# An acoustic radius is given as the least fit that counts as the word.
LEAST_FITS = np.linspace(0.56, 0.94, 20, dtype=np.float32)
FIT_SOFTNESS = 0.03
REACHES = np.geomspace(0.55, 1.8, 18, dtype=np.float32)
REACH_SOFTNESS = 0.07  # as a share of the reach
# What is believed of a word's radii before it is heard, as a mean and a deviation. That of the reach is in its log.
USUAL_FIT, USUAL_REACH = (0.76, 0.07), (0.9, 0.3)
CLUTTER_SHARE = 0.75  # where all things look far apart, a kind reaches this share of the way to the usual thing
MOST_REFERENTS = 24  # more add time and nothing else
MIDDLE, NEARER = (0.3, 0.75), (0, 0.6)  # of the referents, nearest first
# A kind that lies among others, as cows do among horses, is told by what it is nearer to. That freedom has a price.
CONTRAST_WEIGHT, CONTRAST_NATS = 0.5, 2.0
NEIGHBOUR_SHARE, FEWEST_NEIGHBOURS = 0.3, 6  # of all things
LEAST_SHARE = 0.8  # of its distance is left to a thing, however unlike the neighbours it is
# Infants take a new word for the name of a kind, so on another channel it starts this far behind. It must also lead by
# this share, as a colour does only when it has been seen on several kinds.
KIND_BIAS_NATS, LEAD_SHARE = 2.0, 0.6
ONE_KIND_SHARE = 0.3  # a name may yet be a colour if that tells no more than this much less


def _usual_reach(distances: Floats) -> float:
    return max(USUAL_REACH[0], CLUTTER_SHARE * float(np.partition(distances, len(distances) // 2)[len(distances) // 2]))


def _prior(distances: Floats) -> Floats:
    fit, reach = (LEAST_FITS - USUAL_FIT[0]) / USUAL_FIT[1], np.log(REACHES / _usual_reach(distances)) / USUAL_REACH[1]
    return np.asarray(-(fit[:, None] ** 2 + reach**2) / 2, np.float32)


@dataclass(frozen=True, eq=False)
class Association:
    channel: str
    nats: float
    least_fit: float
    reach: float
    heard: Floats  # A of Eq. 4, for each event
    seen: Floats  # V of Eq. 4
    distances: Floats  # of each thing from the category
    surface: Floats  # nats for each of LEAST_FITS x REACHES
    one_kind: bool = False

    @property
    def hearings(self) -> Indices:
        """The events in which the word was heard with its meaning in view."""
        return np.flatnonzero((self.heard > 0.5) & (self.seen > 0.5))


def category(distances: Floats, referents: Indices, band: tuple[float, float] = MIDDLE) -> Floats:
    """Each thing's distance from most of some referents, given a row for each. No referent is evidence for itself.

    The nearest are left out, or any two kinds would make a category; so are the farthest, since people misspeak.
    """
    count = len(distances)
    if count > 1:
        distances[np.arange(count), referents] = np.inf
    last = int(band[1] * max(0, count - 1.5))
    first = min(last, round(band[0] * max(0, count - 1.5)))
    return np.asarray(np.sort(distances, axis=0)[first : last + 1].mean(axis=0), np.float32)


def nearest_things(scope: Scope, events: Indices, distances: Floats) -> Indices:
    """In each of some events, the thing that shows a category best."""
    if len(scope.things) == len(scope):
        return events
    order = np.lexsort((distances + 1 - scope.attention, scope.owners))
    return np.asarray(order[scope.first_things[events]])


def _anchored(scope: Scope, found: Association, counted: Indices) -> Floats:
    """Across situations: each thing's distance from the one, of all those in view at its hearings, that tells most."""
    events = spread_out(np.flatnonzero(found.heard > 0.5), MOST_REFERENTS)
    anchors = spread_out(np.flatnonzero(np.isin(scope.owners, events)), MOST_REFERENTS)
    distances = scope.distances(found.channel, anchors)
    seen = scope.in_view(within(1 - distances / _usual_reach(distances[0]), 3 * REACH_SOFTNESS))
    return np.asarray(distances[information(found.heard[counted], seen[:, counted]).argmax()])


def _contrasted(scope: Scope, found: Association) -> Floats | None:
    """Each thing's distance from a word's things, made longer if it is like their neighbours, which lack the word."""
    own = nearest_things(scope, spread_out(np.flatnonzero(found.heard > 0.5), MOST_REFERENTS), found.distances)
    unheard = np.flatnonzero(found.heard[scope.owners] < 0.5)
    if len(unheard) < FEWEST_NEIGHBOURS or len(own) < 2:
        return None
    nearest_first = unheard[np.argsort(found.distances[unheard], kind="stable")]
    neighbours = nearest_first[: max(FEWEST_NEIGHBOURS, int(NEIGHBOUR_SHARE * len(scope.things)))]
    sides = own, spread_out(neighbours, MOST_REFERENTS)
    near, theirs = (category(scope.distances(found.channel, things), things, NEARER) for things in sides)
    return np.asarray(np.maximum(near - CONTRAST_WEIGHT * (theirs - np.median(theirs[own])), LEAST_SHARE * near))


def on_channel(
    scope: Scope, channel: str, fits: Floats, referents: Indices, counted: Indices, *, searching: bool
) -> Association:
    """Start from the category of some things, then move it to where the sound is heard. Only `counted` events count.

    When `searching`, the things may be the wrong ones of those in view.
    """
    heard = np.zeros((len(LEAST_FITS), len(scope)), np.float32)
    everything = np.s_[:] if len(counted) == len(scope) else counted
    heard[:, everything] = within(fits[everything] - LEAST_FITS[:, None], FIT_SOFTNESS)
    telling = unrepeated(heard[:, everything], scope.chatter)

    def around(things: Indices) -> Association:
        return at(category(scope.distances(channel, things), things))

    def at(distances: Floats) -> Association:
        seen = scope.in_view(within(1 - distances / REACHES[:, None], REACH_SOFTNESS))
        surface = information(telling, seen[:, everything])
        believed = surface + _prior(distances) - KIND_BIAS_NATS * (channel != scope.evidence.channels[0])
        row, column = np.unravel_index(believed.argmax(), believed.shape)
        radii = float(LEAST_FITS[row]), float(REACHES[column])
        return Association(channel, float(believed.max()), *radii, heard[row], seen[column], distances, surface)

    first = around(referents)
    events = spread_out(np.flatnonzero(first.heard > 0.5), MOST_REFERENTS)
    if len(events) < 2:
        return first
    choosing = searching and len(scope.things) > len(scope) and np.isin(scope.owners, events).sum() > 1.2 * len(events)
    moved = nearest_things(scope, events, _anchored(scope, first, counted) if choosing else first.distances)
    best = first if np.array_equal(np.sort(referents), moved) else max(first, around(moved), key=lambda it: it.nats)
    if np.array_equal(best.heard > 0.5, best.seen > 0.5) or (distances := _contrasted(scope, best)) is None:
        return best
    sharp = at(distances)
    return replace(sharp, nats=sharp.nats - CONTRAST_NATS) if sharp.nats - CONTRAST_NATS > best.nats else best


def associate(
    scope: Scope, fits: Floats, referents: Indices, counted: Indices, known: Meaning | Association | None = None
) -> Association:
    """The best meaning on any channel, of which the first is that of kinds; or on that of a `known` meaning."""
    if known:
        found = on_channel(scope, known.channel, fits, referents, counted, searching=False)
        return replace(found, one_kind=known.one_kind)
    kind, *others = (on_channel(scope, it, fits, referents, counted, searching=True) for it in scope.evidence.channels)
    other, lead = max(others, key=lambda each: each.nats, default=kind), LEAD_SHARE * abs(kind.nats)
    if other.nats > max(0, kind.nats + lead):
        return other
    return replace(kind, one_kind=other is not kind and other.nats > (1 - ONE_KIND_SHARE) * kind.nats - KIND_BIAS_NATS)
