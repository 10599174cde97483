"""Legal segments: the stretches of an utterance that the paper allows to be words."""

import numpy as np
from numpy.typing import NDArray

from cell.hearing.phonemes import PHONEMES, SILENCE, VOWELS

IS_VOWEL = np.array([name in VOWELS for name in PHONEMES])


def legal_segments(
    decoded: NDArray[np.uint8], bounds: NDArray[np.int32], longest_frames: int | None = None
) -> NDArray[np.int32]:
    """Every run of decoded phonemes that holds a vowel, as rows of (first, last + 1), in order.

    The rows index `decoded`, so `bounds[legal_segments(decoded, bounds)]` gives them in frames. A segment
    may hold a pause, but neither starts nor ends with one. Their number grows with the square of the
    utterance's length, unless `longest_frames` bounds them.
    """
    count = len(decoded)
    reach = bounds[-1] if longest_frames is None else longest_frames
    widest = int((np.searchsorted(bounds, bounds + reach, "right") - np.arange(count + 1)).max()) - 1
    first, extra = np.nonzero(np.arange(count)[:, None] + np.arange(widest) < count)
    stop = first + extra + 1
    vowels_before = np.concatenate([[0], np.cumsum(IS_VOWEL[decoded])])
    legal = (vowels_before[stop] > vowels_before[first]) & (bounds[stop] - bounds[first] <= reach)
    legal &= (decoded[first] != SILENCE) & (decoded[stop - 1] != SILENCE)
    return np.column_stack([first, stop])[legal].astype(np.int32)
