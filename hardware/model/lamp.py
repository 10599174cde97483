"""The whole lamp: its parts on their links, and where each link is in a pose."""

from dataclasses import dataclass

import numpy as np

from cell.body.geometry import Geometry, Pose
from hardware.matrices import Matrix, shift, turn
from hardware.model import arm, base, head, turntable
from hardware.model.parts import Assembly, moved
from hardware.model.solids import Vector, at, turned

SHOULDER_Z = 1000 * Geometry.shoulder_height_m


@dataclass(frozen=True)
class Hinge:
    """The child turns about its own z. `roll_deg` lays that axis on its side, where the arm's profile frame begins."""

    name: str
    parent: str
    child: str
    origin_mm: Vector
    roll_deg: float = 0.0

    def matrix(self, angle_deg: float) -> Matrix:
        return np.asarray(shift(self.origin_mm) @ turn(self.roll_deg, angle_deg))


HINGES = (
    Hinge("base", "base", "turret", (turntable.BASE_X, 0, 0)),
    Hinge("shoulder", "turret", "upper_arm", (0, 0, SHOULDER_Z), 90),
    Hinge("elbow", "upper_arm", "forearm", (arm.UPPER_ARM_MM, 0, 0)),
    Hinge("wrist", "forearm", "head", (arm.FOREARM_MM, 0, 0)),
)
TURNTABLE = Hinge("turntable", "base", "turntable", (0, 0, 0))


def frames(pose: Pose) -> dict[str, Matrix]:
    """Each link's place. The base's frame is the robot's: the middle of the turntable's top, with z up."""
    placed: dict[str, Matrix] = {"base": np.eye(4), "turntable": np.eye(4)}
    for hinge, angle_deg in zip(HINGES, pose, strict=True):
        placed[hinge.child] = placed[hinge.parent] @ hinge.matrix(angle_deg)
    return placed


def lamp() -> Assembly:
    tower = arm.tower(SHOULDER_Z - base.TURRET_Z[1])
    return Assembly.of(
        [
            *moved(at(turntable.BASE_X), base.base()),
            *turntable.surround(),
            *moved(at(), turntable.disc(), "turntable"),
            *moved(at(), base.turret(), "turret"),
            *moved(at(z=SHOULDER_Z) * turned(x_deg=90), tower, "turret"),
            *moved(at(), arm.upper_arm(), "upper_arm"),
            *moved(at(), [*arm.forearm(), head.PIVOT], "forearm"),
            *moved(at(), head.head(), "head"),
        ]
    )
