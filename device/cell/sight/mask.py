"""Find objects against a plain backdrop, with no picture of the empty backdrop."""

import cv2
import numpy as np
from cv2.typing import MatLike

from cell.sight.backdrop import find_tones, foreground
from cell.sight.edges import add_camouflaged, trim_fringe
from cell.sight.figure import Figure, Picture, shrink

__all__ = ["Figure", "find_object", "find_objects"]

WORKING_SIDE_PX = 400  # larger pictures are halved until they fit; the histograms need no more
MIN_SIDE_PX = 16
MIN_AREA_SHARE = 0.001  # smaller specks are crumbs or noise
MIN_AREA_PX = 40
MIN_HOLE_SHARE = 0.02  # of the object; smaller holes are spots that happen to have the backdrop's colour
EDGE_PENALTY = 20  # an object that covers 5% of the border counts half


def _figure(outer: MatLike, holes: list[MatLike], working: Picture, picture: Picture) -> Figure:
    height, width = working.shape[:2]
    scale = np.array([picture.shape[1] / width, picture.shape[0] / height])
    left, top, columns, rows = cv2.boundingRect(outer)
    stencil = np.zeros((rows, columns), np.uint8)
    cv2.drawContours(stencil, [outer, *holes], -1, (255,), cv2.FILLED, offset=(-left, -top))
    moments = cv2.moments(outer)
    x, y = (np.array([moments["m10"], moments["m01"]]) / moments["m00"] + 0.5) * scale - 0.5
    on_edge = 0
    if left == 0 or top == 0 or left + columns == width or top + rows == height:
        on_edge = int(((outer == 0) | (outer == (width - 1, height - 1))).any(axis=2).sum())
    x0, y0, x1, y1 = (round(v * s) for v, s in zip((left, top, left + columns, top + rows), [*scale] * 2, strict=True))
    return Figure(
        box=(x0, y0, x1 - x0, y1 - y0),
        stencil=stencil,
        outline=((outer[:, 0] + 0.5) * scale - 0.5).astype(np.float32),
        centre=(float(x), float(y)),
        area_share=cv2.countNonZero(stencil) / (width * height),
        edge_share=on_edge / (2 * (width + height)),
        picture_size=(picture.shape[1], picture.shape[0]),
    )


def _prominence(figure: Figure) -> float:
    """Large, near the centre and clear of the border, as a thing that is being shown is."""
    x, y = (at / size - 0.5 for at, size in zip(figure.centre, figure.picture_size, strict=True))
    return figure.area_share * (1 - 2 * (x * x + y * y)) ** 2 / (1 + EDGE_PENALTY * figure.edge_share)


def find_objects(picture: Picture) -> list[Figure]:
    """Every separate object on the surface, the most prominent first."""
    working = shrink(picture, WORKING_SIDE_PX)
    if min(working.shape[:2]) < MIN_SIDE_PX or not (tones := find_tones(working)):
        return []
    mask = add_camouflaged(working, trim_fringe(working, foreground(working, tones)))
    contours, tree = cv2.findContours(cv2.medianBlur(mask, 3), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    if not contours:
        return []
    areas = np.array([cv2.contourArea(contour) for contour in contours])
    parents = tree[0, :, 3]
    smallest = max(MIN_AREA_PX, MIN_AREA_SHARE * working.shape[0] * working.shape[1])
    figures = []
    for index in np.flatnonzero((parents < 0) & (areas >= smallest)):
        holes = np.flatnonzero((parents == index) & (areas >= MIN_HOLE_SHARE * areas[index]))
        figures.append(_figure(contours[index], [contours[hole] for hole in holes], working, picture))
    return sorted(figures, key=_prominence, reverse=True)


def find_object(picture: Picture) -> Figure | None:
    """The main object, or None for an empty surface."""
    return next(iter(find_objects(picture)), None)
