"""Soft bins, and the bytes that a histogram is stored as."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_CENTRES = np.arange(16, dtype=np.float32)[:, None]


def soft_bins(values: NDArray[np.floating], first: float, last: float, bins: int) -> Floats:
    """Each value shared between the two nearest of evenly spaced centres, so that none jumps from bin to bin.

    The bins are a new axis before the last, so that a joint histogram is a matrix product.
    """
    position = (values.astype(np.float32, copy=False) - first) * ((bins - 1) / (last - first))
    shares: Floats = np.minimum(np.maximum(position, 0), bins - 1)[..., None, :] - _CENTRES[:bins]
    np.subtract(1, np.abs(shares, out=shares), out=shares)
    shares *= shares > 0
    return shares


def normalised(counts: NDArray[np.number]) -> Floats:
    flat = counts.astype(np.float32).ravel()
    return flat / np.float32(max(float(flat.sum()), 1e-9))


def as_row(shares: Floats) -> NDArray[np.uint8]:
    """Square roots, 255 for a share of 1. Euclidean distance between rows is then Hellinger's between histograms."""
    return np.asarray(np.minimum(np.sqrt(shares) * 255 + 0.5, 255), np.uint8)
