"""A turntable on a geared stepper."""

import math
import threading
from typing import Protocol

from cell.body.driver import Driver
from cell.body.parts import Clock, PartError
from cell.body.settings import TurntableSettings
from cell.errors import CellError

MAX_STEPS_PER_S = 1000  # a 28BYJ-48 stalls not far above this
MAX_TURN_DEG = 36_000


class Stepper(Protocol):
    position: int  # steps made, as far as is known

    def check(self) -> None: ...

    def step(self, steps: int, steps_per_s: int, halt: threading.Event) -> None: ...

    def close(self) -> None: ...


class SteppedTurntable(Driver):
    def __init__(self, settings: TurntableSettings, stepper: Stepper, clock: Clock) -> None:
        super().__init__(f"ready ({settings.driver})")
        self._settings, self._stepper, self._clock = settings, stepper, clock
        self._steps_per_deg = settings.steps_per_turn / 360
        self._owed_steps = 0.0  # the fraction that the last turn rounded off, so that many turns do not drift
        self._halt = threading.Event()
        self._busy = threading.Lock()
        self._closed = False

    @property
    def angle_deg(self) -> float:
        return self._stepper.position / self._steps_per_deg

    def check(self) -> None:
        with self._busy, self._reporting():
            self._stepper.check()

    def turn(self, by_deg: float) -> float:
        if not abs(by_deg) <= MAX_TURN_DEG:
            raise CellError(f"the turntable cannot turn by {by_deg} degrees")
        steps_per_s = min(math.ceil(self._settings.speed_deg_s * self._steps_per_deg), MAX_STEPS_PER_S)
        with self._busy, self._reporting():
            if self._closed:
                raise PartError("the turntable has been closed")
            self._halt.clear()
            wanted = by_deg * self._steps_per_deg + self._owed_steps
            steps = round(wanted)
            self._owed_steps = wanted - steps
            # The gears have play. Every turn ends anticlockwise, so that it is always taken up on the same side.
            overshoot = round(self._settings.backlash_deg * self._steps_per_deg) if steps < 0 else 0
            for leg in (steps - overshoot, overshoot):
                if leg and not self._halt.is_set():
                    self._stepper.step(leg, steps_per_s, self._halt)
            self._clock.sleep(self._settings.settle_s)
            return self.angle_deg

    def stop(self) -> None:
        self._halt.set()

    def close(self) -> None:
        self.stop()
        with self._busy:
            if not self._closed:
                self._closed = True
                self._stepper.close()
