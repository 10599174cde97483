"""What the model's own camera sees: the deck, the seam, the shadows of the arm, and perhaps a toy."""

import math

import cv2
import numpy as np
import trimesh

from cell.arrays import Picture
from cell.body.cameras.lenses import field_of_view_deg
from cell.body.settings import CameraSettings
from hardware.matrices import Matrix, shift
from hardware.model import datasheets as sheet
from hardware.model.head import LENS_X
from hardware.model.parts import BLUE, RED, Assembly
from hardware.studio import Lens, Light, Studio

SIZE = (CameraSettings.width, CameraSettings.height)
ACROSS_DEG = field_of_view_deg(sheet.CAMERA_SENSOR, sheet.CAMERA_PIXELS, SIZE) or math.nan
HEIGHT_DEG = 2 * math.degrees(math.atan(math.tan(math.radians(ACROSS_DEG / 2)) * SIZE[1] / SIZE[0]))
DESK = (0.30, 0.21, 0.14)  # dark wood, which makes the seam as plain to see as it can be
BLUR_PX, NOISE_LEVELS = 0.7, 2.0  # a lens's softness, and a sensor's noise out of 255
TOYS = {
    "ball": (trimesh.creation.icosphere(3, 25).apply_translation((0, 0, 25)), RED),
    "block": (trimesh.creation.box((55, 35, 25)).apply_translation((0, 0, 12.5)), BLUE),
}


class Viewfinder:
    def __init__(self, assembly: Assembly, desk_z: float) -> None:
        self._parts = assembly.parts
        desk = trimesh.creation.box((3000, 3000, 10)).apply_translation((0, 0, desk_z - 5))
        meshes = {name: (part.mesh, part.colour) for name, part in assembly.parts.items()}
        self._studio = Studio(meshes | TOYS | {"desk": (desk, DESK)}, SIZE)
        self._noise = np.random.default_rng(0).normal(0, NOISE_LEVELS, (*SIZE[::-1], 3))

    def picture(self, links: dict[str, Matrix], light: Light, toy: str | None = None) -> Picture:
        """`links` must place the head, even where no part is on it. The toy lies a little off the middle."""
        places = {name: links[part.link] for name, part in self._parts.items()} | {"desk": np.eye(4)}
        if toy:
            places[toy] = shift((10, -15, 0))
        head = links["head"]
        lens = Lens((head @ (LENS_X, 0, 0, 1))[:3], head[:3, 0], head[:3, 1], HEIGHT_DEG, nearest_mm=60)
        soft = cv2.GaussianBlur(self._studio.picture(places, lens, light), (0, 0), BLUR_PX)
        return np.asarray(np.clip(soft + self._noise, 0, 255), np.uint8)

    def close(self) -> None:
        self._studio.close()
