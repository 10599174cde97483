"""What the training speech says of phonemes, apart from their sound: how they follow each other, and last."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Statistics:
    """Counts, in the order of `PHONEMES`. Each estimate adds one to them, so that nothing is impossible."""

    bigram_counts: Doubles  # [i, j]: how often j followed i
    duration_counts: Doubles  # [i, d]: how often i lasted d + 1 frames; the last column includes all longer ones
    frame_counts: Doubles

    def __post_init__(self) -> None:
        kinds = len(self.frame_counts)
        if self.bigram_counts.shape != (kinds, kinds) or self.duration_counts.shape[:-1] != (kinds,):
            raise ValueError("the counts are for different numbers of phonemes")

    @cached_property
    def priors(self) -> Doubles:
        """Each phoneme's share of the frames."""
        return _shares(self.frame_counts + 1)

    @cached_property
    def bigram(self) -> Doubles:
        """[i, j] is the probability that the phoneme after i is j."""
        return _shares(self.bigram_counts + 1)

    @cached_property
    def durations(self) -> Doubles:
        """[i, d] is the probability that i lasts d + 1 frames; in the last column, that many or more."""
        # The one added occurrence is spread geometrically, so that an unseen phoneme has a plausible length.
        lengths = np.arange(self.duration_counts.shape[1])
        return _shares(self.duration_counts + _shares(self.self_loops[:, None] ** lengths))

    @cached_property
    def mean_frames(self) -> Doubles:
        """How long each phoneme lasts, on average."""
        occurrences = self.duration_counts.sum(axis=1)
        typical = (self.frame_counts.sum() + 2) / (occurrences.sum() + 1)
        return np.asarray((self.frame_counts + typical) / (occurrences + 1), np.float64)

    @cached_property
    def self_loops(self) -> Doubles:
        """The probability that a one-state, context-independent model of each phoneme stays for another frame."""
        return 1 - 1 / self.mean_frames


def _shares(counts: Doubles) -> Doubles:
    return np.asarray(counts / counts.sum(axis=-1, keepdims=True), np.float64)
