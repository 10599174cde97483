"""Masks as OpenCV likes them, bytes of 0 or 255, and the few operations on them that sight uses."""

from functools import cache

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

Mask = NDArray[np.uint8]


@cache
def _square(reach_px: int) -> Mask:
    return np.ones((2 * reach_px + 1,) * 2, np.uint8)


def grown(plane: MatLike, by_px: int) -> Mask:
    """The largest value within a square's reach."""
    return np.asarray(cv2.dilate(plane, _square(by_px)))


def shrunk(plane: MatLike, by_px: int) -> Mask:
    """The least value within a square's reach."""
    return np.asarray(cv2.erode(plane, _square(by_px)))


def despeckled(mask: MatLike) -> Mask:
    return np.asarray(cv2.medianBlur(mask, 3))


def at_most(plane: MatLike, most: float) -> Mask:
    return np.asarray(cv2.threshold(plane, round(most), 255, cv2.THRESH_BINARY_INV)[1])


def between(plane: MatLike, least: float, most: float) -> Mask:
    return at_most(plane, most) ^ at_most(plane, round(least) - 1)


def around(mask: Mask, margin_px: int) -> tuple[slice, slice]:
    """The rows and columns that hold the mask and a margin."""
    left, top, width, height = cv2.boundingRect(mask)
    return np.s_[
        max(top - margin_px, 0) : top + height + margin_px, max(left - margin_px, 0) : left + width + margin_px
    ]
