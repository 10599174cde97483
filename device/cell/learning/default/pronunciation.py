"""A word's phonemes, from all its hearings together and from what words are like. Scores are in nats."""

from dataclasses import dataclass

import numpy as np

from cell.arrays import Floats, Indices
from cell.hearing.phonemes import PHONEMES, SILENCE
from cell.hearing.phonotactics import shipped_phonotactics
from cell.learning.default.lining_up import FLANK_STEPS, LineUp

SOUND_NATS = 7.5  # between the likeliest phoneme of a step and one that is out of the question, given many hearings
PHONEME_NATS = 1.0  # given back for each phoneme, or the fewest would always be likeliest
RUNNERS_UP = 3  # in each step
EDGE_WEIGHT, LEAST_EDGE = 2.0, 0.02

# A template may stop short of the word's last sound, as "one" does before "now", or begin in the word before.
REACH_STEPS = 7
AGREED = 0.9  # a sound beyond the template counts against the word if the hearings agree on it less than this
INSIDE_NATS, BEFORE_NATS, AFTER_NATS = 1.0, -1.0, -0.5  # for each step that is taken to be the word's


@dataclass(frozen=True)
class Pronunciation:
    phonemes: tuple[str, ...]
    earlier: int  # the steps that it takes in before the template
    later: int  # and after it


def pronunciation(hearings: LineUp, *, may_start_earlier: bool = True) -> Pronunciation:
    spare = FLANK_STEPS - REACH_STEPS
    sounds, edges = hearings.sounds[:, spare:-spare], hearings.edges[spare : 1 - spare]
    heard = (sounds / sounds.max(axis=2, keepdims=True)).mean(axis=0)
    gains = INSIDE_NATS * (heard.argmax(axis=1) != SILENCE)
    heard[:, SILENCE] = -1
    likely, par = np.unique(np.argsort(-heard, axis=1)[:, :RUNNERS_UP]), heard.max(axis=1)
    gains[:REACH_STEPS], gains[-REACH_STEPS:] = BEFORE_NATS if may_start_earlier else -np.inf, AFTER_NATS
    par[:REACH_STEPS] = par[-REACH_STEPS:] = AGREED
    scores = SOUND_NATS * len(sounds) / (len(sounds) + 1) * (heard[:, likely] - par[:, None]) + gains[:, None]
    path, start, end = _best_path(scores, EDGE_WEIGHT * np.log(np.maximum(edges, LEAST_EDGE)), likely)
    phonemes = tuple(PHONEMES[each] for each in path)
    return Pronunciation(phonemes, max(0, REACH_STEPS - start), max(0, end + REACH_STEPS - len(heard)))


def _best_path(scores: Floats, edges: Floats, likely: Indices) -> tuple[list[int], int, int]:
    """The phonemes, and the steps that bound them. A state is a phoneme and the one before; 0 is the word's edge."""
    names = np.r_[SILENCE, likely]
    follows = shipped_phonotactics()[np.ix_(names, names, names)]
    going_on = follows[:, :, 1:] + PHONEME_NATS
    totals = np.full((len(scores) + 1, len(names), len(names)), -np.inf, np.float32)
    totals[:, 0, 0] = edges
    for step, own in enumerate(scores):
        entering = (totals[step, :, :, None] + going_on).max(axis=0)
        totals[step + 1, :, 1:] = np.maximum(totals[step, :, 1:], entering) + own
    finished = totals[:, :, 1:] + follows[:, 1:, 0] + edges[:, None, None]
    end, before, last = map(int, np.unravel_index(finished.argmax(), finished.shape))
    path, step, last = [], end, last + 1
    while last:
        step -= 1
        entering = totals[step, :, before] + going_on[:, before, last - 1]
        if entering.max() > totals[step, before, last]:
            path.append(int(names[last]))
            before, last = int(entering.argmax()), before
    return path[::-1], step, end
