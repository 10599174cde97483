"""Histograms of an object's outline. None changes with position, size, rotation or mirroring."""

import numpy as np
from numpy.typing import NDArray

from cell.sight.histograms import Floats, normalised, soft_bins

Points = NDArray[np.complex64]  # x + iy

POINTS = 192
PAIR_STEP = 3  # every third point gives 2,016 pairs
DISTANCE_BINS, ANGLE_BINS = 6, 5
LONGEST_CHORD = 2.4  # in mean chords
BEND_SPANS = (2, 5, 14)  # points on each side: a stalk, a leg, a neck
BEND_BINS = 6
BENDS = (-2.2, 2.5)  # on the scale of bend_histogram: from a right-angled notch to a sharp point

_SMOOTHING = np.array([1, 2, 3, 2, 1]) / 9  # removes the staircase of pixels
_FIRST, _SECOND = np.triu_indices(POINTS // PAIR_STEP, 1)
_SPANS = np.array(BEND_SPANS)[:, None]
_AHEAD, _BEHIND = (np.arange(POINTS) + _SPANS) % POINTS, (np.arange(POINTS) - _SPANS) % POINTS

# Pairs are counted in fine bins, and the counts shared out to soft ones: quicker than sharing out each pair.
_FINE = 16
_TO_DISTANCE, _TO_ANGLE = (
    soft_bins((np.arange(_FINE) + 0.5) / _FINE, 0.5 / bins, 1 - 0.5 / bins, bins)
    for bins in (DISTANCE_BINS, ANGLE_BINS)
)
_LOW, _HIGH = np.triu_indices(ANGLE_BINS)


def even_points(outline: NDArray[np.float32]) -> Points:
    """Points at equal steps along the smoothed outline."""
    points = outline[:, 0] + 1j * outline[:, 1]
    closed = np.convolve(np.concatenate([points[-2:], points, points[:3]]), _SMOOTHING, "valid")
    along = np.concatenate([[0], np.cumsum(np.abs(np.diff(closed)))])
    return np.asarray(np.interp(np.arange(POINTS) * (along[-1] / POINTS), along, closed), np.complex64)


def edge_pairs(points: Points) -> tuple[Points, Points, Points]:
    """For each pair of edge points: the chord between them, and the unit tangent at its start and at its end."""
    tangents = (points[_AHEAD[0]] - points[_BEHIND[0]])[::PAIR_STEP]
    tangents /= np.abs(tangents) + np.float32(1e-6)
    chosen = points[::PAIR_STEP]
    return chosen[_SECOND] - chosen[_FIRST], tangents[_FIRST], tangents[_SECOND]


def chord_histogram(points: Points) -> Floats:
    """The length of each chord, by the angle at which it meets the edge at either end, inwards or outwards."""
    chords, start, end = edge_pairs(points)
    lengths = np.abs(chords) + np.float32(1e-6)
    sines = np.array([(chords * start.conj()).imag, (chords.conj() * end).imag]) / lengths
    angles = np.arcsin(sines * np.float32(0.9999)) / np.pi + 0.5
    first, second = (angles * _FINE).astype(np.intp)
    length = np.minimum(np.sqrt(lengths / (LONGEST_CHORD * lengths.mean())) * _FINE, _FINE - 1).astype(np.intp)
    fine = np.bincount((length * _FINE + first) * _FINE + second, minlength=_FINE**3).astype(np.float32)
    counts = _TO_ANGLE @ (_TO_DISTANCE @ fine.reshape(_FINE, -1)).reshape(-1, _FINE, _FINE) @ _TO_ANGLE.T
    return normalised(counts[:, _LOW, _HIGH] + counts[:, _HIGH, _LOW] * (_LOW != _HIGH))  # a chord has no direction


def bend_histogram(points: Points) -> Floats:
    """How the outline bends over a short span, by how it bends over the next longer one."""
    bends = -np.angle((points[_AHEAD] - points) * (points - points[_BEHIND]).conj())  # positive where convex
    by_span = soft_bins(np.arcsinh(3 * bends), *BENDS, BEND_BINS)  # finer for gentle bends
    return normalised(by_span[:-1] @ by_span[1:].swapaxes(1, 2))
