"""Which phonemes may follow which within a word, and which may start or end one."""

from functools import cache

import numpy as np

from cell.arrays import Floats
from cell.hearing.model import shipped_folder

COUNTS_FILE = "phonotactics.npz"
BACKING_OFF = 12  # a context counts for as much as the shorter one once it has been met this often


def log_chances(counts: Floats) -> Floats:
    """From counts of three phonemes in a row, the chance of the third. Silence stands for the edges of a word."""
    chances = np.full(len(counts), 1 / len(counts))
    for table in (counts.sum(axis=(0, 1)), counts.sum(axis=0), counts):
        chances = (table + BACKING_OFF * chances) / (table.sum(axis=-1, keepdims=True) + BACKING_OFF)
    return np.asarray(np.log(chances), np.float32)


@cache
def shipped_phonotactics() -> Floats:
    with np.load(shipped_folder() / COUNTS_FILE) as file:
        return log_chances(file["counts"].astype(np.float32))
