"""Masks as OpenCV likes them, bytes of 0 or 255, and the few operations on them that sight uses."""

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

Mask = NDArray[np.uint8]


def grown(plane: MatLike, by_px: int) -> Mask:
    """The largest value within a square's reach."""
    return np.asarray(cv2.dilate(plane, np.ones((2 * by_px + 1,) * 2, np.uint8)), np.uint8)


def shrunk(plane: MatLike, by_px: int) -> Mask:
    """The least value within a square's reach."""
    return np.asarray(cv2.erode(plane, np.ones((2 * by_px + 1,) * 2, np.uint8)), np.uint8)


def despeckled(mask: MatLike) -> Mask:
    return np.asarray(cv2.medianBlur(mask, 3), np.uint8)


def between(planes: MatLike, least: tuple[float, ...], most: tuple[float, ...]) -> Mask:
    """Where every channel lies within its bounds."""
    return np.asarray(cv2.inRange(planes, np.array(least, float), np.array(most, float)), np.uint8)
