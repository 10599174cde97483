"""How well decoded phonemes agree with labelled ones."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cell.hearing.phonemes import PHONEMES, SILENCE

Phonemes = NDArray[np.uint8]


def count_edits(wanted: Phonemes, heard: Phonemes) -> int:
    """The Levenshtein distance, a row at a time."""
    columns = row = np.arange(len(heard) + 1)
    for phoneme in wanted:
        without_insertions = np.concatenate([row[:1] + 1, np.minimum(row[1:] + 1, row[:-1] + (heard != phoneme))])
        row = np.minimum.accumulate(without_insertions - columns) + columns
    return int(row[-1])


@dataclass(frozen=True, eq=False)
class Accuracy:
    edits: NDArray[np.int64]  # for each recording
    phonemes: int
    frames_right: float  # percent, silence counted

    @property
    def errors(self) -> float:
        """Edits, in percent of the labelled phonemes. Silence is left out."""
        return 100 * int(self.edits.sum()) / max(1, self.phonemes)


def frame_accuracy(pairs: Iterable[tuple[Phonemes, Phonemes]]) -> Accuracy:
    """Score (labelled, heard) pairs that give a phoneme for each frame. Frames with no label are skipped."""
    edits, phonemes, right, frames = [], 0, 0, 0
    for wanted, heard in pairs:
        known = wanted < len(PHONEMES)
        spoken = _spoken(wanted[known])
        edits.append(count_edits(spoken, _spoken(heard[known])))
        phonemes, right, frames = (
            phonemes + len(spoken),
            right + int((wanted == heard).sum()),
            frames + int(known.sum()),
        )
    return Accuracy(np.array(edits), phonemes, float(100 * right / max(1, frames)))


def _spoken(frames: Phonemes) -> Phonemes:
    starts = np.diff(frames.astype(int), prepend=-1) != 0
    return np.asarray(frames[starts & (frames != SILENCE)], np.uint8)
