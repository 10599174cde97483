"""Finding a word's sound and its edges from several hearings of it.

The hearings are warped onto each other, with some of what came before and after. The word is the
stretch on which they agree, less any flank that is just as common without the object ("go to", "now").
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cell.hearing.features import Floats
from cell.hearing.phonemes import SILENCE
from cell.hearing.spotting import Indices, Tape, align, segment_fits
from cell.hearing.trace import FULL, Bytes, unit_rows
from cell.memory.information import mutual_information, within
from cell.memory.recurrence import LEAST_FITS, LONGEST_STEPS, SHORTEST_STEPS

FLANK_STEPS = 14
WINDOW_STEPS = 8  # about a syllable: the least that can be looked for elsewhere
CHANCE_AGREEMENT = 0.45  # between unrelated speech, just past a common stretch
CUTS = 4  # starts, and ends, that are tried against each other
DISAGREEMENT_COST = 6.0
INFORMATION_WEIGHT = 6.0


@dataclass(frozen=True, eq=False)
class WordForm:
    template: Bytes
    flattery: Floats  # for each hearing, how much better it fits for having helped to make the template


def _logit(chance: NDArray[np.floating], low: float, high: float) -> NDArray[np.floating]:
    chance = np.clip(chance, low, high)
    return np.log(chance / (1 - chance))


def _stack(template: Bytes, hearings: Tape) -> tuple[Floats, Floats]:
    """Sounds (hearings x steps x 40) and mean word-edge chances, at the hearings' mean pace, with flanks."""
    steps = align(template, hearings).steps
    pace = np.linspace(0, 1e-3, steps.shape[1]) + (steps - steps[:, :1]).mean(axis=0)
    rows = np.interp(np.linspace(0, pace[-1], max(2, round(pace[-1]) + 1)), pace, np.arange(len(pace)))
    steps = np.rint([np.interp(rows, np.arange(len(each)), each) for each in steps]).astype(np.intp)
    flank = np.arange(1, FLANK_STEPS + 1)
    steps = np.column_stack([steps[:, :1] - flank[::-1], steps, steps[:, -1:] + flank])
    pairs = list(zip(hearings.traces, steps, strict=True))
    sounds = np.stack([trace.sounds.take(at, axis=0, mode="clip") for trace, at in pairs])
    edges = np.stack([trace.word_edges.take(at, mode="clip") for trace, at in pairs])
    return sounds / np.float32(FULL), edges.mean(axis=0, dtype=np.float32) / FULL


def _commonness(sounds: Bytes, agreement: Floats, others: Tape | None, typical: float) -> Floats:
    """For the window that starts at each step, the share of the other utterances that hold it."""
    starts = np.arange(len(sounds) - WINDOW_STEPS + 1)
    shares = np.zeros(len(starts), np.float32)
    steady = np.convolve(agreement, np.ones(WINDOW_STEPS) / WINDOW_STEPS, "valid") > CHANCE_AGREEMENT + 0.15
    if others and steady.any():
        fits = segment_fits(sounds, np.column_stack([starts, starts + WINDOW_STEPS])[steady], others, edges=False)
        shares[steady] = within(fits - np.float32(typical - 0.08), 0.04).mean(axis=1)
    return shares


def _peaks(values: NDArray[np.floating]) -> Indices:
    padded = np.pad(values, 2, constant_values=-np.inf)
    around = np.lib.stride_tricks.sliding_window_view(padded, 5)
    return np.flatnonzero(around.argmax(axis=1) == 2)


def _edges(sounds: Bytes, agreement: Floats, edges: Floats, hearings: Tape, others: Tape | None) -> tuple[int, int]:
    count = len(sounds)
    typical = float(np.quantile(agreement[FLANK_STEPS:-FLANK_STEPS], 0.7))
    apart = (typical + CHANCE_AGREEMENT) / 2
    loose = within(apart - np.convolve(np.pad(agreement, 3), np.ones(3) / 3, "valid"), 0.1)
    common = np.pad(_commonness(sounds, agreement, others, typical), WINDOW_STEPS)
    # Log odds that a word starts, or ends, just before each step: it sounds so, and what lies beyond is not the word's.
    edge = _logit(np.append(edges, edges[-1]), 0.05, 0.95)
    starts = edge + _logit(np.maximum(loose[: count + 1], common[: count + 1]), 0.08, 0.9)
    ends = edge + _logit(np.maximum(loose[3:], common[WINDOW_STEPS:]), 0.08, 0.9)
    joints = _peaks(edge)
    joints = joints[edge[joints] > -1.7]
    joint_costs = np.maximum(0, np.maximum(starts, ends)[joints] + 1)
    shortfall = np.cumsum(np.r_[0, np.maximum(0, apart - agreement)]) * DISAGREEMENT_COST

    first, last = np.triu_indices(count + 1, SHORTEST_STEPS)
    inside = (joints > first[:, None] + 2) & (joints < last[:, None] - 2)
    scores = starts[first] + ends[last] - inside @ joint_costs - (shortfall[last] - shortfall[first])
    core = np.minimum(last, count - FLANK_STEPS) - np.maximum(first, FLANK_STEPS)
    scores[(last - first > LONGEST_STEPS + FLANK_STEPS) | (core < min(4, count - 2 * FLANK_STEPS))] = -np.inf
    tried = []
    while len(tried) < CUTS**2 and scores.max() > (tried[0][2] - INFORMATION_WEIGHT if tried else -np.inf):
        best = int(scores.argmax())
        tried.append((first[best], last[best], scores[best]))
        scores[(abs(first - first[best]) <= 3) & (abs(last - last[best]) <= 3)] = -np.inf
    spans, merits = np.array([each[:2] for each in tried]), np.array([each[2] for each in tried])
    if others and len(tried) > 1:
        fits = np.column_stack([segment_fits(sounds, spans, tape) for tape in (hearings, others)])
        seen = (np.arange(fits.shape[1]) < len(hearings.traces)).astype(np.float32)
        nats = mutual_information(within(fits[:, None] - LEAST_FITS[:, None], 0.04), seen[None]).max(axis=(1, 2))
        merits = merits + INFORMATION_WEIGHT * nats / (nats.max() + 1e-9)
    start, end = spans[merits.argmax()]
    return int(start), int(end)


def reshape(template: Bytes, hearings: Tape, others: Tape | None) -> WordForm:
    """A better template, from two or more utterances that hold the word and some that do not."""
    stack, edges = _stack(template, hearings)
    count, total = len(stack), stack.sum(axis=0)
    mean = unit_rows(total)
    pairwise = ((total**2).sum(axis=1) - count) / (count * (count - 1))
    agreement = np.asarray(pairwise * (1 - (mean[:, SILENCE] / FULL) ** 4), np.float32)  # pauses agree, to no purpose
    start, end = _edges(mean, agreement, edges, hearings, others)
    own, rest = stack[:, start:end], total[start:end] - stack[:, start:end]
    without = (own * rest).sum(axis=2) / (np.linalg.norm(rest, axis=2) + 1e-9)
    return WordForm(mean[start:end], ((own * mean[start:end]).sum(axis=2) / FULL - without).mean(axis=1))
