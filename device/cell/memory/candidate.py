"""Growing one AV-prototype into a candidate word, by turns finding it and improving its template."""

from dataclasses import dataclass

import numpy as np

from cell.hearing.features import Floats
from cell.hearing.spotting import Indices, align
from cell.hearing.trace import Bytes, vowel_steps
from cell.memory.association import MOST_HEARINGS, Association, associate, spread_out
from cell.memory.av_event import AVPrototype
from cell.memory.evidence import Evidence
from cell.memory.information import within
from cell.memory.word_form import INFORMATION_WEIGHT, reshape
from cell.sight.view_set import CHANNELS, Channel

ROUNDS = 4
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
    wholeness: float
    fits: Floats  # in each event
    association: Association
    spans: dict[int, tuple[int, int]]  # where it is heard, in steps, by the event's index

    @property
    def merit(self) -> float:
        """What decides between two readings of the same sound."""
        return self.wholeness + INFORMATION_WEIGHT * float(np.log(self.association.nats + 1e-3))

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
    heard = spread_out(np.flatnonzero(colour.heard > 0.5), MOST_HEARINGS)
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
        if found.nats < needed or len(found.instances) < 2:
            return None
        form = reshape(template, fits, found, evidence, last=turn == ROUNDS - 1)
        settled = turn > 0 and abs(len(form.template) - len(template)) <= 1
        template, fits = form.template, evidence.fits(form.template)
        fits[form.hearings] -= form.flattery
        found = best_association(fits, evidence, form.hearings)
        if settled:
            break
    if not len(found.instances) or not vowel_steps(template):
        return None
    heard = np.flatnonzero(found.heard > 0.5)
    spans = align(template, evidence.tape(heard)).spans.tolist()
    return Candidate(seed, template, form.wholeness, fits, found, {int(at): (a, b) for at, (a, b) in zip(heard, spans, strict=True)})
