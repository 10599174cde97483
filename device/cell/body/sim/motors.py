"""A simulated arm and turntable. Their moves take as long as the real ones' do."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cell.body.geometry import Pose
from cell.body.parts import Clock
from cell.body.settings import ArmSettings, TurntableSettings
from cell.body.sim.part import SimulatedPart

STEP_S = 0.1  # how soon a move notices a stop or a fault


class _Motor(SimulatedPart):
    def __init__(self, clock: Clock, angles_deg: ArrayLike, settle_s: float) -> None:
        self._clock, self._settle_s, self._stopped = clock, settle_s, False
        angles = np.array(angles_deg, np.float64)
        self._path = (-np.inf, angles, angles, 1.0)  # start time, from, to, duration

    def angles_at(self, time_s: float) -> NDArray[np.float64]:
        start_s, origin, goal, duration_s = self._path
        return np.asarray(origin + (goal - origin) * min(max((time_s - start_s) / duration_s, 0), 1))

    def _travel(self, goal_deg: ArrayLike, speed_deg_s: float) -> None:
        self._check()
        self._stopped = False
        start_s, goal = self._clock.now(), np.array(goal_deg, np.float64)
        origin = self.angles_at(start_s)
        duration_s = max(float(np.abs(goal - origin).max()) / speed_deg_s, 1e-3)
        self._path = (start_s, origin, goal, duration_s)
        while (left_s := start_s + duration_s - self._clock.now()) > 1e-9:
            if self._stopped or self.fault:
                here = self.angles_at(self._clock.now())
                self._path = (start_s, here, here, duration_s)
                self._check()
                break
            self._clock.sleep(min(left_s, STEP_S))
        self._clock.sleep(self._settle_s)

    def stop(self) -> None:
        self._stopped = True


class SimulatedArm(_Motor):
    def __init__(self, clock: Clock, settings: ArmSettings) -> None:
        super().__init__(clock, settings.park_pose, settings.settle_s)
        self._settings = settings

    @property
    def pose(self) -> Pose:
        return Pose(*self.angles_at(self._clock.now()).tolist())

    def move(self, pose: Pose, speed: float = 1.0) -> Pose:
        self._travel(self._settings.clamp(pose), speed * self._settings.speed_deg_s)
        return self.pose

    def park(self) -> None:
        self.move(self._settings.park_pose)

    def relax(self) -> None:
        self.stop()

    def close(self) -> None:
        if not self.fault and not np.allclose(self.pose, self._settings.park_pose):
            self.park()


class SimulatedTurntable(_Motor):
    def __init__(self, clock: Clock, settings: TurntableSettings) -> None:
        super().__init__(clock, [0.0], settings.settle_s)
        self._speed_deg_s = settings.speed_deg_s

    @property
    def angle_deg(self) -> float:
        return float(self.angles_at(self._clock.now())[0])

    def turn(self, by_deg: float) -> float:
        self._travel([self.angle_deg + by_deg], self._speed_deg_s)
        return self.angle_deg
