"""Sound from files and arrays, as the mono 16 kHz samples that hearing takes."""

from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import ArrayLike

from cell.errors import CellError
from cell.hearing.features import Floats
from cell.hearing.phonemes import SAMPLE_RATE


def as_samples(sound: ArrayLike, rate: float) -> Floats:
    """Mix frames x channels down to one channel, and resample it."""
    samples = np.asarray(sound, np.float32)
    if samples.ndim == 2:
        samples = samples.mean(axis=1)
    return samples if rate == SAMPLE_RATE else soxr.resample(samples, rate, SAMPLE_RATE)


def read_sound(path: Path) -> Floats:
    try:
        return as_samples(*soundfile.read(path, dtype="float32"))
    except soundfile.LibsndfileError as error:
        raise CellError(f"{path}: {error.error_string}") from error
