"""Mutual information between hearing a sound and seeing a kind of thing (Eq. 4-8)."""

import numpy as np
from numpy.typing import NDArray

from cell.hearing.features import Floats


def within(margins: Floats, softness: float) -> Floats:
    """Eq. 4 with a soft rim, so that a radius earns nothing by squeezing between near neighbours."""
    return np.asarray(np.clip(0.5 + margins / np.float32(2 * softness), 0, 1), np.float32)


def mutual_information(heard: Floats, seen: Floats, smoothing: float = 1e-3) -> Floats:
    """Eq. 5-8 in nats, for each row of `heard` (... x observations) with each row of `seen`.

    `smoothing` is added to each of the four counts. A sound that is heard less with the thing than
    without it does not name it, and gets 0.
    """
    both = heard.astype(np.float64) @ seen.T
    return information_in_counts(both, heard.sum(axis=-1, keepdims=True), seen.sum(axis=-1), heard.shape[-1], smoothing)


def information_in_counts(
    both: NDArray[np.floating],
    heard: NDArray[np.floating],
    seen: NDArray[np.floating],
    total: NDArray[np.floating] | int,
    smoothing: float = 1e-3,
) -> Floats:
    """The same, from |A = 1, V = 1|, |A = 1|, |V = 1| and n."""
    only_heard, only_seen = heard - both, seen - both
    neither = total - both - only_heard - only_seen
    joint = np.maximum(np.array([[both, only_heard], [only_seen, neither]]), 0) + smoothing
    joint /= total + 4 * smoothing
    chance = joint.sum(axis=0, keepdims=True) * joint.sum(axis=1, keepdims=True)
    nats = (joint * np.log(joint / chance)).sum(axis=(0, 1))
    return np.asarray(np.where(joint[0, 0] > chance[0, 0], nats, 0), np.float32)
