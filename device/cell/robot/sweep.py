"""The paper's sweep of an object: 209 views, from the arm and the turntable."""

from collections.abc import Iterator

import numpy as np

from cell.body.geometry import Geometry
from cell.body.parts import Body
from cell.errors import CellError
from cell.robot.motion import TOY_HEIGHT_M, WATCH_DISTANCE_M
from cell.robot.watcher import still_frame
from cell.sight.figure import Picture

ELEVATIONS_DEG = np.linspace(90, 15, 11).tolist()
SIDES = 19
VIEWS = len(ELEVATIONS_DEG) * SIDES


def sweep(body: Body, geometry: Geometry) -> Iterator[tuple[float, float, Picture]]:
    """Each view's elevation, its turn and its picture. The table only turns forwards, as its gears have play."""
    if body.arm is None or body.turntable is None:
        raise CellError("a scan needs an arm and a turntable; choose them with `cell setup`, or try `cell scan --sim`")
    for elevation_deg in ELEVATIONS_DEG:
        body.arm.move(geometry.look_at((0, 0, TOY_HEIGHT_M), elevation_deg, WATCH_DISTANCE_M))
        for side in range(SIDES):
            now_s = body.clock.now()
            yield elevation_deg, 360 * side / SIDES, still_frame(body.camera, now_s, now_s).rgb
            body.turntable.turn(360 / SIDES)
