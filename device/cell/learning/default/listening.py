"""Listening for known words in a question."""

from collections.abc import Sequence

import numpy as np

from cell.hearing.spotting import Tape, align, fits_of_each
from cell.hearing.trace import FULL, Trace
from cell.learning.method import Hearing
from cell.memory.lexical_item import LexicalItem

# A rhyme fits as well on average as a word that is mumbled, but one of its sounds hardly fits at all. That tells them
# apart only for a word that has been heard often, and always alike.
OFTEN, ALIKE_RADIUS = 10, 0.25
PHONEME_STEPS = 4
USUAL_DIP = 0.08  # of a word's worst sound, below its mean fit


def listen(items: Sequence[LexicalItem], trace: Trace, least_margin: float) -> list[Hearing]:
    margins = fits_of_each([item.template for item in items], trace) - [1 - item.acoustic_radius for item in items]
    likely = ((item, margin) for item, margin in zip(items, margins.tolist(), strict=True) if margin > least_margin)
    return [hearing for item, margin in likely if (hearing := _hearing(item, margin, trace)).margin > least_margin]


def _hearing(item: LexicalItem, margin: float, trace: Trace) -> Hearing:
    found = align(item.template, Tape([trace]))
    if item.counts.both >= OFTEN and item.acoustic_radius < ALIKE_RADIUS:
        cosines = (item.template / FULL * trace.sounds[found.steps[0]] / FULL).sum(axis=1)
        worst = np.convolve(cosines, np.ones(PHONEME_STEPS) / PHONEME_STEPS, "valid").min()
        margin -= max(0, float(cosines.mean() - worst) - USUAL_DIP)
    return Hearing(item, margin, *found.spans[0].tolist())
