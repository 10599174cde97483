"""Where the robot puts its camera, its gestures, and the one gate that every move goes through."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cell.body.cameras.camera import ReopeningCamera
from cell.body.geometry import Geometry, Point, Pose
from cell.body.parts import Body, Camera, PartError
from cell.body.settings import Settings
from cell.robot.status import Board, State
from cell.robot.threads import Threads
from cell.sight.figure import Figure

TOY_HEIGHT_M = 0.015  # the camera aims at a toy's middle, not at the table under it
MIDDLE = (0.0, 0.0, TOY_HEIGHT_M)
EASIEST_ELEVATION_DEG = 50.0
WATCH_ELEVATION_DEG = 70.0
WATCH_DISTANCE_M = 0.25  # the whole turntable is in the picture
GAZE_DISTANCE_M = 0.18
RETRY_S = 10.0  # looking for a missing controller takes seconds, and the camera is not watched meanwhile
WAKING_SPEED = 0.4  # after a start or a stop, the joints may not be where they are thought to be

# Offsets from the watching pose, as (base, shoulder, elbow, wrist). They are small: the camera is blind meanwhile.
GESTURES = {
    State.LISTENING: [(0, 0, 0, 25)],  # looks up at the teacher
    State.THINKING: [(12, 6, 0, 12)],  # draws back and looks aside
    State.NEW_WORD: [(0, 0, 0, 12), (0, 0, 0, -8)],  # nods
    State.DONT_KNOW: [(8, 0, 0, 0), (-8, 0, 0, 0)],  # shakes its head
}


def aim(settings: Settings, elevation_deg: float, distance_m: float = WATCH_DISTANCE_M, at_m: Point = MIDDLE) -> Pose:
    """A pose that looks at a point. If the joints' limits forbid it, come closer, and then less steeply or less low."""
    for easing in (0.0, 0.25, 0.5, 0.75, 1.0):
        for closer in (1.0, 0.9, 0.8, 0.7):
            eased_deg = elevation_deg + easing * (EASIEST_ELEVATION_DEG - elevation_deg)
            pose = settings.geometry.look_at(at_m, eased_deg, closer * distance_m)
            if settings.arm.clamp(pose) == pose:
                return pose
    return settings.arm.clamp(pose)


def seen_through(geometry: Geometry, camera: Camera) -> Geometry:
    """With the camera's own angle, if it knows it and the owner has not set another."""
    own_deg = camera.field_of_view_deg if isinstance(camera, ReopeningCamera) else None
    unset = geometry.field_of_view_deg == Geometry.field_of_view_deg
    return replace(geometry, field_of_view_deg=own_deg) if own_deg and unset else geometry


class Motion:
    """`stop` and `resume` are for any thread, and the rest for the one that watches. A move says if it was made."""

    def __init__(self, body: Body, settings: Settings, threads: Threads, board: Board) -> None:
        self._arm, self._turntable, self._camera = body.arm, body.turntable, body.camera
        self._settings, self._threads, self._board = settings, threads, board
        self._awake = self._has_moved = self._moving = False
        self._watching_pose = aim(settings, WATCH_ELEVATION_DEG)
        self._goal: Pose | None = None
        self.still_since_s = self._retry_s = threads.now()

    @property
    def stopped(self) -> bool:
        return self._board.status.motors_stopped or self._threads.stopping.is_set()

    @property
    def has_arm(self) -> bool:
        return self._arm is not None and not self.stopped

    @property
    def has_turntable(self) -> bool:
        return self._turntable is not None and not self.stopped

    def stop(self) -> None:
        self._board.post(motors_stopped=True)
        self.hold()

    def hold(self) -> None:
        """While stopped, end any move. It is called again and again, as a move may have been just about to begin."""
        for motor in (self._arm, self._turntable):
            if motor and self._moving and self.stopped:
                motor.stop()

    def resume(self) -> None:
        if self._board.status.motors_stopped:
            self._awake, self._goal, self._retry_s = False, None, self._threads.now()
            self._board.post(motors_stopped=False)

    def halt_for_fault(self) -> None:
        """Nothing moves again until a person asks, since a hand may be on the arm when its power comes back."""
        if self._has_moved and not self.stopped:  # until then, the controller may merely be slow to start
            self.stop()
            self._board.note("The motors have stopped. When they are mended, press any button to start them.", "notice")

    def look_from(self, elevation_deg: float) -> bool:
        return self.move(aim(self._settings, elevation_deg))

    def move(self, pose: Pose) -> bool:
        arm = self._arm
        if arm is None or pose == self._goal:
            return True
        made = self._drive(lambda: arm.move(pose, 1.0 if self._awake else WAKING_SPEED))
        self._goal, self._awake = (pose, True) if made else (None, False)
        return made

    def turn(self, by_deg: float) -> bool:
        turntable = self._turntable
        return turntable is None or by_deg == 0 or self._drive(lambda: turntable.turn(by_deg))

    def watch(self) -> bool:
        return self.move(self._watching_pose)

    def gesture(self, state: State) -> None:
        for offsets in GESTURES[state]:
            self.move(Pose(*np.add(self._watching_pose, offsets).tolist()))

    def gaze_at(self, figure: Figure) -> None:
        """Look closely at a figure in a picture taken from the watching pose."""
        geometry = seen_through(self._settings.geometry, self._camera)
        lens = geometry.camera_pose(self._watching_pose)
        right_px, down_px = np.array(figure.centre) - np.array(figure.picture_size) / 2
        ray = geometry.focal_length_px(figure.picture_size[0]) * lens.forward
        ray = ray + right_px * lens.right - down_px * lens.up
        x, y, z = lens.position_m + ray * (TOY_HEIGHT_M - lens.position_m[2]) / ray[2]
        self.move(aim(self._settings, WATCH_ELEVATION_DEG, GAZE_DISTANCE_M, (x, y, z)))

    def _drive(self, move: Callable[[], object]) -> bool:
        if self.stopped or self._threads.now() < self._retry_s:
            return False
        self._moving = True
        try:
            move()
        except PartError:  # its health says why
            self._retry_s = self._threads.now() + RETRY_S
            self.halt_for_fault()
            return False
        finally:
            self._moving, self.still_since_s = False, self._threads.now()
        self._has_moved = True
        return not self.stopped
