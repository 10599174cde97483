"""Soft bins, and the bytes that a histogram is stored as.

Histograms are made for all of a set's views at once, since one view's arrays are too small to repay a call.
A view's row does not depend on the other views.
"""

import numpy as np
from numpy.typing import NDArray

from cell.arrays import Floats

_CENTRES = np.arange(16, dtype=np.float32)[:, None]


def soft_bins(values: NDArray[np.floating], first: float, last: float, bins: int) -> Floats:
    """Each value shared between the two nearest of evenly spaced centres, so that none jumps from bin to bin.

    The bins are a new axis before the last, so that a joint histogram is a matrix product.
    """
    position = (values.astype(np.float32, copy=False) - first) * ((bins - 1) / (last - first))
    shares: Floats = position.clip(0, bins - 1)[..., None, :] - _CENTRES[:bins]
    np.subtract(1, np.abs(shares, out=shares), out=shares)
    return np.maximum(shares, 0, out=shares)


def normalised(counts: NDArray[np.number]) -> Floats:
    """A row of shares for each view, which is the first axis."""
    rows = counts.astype(np.float32, copy=False).reshape(len(counts), -1)
    return np.asarray(rows / np.maximum(rows.sum(axis=1, keepdims=True), np.float32(1e-9)))


def tallied(bins: NDArray[np.integer], size: int) -> Floats:
    """For each view, how many of its values fall in each of `size` bins."""
    return np.array([np.bincount(view, minlength=size) for view in bins], np.float32)


def as_rows(shares: Floats) -> NDArray[np.uint8]:
    """Square roots, 255 for a share of 1. Euclidean distance between rows is then Hellinger's between histograms."""
    return np.asarray(np.minimum(np.sqrt(shares) * 255 + 0.5, 255), np.uint8)
