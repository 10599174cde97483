"""An object's place in a picture."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from cell.arrays import Picture

Box = tuple[int, int, int, int]  # left, top, width, height


def resized(picture: Picture, width: int, height: int) -> Picture:
    """Halving averages all the pixels, as OpenCV's area filter would, and is several times quicker."""
    while picture.shape[1] >= 2 * width and picture.shape[0] >= 2 * height:
        rows, columns = picture.shape[0] // 2, picture.shape[1] // 2
        picture = np.asarray(cv2.resize(picture, (columns, rows)))
    return np.asarray(cv2.resize(picture, (width, height)))


@dataclass(frozen=True, eq=False)
class Figure:
    """One object, as figure against ground. Coordinates are the picture's pixels, x before y."""

    box: Box
    stencil: NDArray[np.uint8]  # 255 on the object; covers the box, often at a lower resolution
    outline: NDArray[np.float32]  # points x 2, in order round the object
    centre: tuple[float, float]
    area_share: float  # of the picture
    edge_share: float  # of the picture's border that the object covers; an arm reaching in covers some
    picture_size: tuple[int, int]  # width, height
    covered: NDArray[np.uint8] | None = None  # like the stencil, but 1 where a hand is

    @property
    def touches_edge(self) -> bool:
        return self.edge_share > 0

    def cutout(self, picture: Picture) -> Picture:
        """The part of the picture that lies in the box."""
        left, top, width, height = self.box
        return picture[top : top + height, left : left + width]

    def beside(self, person: NDArray[np.bool_]) -> "Figure":
        """The figure, knowing where in its box the person is. That mask covers the picture at any resolution."""
        zoom = np.divide(person.shape[::-1], self.picture_size)
        step = zoom * self.box[2:] / self.stencil.shape[::-1]
        to_person = np.column_stack([np.diag(step), zoom * self.box[:2] + step / 2 - 0.5])
        covered = cv2.warpAffine(person.view(np.uint8), to_person, self.stencil.shape[::-1], flags=cv2.WARP_INVERSE_MAP)
        return replace(self, covered=np.asarray(covered, np.uint8)) if covered.any() else self

    @cached_property
    def mask(self) -> NDArray[np.bool_]:
        """True on the object, at the size of the picture."""
        left, top, width, height = self.box
        mask = np.zeros(self.picture_size[::-1], bool)
        mask[top : top + height, left : left + width] = cv2.resize(self.stencil, (width, height)) > 127
        return mask
