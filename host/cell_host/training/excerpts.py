"""Pieces of the corpus, cut and paced as a teacher speaks: words said alone, and stressed words drawn out."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from cell.arrays import Floats
from cell.hearing.phonemes import HOP, INDEX, SILENCE, VOWELS
from cell_host.training.corpus import ONSET, PHONEME, WORD_EDGE, Corpus

Labels = NDArray[np.uint8]
Doubles = NDArray[np.float64]

OVERHANG_FRAMES = 30  # an excerpt may run past its recording, into digital silence
PAUSE_FRAMES = (6, 30)  # between words that are said alone
SHORTEST_WORD_FRAMES = 18  # a shorter one is mostly a slurred "the" or "of", which nobody says alone
BEFORE_PAUSE_WEIGHT = 6  # a word that ended a phrase already has the fall and the released stop of one said alone
VOWEL_FADE_FRAMES = 4  # a vowel that began at once would sound as if it had a B before it
LOG_PACE = (-0.25, 0.2)  # above 0 is faster speech
STRESSED_SHARE, STRESSED_BEFORE_PAUSE_SHARE = 0.2, 0.7  # of the words of an excerpt that has any stress
VOWEL_STRETCH, CONSONANT_STRETCH = (1.3, 3.5), (1.0, 2.0)
LONGEST_VOWEL_FRAMES = 55
_IS_VOWEL = np.isin(np.arange(256), [INDEX[name] for name in VOWELS])


@dataclass(frozen=True, eq=False)
class Excerpt:
    sound: Floats  # a row for each frame
    labels: Labels

    @classmethod
    def silent(cls, frames: int) -> "Excerpt":
        labels = np.zeros((frames, 3), np.uint8)
        labels[:, PHONEME] = SILENCE
        return cls(np.zeros((frames, HOP), np.float32), labels)

    def paste(self, at: int, corpus: Corpus, start: int, end: int) -> None:
        self.sound[at : at + end - start] = corpus.samples[start:end] / np.float32(32_768)
        self.labels[at : at + end - start] = corpus.labels[start:end]


def running_speech(rng: np.random.Generator, corpus: Corpus, span: NDArray[np.int64], frames: int) -> Excerpt:
    """Any stretch of one recording."""
    first, count = span
    spare = count - frames
    start = int(rng.integers(min(0, spare) - OVERHANG_FRAMES, max(0, spare) + OVERHANG_FRAMES))
    low = min(max(start, 0), count)
    excerpt = Excerpt.silent(frames)
    excerpt.paste(max(0, low - start), corpus, first + low, first + max(low, min(start + frames, count)))
    return excerpt


def words_alone(rng: np.random.Generator, corpus: Corpus, span: NDArray[np.int64], frames: int) -> Excerpt:
    """Words of one recording in a new order, between pauses, so that no sentence gives their phonemes away."""
    first, count = span
    labels = np.asarray(corpus.labels[first : first + count])
    words = [word for word in _words(labels) if SHORTEST_WORD_FRAMES <= word[1] - word[0] < frames - PAUSE_FRAMES[1]]
    if not words:
        return running_speech(rng, corpus, span, frames)
    weights = np.array([(end - start) * (BEFORE_PAUSE_WEIGHT if last else 1) for start, end, last in words])
    excerpt, at = Excerpt.silent(frames), int(rng.integers(PAUSE_FRAMES[1] // 2))
    for place in rng.choice(len(words), len(words), replace=False, p=weights / weights.sum()):
        start, end, _ = words[place]
        # Where a word has a pause of its own, it keeps some: its breath and its echo are there.
        before, after = (_silent_run(side[: PAUSE_FRAMES[0]]) for side in (labels[:start][::-1], labels[end:]))
        length = before + end - start + after
        if at + length >= frames:
            continue
        excerpt.paste(at, corpus, first + start - before, first + end + after)
        sound = excerpt.sound[at : at + length].reshape(-1)
        for side, phoneme in ((sound, labels[start, PHONEME]), (sound[::-1], labels[end - 1, PHONEME])):
            fade = HOP * (VOWEL_FADE_FRAMES if _IS_VOWEL[phoneme] else 1)
            side[:fade] *= np.linspace(0, 1, fade, dtype=np.float32) ** 2
        excerpt.labels[at, 1:] = 0
        excerpt.labels[[at + before, at + length - after], 1:] = 1
        at += length + int(rng.integers(*PAUSE_FRAMES))
    return excerpt


def _silent_run(labels: Labels) -> int:
    return int(np.cumprod(labels[:, PHONEME] == SILENCE).sum())


def _words(labels: Labels) -> list[tuple[int, int, bool]]:
    """Each whole word's start and end, and whether a pause follows it."""
    edges = np.flatnonzero(labels[:, WORD_EDGE] == 1).tolist()
    return [
        (start, end, bool(labels[end, PHONEME] == SILENCE))
        for start, end in pairwise(edges)
        if _IS_VOWEL[labels[start:end, PHONEME]].any()
    ]


def choose_pace(rng: np.random.Generator) -> float:
    """Frames of the recording for each frame that the network hears."""
    return float(np.exp(rng.uniform(*LOG_PACE)))


def stress(rng: np.random.Generator, labels: Labels) -> Doubles:
    """How many times longer each frame becomes when some words are drawn out, most of all in their longest vowel."""
    stretch = np.ones(len(labels))
    for start, end, last in _words(labels):
        if rng.random() >= (STRESSED_BEFORE_PAUSE_SHARE if last else STRESSED_SHARE):
            continue
        stretch[start:end] = rng.uniform(*CONSONANT_STRETCH)
        onsets = [start, *(start + 1 + np.flatnonzero(labels[start + 1 : end, ONSET] == 1)), end]
        low, high = max(pairwise(onsets), key=lambda part: _IS_VOWEL[labels[part[0], PHONEME]] * (part[1] - part[0]))
        factor = max(1, min(rng.uniform(*VOWEL_STRETCH), LONGEST_VOWEL_FRAMES / (high - low)))
        # A speaker holds the middle of a vowel, and moves in and out of it at the usual speed.
        held = np.hanning(high - low + 2)[1:-1]
        stretch[low:high] = 1 + (factor - 1) * held / held.mean()
    return stretch


def repace(labels: Labels, stretch: Doubles, frames: int) -> tuple[Doubles, Labels]:
    """Where the middle of each new frame lies in the excerpt, in frames, and its label.

    Edges are moved one by one, so that none is lost or doubled.
    """
    starts = np.r_[0, np.cumsum(stretch)]
    middles = np.interp(np.arange(frames) + 0.5, starts, np.arange(len(starts)))
    paced = labels[np.minimum(middles.astype(int), len(labels) - 1)]
    paced[:, 1:][paced[:, 1:] == 1] = 0
    at, column = np.nonzero(labels[:, 1:] == 1)
    moved = np.ceil(starts[at] - 0.5).astype(int)
    paced[moved[moved < frames], column[moved < frames] + 1] = 1
    return middles, paced
