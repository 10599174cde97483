"""A word's hearings warped onto each other, with some of what came before and after."""

from dataclasses import dataclass

import numpy as np

from cell.arrays import Bytes, Floats, Indices
from cell.hearing.spotting import Tape, align
from cell.hearing.trace import FULL

FLANK_STEPS = 14  # on each side of the template


@dataclass(frozen=True, eq=False)
class LineUp:
    """At the hearings' mean pace, flanks included."""

    steps: Indices  # hearings x steps: where each is in its own trace, or would be if that went on
    sounds: Floats  # hearings x steps x 40
    edges: Floats  # the mean chance of a word edge before each step


def line_up(template: Bytes, hearings: Tape) -> LineUp:
    steps = align(template, hearings).steps
    pace = np.linspace(0, 1e-3, steps.shape[1]) + (steps - steps[:, :1]).mean(axis=0)
    rows = np.interp(np.linspace(0, pace[-1], max(2, round(pace[-1]) + 1)), pace, np.arange(len(pace)))
    steps = np.rint([np.interp(rows, np.arange(len(each)), each) for each in steps]).astype(np.intp)
    flank = np.arange(1, FLANK_STEPS + 1)
    steps = np.column_stack([steps[:, :1] - flank[::-1], steps, steps[:, -1:] + flank])
    pairs = list(zip(hearings.traces, steps, strict=True))
    sounds = np.stack([trace.sounds.take(at, axis=0, mode="clip") for trace, at in pairs])
    edges = np.stack([trace.word_edges.take(at, mode="clip") for trace, at in pairs])
    return LineUp(steps, sounds / np.float32(FULL), edges.mean(axis=0, dtype=np.float32) / FULL)
