"""Finding a word's sound and its edges from several hearings of it.

The hearings are warped onto each other, with some of what came before and after. The word is the
stretch on which they agree, less any flank that is just as common without the object ("go to", "now").
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cell.hearing.features import Floats
from cell.hearing.phonemes import SILENCE
from cell.hearing.spotting import Indices, Tape, align, segment_fits
from cell.hearing.trace import FULL, Bytes, unit_rows
from cell.memory.association import FIT_SOFTNESS, LEAST_FITS, Association, spread_out
from cell.memory.evidence import Evidence
from cell.memory.information import mutual_information, within
from cell.memory.recurrence import LONGEST_STEPS, SHORTEST_STEPS

Span = tuple[int, int]
Claims = Mapping[int, Sequence[Span]]  # by event index, the steps that known words account for

FLANK_STEPS = 14
WINDOW_STEPS = 10  # about a syllable: the least that can be looked for elsewhere
CHANCE_AGREEMENT = 0.45  # between unrelated speech, just past a common stretch
LEAST_AGREEMENT = 0.7
CHANCE_FIT = 0.76
APART = 0.42
STEADY_FIT = 0.8
STEP_GAIN = 0.08
COMMON_SHARE = 0.65
COMMON_SLACK = 0.18
EDGE_CHANCES = (0.02, 0.95)
REACH = 2.5
FOREIGN_CHANCES = (0.2, 0.9)
SHARPNESS = 0.1
READINGS = 6
MOST_HEARINGS = 24
MOST_OTHERS = 24
SAMPLE = 80
DISAGREEMENT_COST = 3.0
INFORMATION_WEIGHT = 6.0


@dataclass(frozen=True, eq=False)
class WordForm:
    template: Bytes
    wholeness: float  # the log probability that it is one whole word
    hearings: Indices  # the events that it is the mean of
    flattery: Floats  # for each hearing, how much better it fits for having helped to make the template


def _logit(chance: NDArray[np.floating], low: float, high: float) -> NDArray[np.floating]:
    chance = np.clip(chance, low, high)
    return np.log(chance / (1 - chance))


def _stack(template: Bytes, hearings: Tape, claims: Sequence[Sequence[Span]]) -> tuple[Floats, Floats, Floats]:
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
    taken = np.zeros(steps.shape, bool)
    for row, at, spans in zip(taken, steps, claims, strict=True):
        for start, end in spans:
            row |= (start <= at) & (at < end)
    return sounds / np.float32(FULL), edges.mean(axis=0, dtype=np.float32) / FULL, taken.mean(axis=0, dtype=np.float32)


def _commonness(sounds: Bytes, agreement: Floats, others: Tape | None) -> Floats:
    """For the window that starts at each step, the share of the other utterances that hold it."""
    starts = np.arange(len(sounds) - WINDOW_STEPS + 1)
    shares = np.zeros(len(starts), np.float32)
    own_fits = np.sqrt(np.convolve(agreement, np.ones(WINDOW_STEPS) / WINDOW_STEPS, "valid").clip(0))
    steady = own_fits > STEADY_FIT
    if others and steady.any():
        fits = segment_fits(sounds, np.column_stack([starts, starts + WINDOW_STEPS])[steady], others, edges=False)
        held = within(fits - np.maximum(own_fits[steady, None] - COMMON_SLACK, CHANCE_FIT), 0.04).mean(axis=1)
        shares[steady] = within(held - COMMON_SHARE, 0.25)
    return shares


def _peaks(values: NDArray[np.floating]) -> Indices:
    padded = np.pad(values, 2, constant_values=-np.inf)
    around = np.lib.stride_tricks.sliding_window_view(padded, 5)
    return np.flatnonzero(around.argmax(axis=1) == 2)


def _readings(
    sounds: Bytes, agreement: Floats, edges: Floats, others: Tape | None, reach: float
) -> tuple[Indices, Floats]:
    """The few stretches that are likeliest to be one whole word, each with its log probability."""
    count = len(sounds)
    typical = max(LEAST_AGREEMENT, float(np.quantile(agreement[FLANK_STEPS:-FLANK_STEPS], 0.7)))
    apart = CHANCE_AGREEMENT + APART * (typical - CHANCE_AGREEMENT)
    loose = within(apart - np.convolve(np.pad(agreement, 3), np.ones(3) / 3, "valid"), 0.1)
    common = np.pad(_commonness(sounds, agreement, others), WINDOW_STEPS)
    # Log odds that a word starts, or ends, just before each step: it sounds so, and what lies beyond is not the word's.
    edge = _logit(np.append(edges, edges[-1]), *EDGE_CHANCES)
    starts = edge + _logit(np.maximum(loose[: count + 1], common[: count + 1]), *FOREIGN_CHANCES)
    ends = edge + _logit(np.maximum(loose[3:], common[WINDOW_STEPS:]), *FOREIGN_CHANCES)
    joints = _peaks(edge)
    joint_costs = np.logaddexp(0, np.maximum(starts, ends)[joints]) * (edge[joints] > -1.7)
    # The flanks are not warped, so edges far out in them are blurred. They get the benefit of the doubt.
    outwards = reach * np.maximum(0, 1 - np.arange(count + 1) / FLANK_STEPS)
    starts, ends = starts + outwards, ends + outwards[::-1]
    starts, ends = (SHARPNESS * odds - np.logaddexp(0, -odds) for odds in (starts, ends))
    particular = 1 - np.maximum(common[1 : count + 1], common[WINDOW_STEPS:-1])
    gains = np.minimum(DISAGREEMENT_COST * (agreement - apart), STEP_GAIN * particular)
    shortfall = -np.cumsum(np.r_[0, gains])

    first, last = np.triu_indices(count + 1, SHORTEST_STEPS)
    inside = (joints > first[:, None] + 2) & (joints < last[:, None] - 2)
    scores = starts[first] + ends[last] - inside @ joint_costs - (shortfall[last] - shortfall[first])
    core = np.minimum(last, count - FLANK_STEPS) - np.maximum(first, FLANK_STEPS)
    scores[(last - first > LONGEST_STEPS + FLANK_STEPS) | (core < min(4, count - 2 * FLANK_STEPS))] = -np.inf
    open_scores, chosen = scores.copy(), []
    while len(chosen) < READINGS and open_scores.max() > scores.max() - INFORMATION_WEIGHT / 2:
        chosen.append(best := int(open_scores.argmax()))
        open_scores[(abs(first - first[best]) <= 3) & (abs(last - last[best]) <= 3)] = -np.inf
    return np.column_stack([first[chosen], last[chosen]]), scores[chosen]


def _information(sounds: Bytes, spans: Indices, sample: Tape, seen: Floats) -> Floats:
    """What each stretch says about the object, as a share of the most that any does."""
    heard = within(segment_fits(sounds, spans, sample)[:, None] - LEAST_FITS[:, None], FIT_SOFTNESS)
    nats = mutual_information(heard, seen[None]).max(axis=(1, 2))
    return np.asarray(nats / (nats.max() + 1e-9), np.float32)


def reshape(
    template: Bytes, fits: Floats, found: Association, evidence: Evidence, claims: Claims, last: bool
) -> WordForm | None:
    """A better template for a word with at least two instances."""
    hearings = np.sort(found.instances[np.argsort(-fits[found.instances], kind="stable")[:MOST_HEARINGS]])
    stack, edges, taken = _stack(template, evidence.tape(hearings), [claims.get(at, ()) for at in hearings.tolist()])
    if (taken[FLANK_STEPS:-FLANK_STEPS] < 0.5).sum() < SHORTEST_STEPS - 2:
        return None
    count, total = len(stack), stack.sum(axis=0)
    mean = unit_rows(total)
    pairwise = ((total**2).sum(axis=1) - count) / (count * (count - 1))
    agreement = np.asarray(pairwise * (1 - (mean[:, SILENCE] / FULL) ** 4), np.float32)  # pauses agree, to no purpose
    agreement -= taken * np.maximum(0, agreement - CHANCE_AGREEMENT)  # and so does another word
    others = spread_out(np.flatnonzero(found.heard < 0.5), MOST_OTHERS)
    spans, wholeness = _readings(
        mean, agreement, edges, evidence.tape(others) if len(others) else None, 0 if last else REACH
    )
    merits = wholeness
    if len(spans) > 1:
        sample = np.concatenate(
            [spread_out(np.flatnonzero(side), SAMPLE) for side in (found.seen > 0.5, found.seen <= 0.5)]
        )
        merits = merits + INFORMATION_WEIGHT * _information(mean, spans, evidence.tape(sample), found.seen[sample])
    start, end = spans[merits.argmax()]
    own, rest = stack[:, start:end], total[start:end] - stack[:, start:end]
    without = (own * rest).sum(axis=2) / (np.linalg.norm(rest, axis=2) + 1e-9)
    flattery = ((own * mean[start:end]).sum(axis=2) / FULL - without).mean(axis=1)
    return WordForm(mean[start:end], float(wholeness[merits.argmax()]), hearings, flattery)
