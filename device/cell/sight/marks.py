"""What the finder's network makes of each pixel."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from cell.arrays import Floats, Picture
from cell.sight import network
from cell.sight.figure import resized
from cell.sight.morphology import Mask

LEAST_PX, MOST_PX = 128 * 128, 224 * 160  # the network's picture: half the original's sides, within these areas
STEP_PX = 32  # its sides are multiples of the coarsest feature map's stride
LEAST_STEPS, MOST_STEPS = 2, 14  # a panorama is squeezed
LEAST_AREA_SHARE = 0.002  # of the picture; smaller specks are crumbs or noise
PERSON_VETO = 0.3  # a pixel with this chance of being a person is never part of a thing


@dataclass(frozen=True, eq=False)
class Marks:
    """The network's chances for each pixel of a reduced picture."""

    picture: Picture
    thing: Floats
    person: Floats
    seam: Floats  # where one thing meets another
    held: Floats

    @classmethod
    def of(cls, picture: Picture) -> "Marks":
        height, width = picture.shape[:2]
        zoom = math.sqrt(min(max(width * height / 4, LEAST_PX), MOST_PX) / (width * height))
        size = [STEP_PX * min(max(round(side * zoom / STEP_PX), LEAST_STEPS), MOST_STEPS) for side in (width, height)]
        small = resized(picture, *size)
        logits = network.shipped("finder")(pictures=small.transpose(2, 0, 1)[None].copy())[0][0]
        odds = np.exp(logits[:3] - logits[:3].max(axis=0))
        planes = *(odds[1:] / odds.sum(axis=0)), *(0.5 + 0.5 * np.tanh(logits[3:] / 2))
        return cls(small, *(np.asarray(cv2.resize(plane, size), np.float32) for plane in planes))

    def regions(self, least_chance: float) -> list[Mask]:
        mask = (self.thing > least_chance) & (self.person < PERSON_VETO)
        return regions_of(mask.view(np.uint8), LEAST_AREA_SHARE * mask.size)


def skin(picture: Picture) -> NDArray[np.bool_]:
    """Where the picture has the hue that all skin has. So have wood and card."""
    hue, saturation, value = cv2.split(cv2.cvtColor(picture, cv2.COLOR_RGB2HSV))
    return np.asarray(((hue < 16) | (hue > 175)) & (saturation > 55) & (saturation < 185) & (value > 45))


def regions_of(mask: Mask, least_px: float) -> list[Mask]:
    count, labels = cv2.connectedComponents(mask, connectivity=4, ltype=cv2.CV_16U)
    areas = np.bincount(labels[mask > 0].astype(np.intp), minlength=count)
    return [(labels == label).view(np.uint8) for label in range(1, count) if areas[label] >= least_px]
