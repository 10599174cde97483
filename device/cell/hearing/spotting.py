"""The default speech distance: how well a template of sounds fits anywhere in each of many traces.

A fit is the mean cosine between the template's steps and those that dynamic time warping pairs them
with, less a cost for each stretch or squeeze and for each end that is not at a likely word edge.
1 is perfect. All sums are of whole numbers below 2**24, so a fit is the same to the last bit whatever
else is on the tape.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from cell.arrays import Bytes, Floats, Indices
from cell.hearing.phonemes import PHONEMES
from cell.hearing.trace import FULL, Trace

PERFECT = FULL * FULL
WARP_COST = np.float32(round(0.2 * PERFECT))
EDGE_COST, LEAST_EDGE = 0.3, 0.005  # in steps of the wrong sound, for each nat against a word edge at an end
GAP = 2  # impassable steps before each trace; a warp can skip one
NEVER = np.float32(-1e12)


@cache
def _edge_costs() -> Floats:
    chances = LEAST_EDGE + (1 - LEAST_EDGE) * np.arange(FULL + 1) / FULL
    return np.asarray(np.rint(EDGE_COST * PERFECT * np.log(chances)), np.float32)


class Tape:
    """Traces end to end."""

    _GAP_SOUNDS, _GAP_EDGES = np.zeros((GAP, len(PHONEMES)), np.uint8), np.full(GAP, FULL, np.uint8)

    def __init__(self, traces: Sequence[Trace]) -> None:
        self.traces = traces
        self.lengths = np.array([len(trace.sounds) for trace in traces], np.intp)
        self.starts: Indices = np.cumsum(self.lengths + GAP) - self.lengths
        sounds = np.concatenate([part for trace in traces for part in (self._GAP_SOUNDS, trace.sounds)])
        self._sounds = np.ascontiguousarray(sounds.T).astype(np.float32)
        self._sounds[:, (self.starts[:, None] - np.arange(1, GAP + 1)).ravel()] = (
            NEVER  # no step of a template is empty
        )
        edges = [part for trace in traces for part in (self._GAP_EDGES, trace.word_edges)]
        costs = _edge_costs()[np.concatenate([*edges, self._GAP_EDGES[:1]])]
        self.enter, self.leave = costs[:-1], costs[1:]

    def similarities(self, template: Bytes) -> Floats:
        return np.asarray(template.astype(np.float32) @ self._sounds)

    def best(self, totals: Floats) -> Floats:
        """The best total that ends in each trace."""
        return np.maximum.reduceat(totals, self.starts, axis=-1)


def _arrive(totals: Floats) -> Floats:
    """The best way to each tape step from the template's last: in step, held or skipping one."""
    best = np.empty_like(totals)
    best[..., :2] = NEVER
    rest = best[..., 2:]
    np.maximum(totals[..., 2:], totals[..., :-2], out=rest)
    rest -= WARP_COST
    np.maximum(rest, totals[..., 1:-1], out=rest)
    return best


def _warp(template: Bytes, tape: Tape) -> Floats:
    table = tape.similarities(template)
    table[0] += tape.enter
    for row in range(1, len(table)):
        table[row] += _arrive(table[row - 1])
    return table


def fits(template: Bytes, tape: Tape) -> Floats:
    """The template's best fit in each trace."""
    return tape.best(_warp(template, tape)[-1] + tape.leave) / np.float32(PERFECT * len(template))


def segment_fits(sounds: Bytes, segments: Indices, tape: Tape) -> Floats:
    """`fits` for many (start, end) stretches of `sounds`. Stretches with one start share their work."""
    table = tape.similarities(sounds)
    result = np.empty((len(segments), len(tape.starts)), np.float32)
    begun = -1
    for (start, end), index in sorted(zip(segments.tolist(), range(len(segments)), strict=True)):
        if start != begun:
            totals, row, begun = table[start] + tape.enter, start + 1, start
        while row < end:
            totals = _arrive(totals)
            totals += table[row]
            row += 1
        result[index] = tape.best(totals + tape.leave)
    result /= PERFECT * np.diff(segments).astype(np.float32)
    return result


def window_fits(sounds: Bytes, starts: Indices, length: int, tape: Tape) -> Floats:
    """`fits` for stretches of one length, which may lie anywhere, and not only between word edges."""
    table = tape.similarities(sounds)
    totals = table[starts]
    for step in range(1, length):
        totals = _arrive(totals)
        totals += table[starts + step]
    return tape.best(totals) / np.float32(PERFECT * length)


@dataclass(frozen=True, eq=False)
class Alignment:
    """For each trace, the template's best fit, and the trace's step that each template step is paired with."""

    fits: Floats
    steps: Indices

    @property
    def spans(self) -> Indices:
        return np.column_stack([self.steps[:, 0], self.steps[:, -1] + 1])


def align(template: Bytes, tape: Tape) -> Alignment:
    table = _warp(template, tape)
    last = table[-1] + tape.leave
    totals = tape.best(last)
    (peaks,) = np.nonzero(last == np.repeat(totals, tape.lengths + GAP))
    at = peaks[np.searchsorted(peaks, tape.starts)]
    steps = np.empty((len(at), len(template)), np.intp)
    moves, costs = np.array([1, 0, 2]), np.array([0, WARP_COST, WARP_COST], np.float32)
    for row in range(len(template) - 1, 0, -1):
        steps[:, row] = at
        at = at - moves[(table[row - 1][at[:, None] - moves] - costs).argmax(axis=1)]
    steps[:, 0] = at
    return Alignment(totals / np.float32(PERFECT * len(template)), steps - tape.starts[:, None])


def fits_of_each(templates: Sequence[Bytes], trace: Trace) -> Floats:
    """`fits` for many templates in one trace."""
    if not templates:
        return np.zeros(0, np.float32)
    tape, lengths = Tape([trace]), np.array([len(each) for each in templates])
    order = np.argsort(-lengths, kind="stable")
    table, firsts = tape.similarities(np.concatenate(templates)), (np.cumsum(lengths) - lengths)[order]
    totals = table[firsts] + tape.enter
    for step in range(1, lengths.max()):
        going = int((lengths > step).sum())
        totals[:going] = _arrive(totals[:going]) + table[firsts[:going] + step]
    return np.asarray((totals + tape.leave).max(axis=1)[order.argsort()] / (PERFECT * lengths).astype(np.float32))
