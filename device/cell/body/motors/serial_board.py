"""Servos and a stepper on the microcontroller that runs firmware/. It makes the ramps; we watch them."""

import threading
from collections.abc import Sequence
from contextlib import suppress

from cell.body.motors.arm import PERIOD_S, no_power, power_dropped
from cell.body.motors.link import Link
from cell.body.motors.protocol import Command, Result, Status
from cell.body.parts import PartError

LONGEST_RAMP_PERIODS = 0xFFFF
MOST_STALLS = 10


class _Motor:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._restarts = 0
        link.join()

    def _prepare(self) -> Status:
        status = self._link.prepare()
        self._restarts = self._link.restarts
        return status

    def _request(self, command: Command, *arguments: int) -> Status:
        status = self._link.request(command, *arguments)
        if self._link.restarts != self._restarts:
            raise PartError(
                "the motor board restarted in mid-move", "feed the motors from their own supply, not from the board"
            )
        if status.result in (Result.NO_POWER, Result.ASLEEP):
            raise power_dropped()
        if status.result != Result.DONE:
            raise PartError(f"the motor board refused {command.name} {arguments}", "check the joints' settings")
        return status

    def _watch(self, stop: Command, halt: threading.Event) -> Status:
        """Asking also tells the board that we are alive."""
        return self._request(stop if halt.wait(PERIOD_S) else Command.STATUS)


class SerialServos(_Motor):
    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self.pulses_us = [0.0] * 4

    def _note(self, status: Status) -> Status:
        # A board that lost its own power has forgotten the pulses, and then ours are the best that there are.
        self.pulses_us = [told or known for told, known in zip(status.pulses_us, self.pulses_us, strict=True)]
        return status

    def asleep(self) -> Sequence[int]:
        status = self._note(self._prepare())
        if not status.powered:
            raise no_power()
        return status.asleep

    def wake(self, joint: int, pulse_us: float) -> None:
        self._note(self._request(Command.WAKE, joint, round(pulse_us)))

    def ramp(self, to_us: Sequence[float], periods: int, halt: threading.Event) -> None:
        goal = tuple(round(pulse_us) for pulse_us in to_us)
        # If this process stalls, the board stops short, and is asked again.
        for _ in range(MOST_STALLS):
            if halt.is_set():
                return
            status = self._note(self._request(Command.MOVE, *goal, min(periods, LONGEST_RAMP_PERIODS)))
            while status.moving:
                status = self._note(self._watch(Command.STOP_ARM, halt))
            if status.asleep:
                raise power_dropped()
            if status.pulses_us == goal:
                return
        raise PartError("the arm keeps stopping short", "this machine is too busy: stop other programs")

    def relax(self) -> None:
        self._note(self._link.request(Command.RELAX))

    def close(self) -> None:
        self._link.leave()


class SerialStepper(_Motor):
    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self.position = 0
        self._turning = False

    def check(self) -> None:
        if not self._prepare().powered:
            raise no_power()

    def step(self, steps: int, steps_per_s: int, halt: threading.Event) -> None:
        self.check()
        goal = self.position + steps
        while self.position != goal and not halt.is_set():
            self._turning = self._request(Command.TURN, goal - self.position, steps_per_s).turning
            while True:
                status = self._watch(Command.STOP_TABLE, halt)
                self.position, self._turning = goal - status.steps_left, status.turning
                if not status.turning:
                    break

    def close(self) -> None:
        if self._turning:
            with suppress(PartError):
                self._link.request(Command.STOP_TABLE)
        self._link.leave()
