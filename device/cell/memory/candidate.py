"""Growing one AV-prototype into a candidate word, by turns finding it and improving its template."""

from dataclasses import dataclass

import numpy as np

from cell.hearing.features import Floats
from cell.hearing.spotting import Indices, align
from cell.hearing.trace import Bytes
from cell.memory.association import Association, associate, spread_out
from cell.memory.av_event import AVPrototype
from cell.memory.evidence import Evidence
from cell.memory.information import within
from cell.memory.word_form import reshape
from cell.sight.view_set import CHANNELS, Channel

ROUNDS = 3
MOST_HEARINGS = 20
MOST_OTHERS = 24
FEW_EVENTS = 12  # with fewer, nothing can be promising yet, and people still want to see what is coming
PROMISING_SHARE = 0.55  # of what a word needs; one hearing is a poorer template than the mean of many
# Infants take a new word for a shape. Things of one kind often share a colour, but a colour cuts across kinds.
SHAPE_BIAS = 0.2


def needed_nats(events: int) -> float:
    """More events give more chances of a coincidence. Three hearings of three always pass from ten events on."""
    return float(2.4 * np.log(max(events, 6)))


@dataclass(frozen=True, eq=False)
class Candidate:
    seed: AVPrototype
    template: Bytes
    fits: Floats  # in each event
    association: Association
    spans: dict[int, tuple[int, int]]  # where it is heard, in steps, by the event's index

    @property
    def channel(self) -> Channel:
        return self.association.channel


def _likeness(evidence: Evidence, channel: Channel, heard: Indices) -> float:
    """How much more often two things that the word was said of are alike than one of them and anything else."""
    alike = within(1 - evidence.distances(channel, heard), 0.25)
    among = alike[:, heard].sum()
    pairs, others = len(heard) * (len(heard) - 1), len(heard) * (len(evidence) - len(heard))
    return float((among - len(heard)) / max(pairs, 1) - 0.5 * (alike.sum() - among) / max(others, 1))


def best_association(fits: Floats, evidence: Evidence, centre: Indices, since: int = 0) -> Association:
    """A word goes to the channel that it tells most about, with the benefit of the doubt to shape."""
    shape, colour = (associate(fits, evidence, channel, centre, since) for channel in CHANNELS)
    if colour.nats < 0.9 * shape.nats:
        return shape
    heard = spread_out(np.flatnonzero(colour.heard > 0.5), 2 * MOST_HEARINGS)
    gap = _likeness(evidence, "colour", heard) - _likeness(evidence, "shape", heard)
    return colour if (gap > SHAPE_BIAS and colour.nats > 1.15 * shape.nats) or gap > 2 * SHAPE_BIAS else shape


def grow(seed: AVPrototype, evidence: Evidence) -> Candidate | None:
    """None if the prototype says too little about what was in view."""
    origin = evidence.index(seed.serial)
    template = evidence.events[origin].trace.sounds[seed.start : seed.end]
    fits = evidence.fits(template)
    found = best_association(fits, evidence, np.array([origin]))
    needed = PROMISING_SHARE * needed_nats(len(evidence)) if len(evidence) > FEW_EVENTS else 0
    for turn in range(ROUNDS):
        instances = found.instances
        if found.nats < needed or len(instances) < 2:
            return None
        hearings = np.sort(instances[np.argsort(-fits[instances], kind="stable")[:MOST_HEARINGS]])
        others = spread_out(np.flatnonzero(found.heard < 0.5), MOST_OTHERS)
        form = reshape(template, evidence.tape(hearings), evidence.tape(others) if len(others) else None)
        settled = turn > 0 and abs(len(form.template) - len(template)) <= 1
        template, fits = form.template, evidence.fits(form.template)
        fits[hearings] -= form.flattery
        found = best_association(fits, evidence, hearings)
        if settled:
            break
    return located(seed, template, fits, found, evidence) if len(found.instances) else None


def located(seed: AVPrototype, template: Bytes, fits: Floats, found: Association, evidence: Evidence) -> Candidate:
    heard = np.flatnonzero(fits > found.least_fit)
    spans = align(template, evidence.tape(heard)).spans.tolist()
    return Candidate(seed, template, fits, found, {int(at): (a, b) for at, (a, b) in zip(heard, spans, strict=True)})
