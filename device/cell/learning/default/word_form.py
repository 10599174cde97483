"""Finding a word's sound from several hearings of it.

The hearings are warped onto each other, with some of what came before and after. The word is the stretch of their mean
that is most like a whole word, and says most about the object.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from cell.arrays import Bytes, Floats, Indices
from cell.hearing.phonemes import SILENCE
from cell.hearing.spotting import Tape, segment_fits
from cell.hearing.trace import FULL, unit_rows, vowel_steps
from cell.learning.default.association import FIT_SOFTNESS, LEAST_FITS, Association
from cell.learning.default.lining_up import FLANK_STEPS, line_up
from cell.learning.default.recurrence import SYLLABLE_STEPS
from cell.learning.default.scope import Scope, spread_out
from cell.learning.default.segmentation import CHANCE_AGREEMENT, may_be_two, said_once, whole_words
from cell.learning.information import mutual_information, within
from cell.memory.word import Sound, Span

Claims = Mapping[int, Sequence[Span]]  # by serial, the steps that other words account for

INFORMATION_WEIGHT = 6.0  # against wholeness: a sixth more information is worth a doubtful edge
BETTER_SHARE = 0.75  # of many hearings, the very best are all of one sentence, and would agree on its other words
# More events than these add time and nothing else.
MOST_HEARINGS = 24
MOST_OTHERS = 24
MOST_SAMPLED = 48  # with the object, and as many without


def _claimed(steps: Indices, claims: Sequence[Sequence[Span]]) -> Floats:
    """For each step of some lined-up hearings, the share of them in which another word accounts for it."""
    taken = np.zeros(steps.shape, bool)
    for row, at, spans in zip(taken, steps, claims, strict=True):
        for start, end in spans:
            row |= (start <= at) & (at < end)
    return np.asarray(taken.mean(axis=0), np.float32)


def _information(sounds: Bytes, spans: Indices, sample: Tape, seen: Floats) -> Floats:
    """What each stretch says about the object, as a share of the most that any does."""
    heard = within(segment_fits(sounds, spans, sample)[:, None] - LEAST_FITS[:, None], FIT_SOFTNESS)
    nats = mutual_information(heard, seen[None]).max(axis=(1, 2))
    return np.asarray(nats / (nats.max() + 1e-9), np.float32)


def reshape(
    template: Bytes, fits: Floats, found: Association, scope: Scope, claims: Claims, *, final: bool
) -> Sound | None:
    """A better template for a word with at least two hearings. None if other words account for it."""
    best_first = found.hearings[np.argsort(-fits[found.hearings], kind="stable")]
    hearings = spread_out(np.sort(best_first[: max(MOST_HEARINGS, int(BETTER_SHARE * len(best_first)))]), MOST_HEARINGS)
    serials = scope.serials[hearings].tolist()
    lined_up = line_up(template, scope.tape(hearings))
    stack, edges = lined_up.sounds, lined_up.edges
    taken = _claimed(lined_up.steps, [claims.get(serial, ()) for serial in serials])
    if (taken[FLANK_STEPS:-FLANK_STEPS] < 0.5).sum() < SYLLABLE_STEPS:
        return None
    count, total = len(stack), stack.sum(axis=0)
    mean = unit_rows(total)
    pairwise = ((total**2).sum(axis=1) - count) / (count * (count - 1))
    agreement = np.asarray(pairwise * (1 - (mean[:, SILENCE] / FULL) ** 4), np.float32)  # pauses agree, to no purpose
    agreement -= taken * np.maximum(0, agreement - CHANCE_AGREEMENT)  # and so does another word
    others = spread_out(np.flatnonzero(found.heard < 0.5), MOST_OTHERS)
    spans, wholeness = whole_words(mean, agreement, edges, scope.tape(others) if len(others) else None, final=final)
    best = 0
    if len(spans) > 1:
        sides = found.seen > 0.5, found.seen <= 0.5
        sample = np.concatenate([spread_out(np.flatnonzero(side), MOST_SAMPLED) for side in sides])
        information = _information(mean, spans, scope.tape(sample), found.seen[sample])
        best = int((wholeness + INFORMATION_WEIGHT * information).argmax())
    start, end = spans[best]
    end = start + said_once(mean[start:end], edges[start:end])
    own, rest = stack[:, start:end], total[start:end] - stack[:, start:end]
    without = (own * rest).sum(axis=2) / (np.linalg.norm(rest, axis=2) + 1e-9)
    flattery = ((own * mean[start:end]).sum(axis=2) / FULL - without).mean(axis=1)
    flattered = dict(zip(serials, flattery.round(3).tolist(), strict=True))
    counts = len(found.hearings), int(scope.serials[-1])
    return (
        Sound(mean[start:end].copy(), float(wholeness[best]), flattered, *counts, may_be_two(edges[start:end]))
        if vowel_steps(mean[start:end])
        else None
    )
