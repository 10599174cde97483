"""Counting the runs of phonemes in a corpus's words."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from cell.arrays import Floats
from cell.hearing.phonemes import PHONEMES, SILENCE
from cell_host.corpora.recording import UNKNOWN, Timing


def count_trigrams(timings: Iterable[Timing]) -> Floats:
    """A word counts by the log of how often it is said, or "the" would stand for all words."""
    words = Counter(
        tuple(word.tolist())
        for timing in timings
        if timing.starts_word is not None
        for word in np.split(timing.phonemes, np.flatnonzero(timing.starts_word)[1:])
    )
    counts = np.zeros((len(PHONEMES),) * 3, np.float32)
    for word, times in words.items():
        if SILENCE not in word and UNKNOWN not in word:
            run = np.array([SILENCE, SILENCE, *word, SILENCE])
            np.add.at(counts, (run[:-2], run[1:-1], run[2:]), np.log2(1 + times))
    return counts
