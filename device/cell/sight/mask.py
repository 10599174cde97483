"""Find objects against a plain backdrop."""

import cv2
import numpy as np

from cell.sight.figure import Figure, Picture

__all__ = ["Figure", "find_object", "find_objects"]


def find_objects(picture: Picture) -> list[Figure]:
    """Every separate object on the surface, the largest first."""
    height, width = picture.shape[:2]
    lab = cv2.cvtColor(cv2.blur(picture, (3, 3)), cv2.COLOR_RGB2Lab).astype(np.float32)
    ground = np.median(np.concatenate([lab[0], lab[-1], lab[:, 0], lab[:, -1]]), axis=0)
    found = ((((lab - ground) * [0.5, 1, 1]) ** 2).sum(axis=2) > 20**2).astype(np.uint8)
    contours = cv2.findContours(found, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    figures = []
    for contour in sorted(contours, key=cv2.contourArea, reverse=True):
        share = cv2.contourArea(contour) / found.size
        if share < 0.002:
            break
        x, y, w, h = cv2.boundingRect(contour)
        stencil = np.zeros((h, w), np.uint8)
        cv2.drawContours(stencil, [contour], 0, 255, -1, offset=(-x, -y))
        outline = contour[:, 0].astype(np.float32)
        edge = ((outline == 0) | (outline == [width - 1, height - 1])).any(axis=1).sum() / (2 * (width + height))
        figures.append(Figure((x, y, w, h), stencil, outline, (x + w / 2, y + h / 2), share, edge, (width, height)))
    return figures


def find_object(picture: Picture) -> Figure | None:
    """The main object, or None for an empty surface."""
    return next(iter(find_objects(picture)), None)
