"""Fill in what fingers hide of a held thing, or a ball in the hand would be a ball with a bite out of it."""

from dataclasses import replace

import cv2
import numpy as np

from cell.arrays import Picture
from cell.sight.figure import resized
from cell.sight.marks import regions_of
from cell.sight.mask import figures_in
from cell.sight.morphology import Mask, grown, shrunk
from cell.sight.view import View

LEAST_BITE_SHARE = 0.01  # of the thing's convex hull, as is the next
COMPACT = 0.8  # a thing that fills less has limbs, and the gaps between them are its own
COVERED = 0.6  # the share of a dent that the hand must fill
ROUND = 0.08  # of its area lies on the wrong side of the best ellipse
RIM_PX = 3  # of the stencil; the pixels beside a finger are partly the finger's
BLUR_SHARE = 0.08  # of the thing's width


def _rest_of_round(stencil: Mask, hand: Mask) -> Mask:
    """If the outline that shows is an ellipse's, the part of that ellipse that is under the hand."""
    inside = (stencil > 0).view(np.uint8)
    core = np.asarray(cv2.erode(inside, np.ones((3, 3)), borderValue=0), np.uint8)
    rim, ellipse = inside & ~core & ~hand, np.zeros_like(stencil)
    if cv2.countNonZero(rim) < max(stencil.shape):
        return ellipse
    cv2.ellipse(ellipse, cv2.fitEllipse(cv2.findNonZero(rim)), (1,), cv2.FILLED)
    misfit = cv2.countNonZero((ellipse ^ inside) & ~hand) / cv2.countNonZero(inside)
    return np.asarray(ellipse & grown(hand & ~inside, RIM_PX) if misfit < ROUND else 0 * ellipse, np.uint8)


def _bites(stencil: Mask, covered: Mask) -> Mask | None:
    """The dents in a compact thing's outline that the hand fills."""
    hull = np.zeros_like(stencil)
    cv2.fillConvexPoly(hull, cv2.convexHull(cv2.findNonZero(stencil)), (1,))
    area, hollow, hand = cv2.countNonZero(hull), hull & (stencil == 0), grown(covered, RIM_PX)
    dents = regions_of(grown(shrunk(hollow, 1), 1), LEAST_BITE_SHARE * area)
    if not (bitten := [dent for dent in dents if cv2.mean(hand, dent)[0] > COVERED]):
        return None
    bites = np.asarray(grown(np.max(bitten, axis=0), RIM_PX) & hull, np.uint8)
    if np.count_nonzero(bites | stencil) < COMPACT * area:
        return None
    return bites | _rest_of_round(stencil, hand)


def _painted_over(colours: Picture, known: Mask) -> Picture:
    """Each pixel as the nearest known one, smoothed."""
    _, nearest = cv2.distanceTransformWithLabels(1 - known, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL)
    side = 2 * round(BLUR_SHARE * max(known.shape)) + 1
    return np.asarray(cv2.blur(colours[known > 0].take(nearest.astype(int) - 1, axis=0), (side, side)), np.uint8)


def without_fingers(view: View) -> View:
    figure = view.figure
    if figure.covered is None or (bites := _bites(figure.stencil, figure.covered)) is None:
        return view
    known = ((shrunk(figure.stencil, 1) > 0) & (bites == 0)).view(np.uint8)
    wholes = figures_in(bites | figure.stencil, figure.picture_size, figure.box)
    if not known.any() or len(wholes) != 1:
        return view
    picture, size = view.picture.copy(), figure.box[2:]
    paint = _painted_over(resized(figure.cutout(picture), *known.shape[::-1]), known)
    hidden = resized(255 * grown(bites, 1), *size) > 0
    figure.cutout(picture)[hidden] = resized(paint, *size)[hidden]
    return View(picture, replace(figure, stencil=wholes[0].stencil, outline=wholes[0].outline, covered=None))
