"""Histograms of what lies inside an object's outline: its limbs, and the relief of its surface."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from cell.sight.figure import Picture, resized
from cell.sight.histograms import Floats, normalised, soft_bins

PATCH_SIDE_PX = 56  # every object is scaled to the area of a square with this side
THICKNESS_BINS, RADIUS_BINS = 9, 5
ROOT_THICKNESSES = (0.125, 0.69)  # square roots of depth over the side: from a stalk's to nearly a disc's
RADII = (0.2, 1.9)  # in radii of gyration
LEAST_CREASE = 0.15  # the staircase of pixels folds the depth by less than this
RELIEF_BLURS_PX = (0.8, 2.0)
FORM_BINS, STRENGTH_BINS = 5, 3
FORMS = (-1.2, 1.2)  # radians, from a light spot to a dark one
LOG_STRENGTHS = (-0.7, 1.6)  # from half the mean to five times it
FAINT_RELIEF = 0.3  # grey levels; twice what a camera's noise gives on a flat surface
RIM_PX = 1.5  # this much of the rim is partly backdrop

_NEUTRAL_RELIEF = normalised(np.outer([1, 2, 2, 2, 1], [1, 2, 1]))


@dataclass(frozen=True, eq=False)
class Patch:
    """An object at the standard size."""

    colours: MatLike
    depth: MatLike  # distance to the outline; 0 outside
    rim_px: float
    core: NDArray[np.intp]  # flat indices of every other pixel clear of the rim, or of the deepest if all is rim

    def pixels(self) -> NDArray[np.uint8]:
        """The core's pixels x (red, green, blue)."""
        return np.asarray(self.colours.reshape(-1, 3).take(self.core, axis=0))


def standard_patch(cutout: Picture, stencil: NDArray[np.uint8]) -> Patch:
    """Scale an object's box, and the stencil that covers it, to the standard area."""
    zoom = PATCH_SIDE_PX / math.sqrt(cv2.countNonZero(stencil))
    width, height = max(1, round(stencil.shape[1] * zoom)), max(1, round(stencil.shape[0] * zoom))
    colours, inside = (
        cv2.copyMakeBorder(resized(plane, width, height), 2, 2, 2, 2, cv2.BORDER_CONSTANT)
        for plane in (cutout, stencil)
    )
    inside = cv2.threshold(inside, 127, 1, cv2.THRESH_BINARY)[1]
    depth, rim_px = cv2.distanceTransform(inside, cv2.DIST_L2, 5), RIM_PX * max(1, zoom)
    core = np.flatnonzero(depth >= min(rim_px + 1, float(depth.max()) / 2))
    return Patch(colours, depth, rim_px, core[::2])


def limb_histogram(patch: Patch) -> Floats:
    """Along the medial axis: how thick the object is, by how far that place is from its centre."""
    crease = -cv2.Laplacian(cv2.GaussianBlur(patch.depth, (3, 3), 0), -1).ravel() - np.float32(LEAST_CREASE)
    on_axis = np.flatnonzero((crease > 0) & (patch.depth.ravel() > 0))
    moments = cv2.moments((patch.depth > 0).view(np.uint8))
    area = max(moments["m00"], 1)
    y, x = np.divmod(on_axis, patch.depth.shape[1])
    radius = np.hypot(x - moments["m10"] / area, y - moments["m01"] / area)
    radius /= math.sqrt((moments["mu20"] + moments["mu02"]) / area + 1)
    thickness = soft_bins(np.sqrt(patch.depth.ravel()[on_axis] / PATCH_SIDE_PX), *ROOT_THICKNESSES, THICKNESS_BINS)
    return normalised((thickness * crease[on_axis]) @ soft_bins(radius, *RADII, RADIUS_BINS).T)


def _grey_without_backdrop(patch: Patch) -> MatLike:
    """The surface's grey levels, continued outwards so that the outline itself is no relief."""
    grey = cv2.cvtColor(patch.colours, cv2.COLOR_RGB2GRAY).astype(np.float32)
    clear = (patch.depth > patch.rim_px).view(np.uint8)
    weight = clear.astype(np.float32)
    faint = 1e-3
    filled = (cv2.blur(grey * weight, (7, 7)) + faint * cv2.mean(grey, clear)[0]) / (cv2.blur(weight, (7, 7)) + faint)
    return cv2.copyTo(grey, clear, filled)


def relief_histogram(patch: Patch) -> Floats:
    """Light spots, ridges, saddles, grooves and dark spots, by how far each stands out from the rest.

    Strengths are relative to the object's own mean, so paint and lighting change them little. A surface that is
    mostly featureless has only noise to show, and gets one neutral histogram whatever its colour.
    """
    grey = _grey_without_backdrop(patch)
    smooth = [cv2.GaussianBlur(grey, (2 * round(2.5 * blur) + 1,) * 2, blur) for blur in RELIEF_BLURS_PX]
    xx, yy, xy = (
        np.array([cv2.Sobel(plane, -1, dx, dy).take(patch.core) for plane in smooth])
        for dx, dy in ((2, 0), (0, 2), (1, 1))
    )
    bowl, twist = xx + yy, np.sqrt((xx - yy) ** 2 + 4 * xy * xy)
    strength = np.sqrt(bowl * bowl + twist * twist) + np.float32(1e-3)
    count = len(patch.core)
    weight = strength / strength.sum(axis=1, keepdims=True)
    form = soft_bins(np.arctan2(bowl, twist), *FORMS, FORM_BINS)  # Koenderink's shape index
    prominence = soft_bins(np.log(weight * np.float32(count)), *LOG_STRENGTHS, STRENGTH_BINS)
    shares = (form * weight[:, None]) @ prominence.swapaxes(1, 2)
    quartile = float(np.partition(strength[-1], count // 4)[count // 4])  # at the blur that leaves least noise
    trust = quartile**4 / (quartile**4 + FAINT_RELIEF**4)
    return np.asarray(trust * shares.reshape(len(smooth), -1) + (1 - trust) * _NEUTRAL_RELIEF).ravel()
