"""Soft bins, and the bytes that a histogram is stored as."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def soft_bins(values: NDArray[np.floating], first: float, last: float, bins: int) -> Floats:
    """Bins x values: each value shared between the two nearest of evenly spaced centres, so that none jumps."""
    position = (values.astype(np.float32) - np.float32(first)) * np.float32((bins - 1) / (last - first))
    position = np.minimum(np.maximum(position, 0), bins - 1)
    shares: Floats = np.maximum(1 - np.abs(position - np.arange(bins, dtype=np.float32)[:, None]), 0)
    return shares


def normalised(counts: NDArray[np.number]) -> Floats:
    flat = counts.astype(np.float32).ravel()
    return flat / np.float32(max(float(flat.sum()), 1e-9))


def as_row(shares: Floats) -> NDArray[np.uint8]:
    """Square roots, 255 for a share of 1. Euclidean distance between rows is then Hellinger's between histograms."""
    return np.minimum(np.sqrt(shares) * 255 + 0.5, 255).astype(np.uint8)
