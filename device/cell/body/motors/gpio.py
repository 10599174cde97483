"""Servos and a stepper wired straight to the Pi's pins."""

import threading
from collections.abc import Sequence
from typing import Any

from cell.body.parts import Clock, PartError
from cell.body.pins import claiming

# lgpio, the only backend on a Pi 5, cuts the duty to a whole percent: at 50 Hz, a step of 18 degrees. A servo reads
# only the width of a pulse, so the duty stays fixed and the frequency sets the width: 86 Hz to 26 Hz for 0.7 to 2.3 ms.
DUTY = 0.06
HALF_STEPS = (0b0001, 0b0011, 0b0010, 0b0110, 0b0100, 0b1100, 0b1000, 0b1001)
START_STEPS_PER_S = 200  # slow enough to start a loaded table without slipping
SPEED_UP_PER_STEP = 10
COIL_HOLD_S = 0.05  # the rotor settles; after that the gearbox holds, and current is only heat


class _Pins:
    def __init__(self, numbers: Sequence[int]) -> None:
        self._numbers = numbers
        self._pins: list[Any] = []

    def _claim(self, kind: str, purpose: str) -> None:
        if not self._pins:
            with claiming(purpose) as (gpiozero, claimed):
                self._pins = [claimed.enter_context(getattr(gpiozero, kind)(number)) for number in self._numbers]

    def _all_off(self) -> None:
        for pin in self._pins:
            pin.off()

    def close(self) -> None:
        self._all_off()
        while self._pins:
            self._pins.pop().close()


class GpioPulses(_Pins):
    def open(self) -> list[tuple[float, bool]]:
        self._claim("PWMOutputDevice", "the servos")
        return [(0.0, pin.value > 0) for pin in self._pins]

    def send(self, channel: int, pulse_us: float) -> None:
        pin, wanted_hz = self._pins[channel], DUTY * 1e6 / pulse_us
        pin.frequency = wanted_hz
        if abs(pin.frequency / wanted_hz - 1) > 1e-4:
            self._all_off()
            raise PartError(
                "this GPIO backend has too few frequencies to aim a servo", "set GPIOZERO_PIN_FACTORY=lgpio"
            )
        if not pin.value:
            pin.value = DUTY

    def silence(self) -> None:
        self._all_off()


class GpioStepper(_Pins):
    """Four coils behind a ULN2003."""

    def __init__(self, numbers: Sequence[int], clock: Clock) -> None:
        super().__init__(numbers)
        self.position = 0
        self._clock = clock

    def check(self) -> None:
        self._claim("DigitalOutputDevice", "the turntable")

    def step(self, steps: int, steps_per_s: int, halt: threading.Event) -> None:
        self.check()
        try:
            for made in range(abs(steps)):
                if halt.is_set():
                    break
                self.position += 1 if steps > 0 else -1
                coils = HALF_STEPS[self.position % len(HALF_STEPS)]
                for bit, pin in enumerate(self._pins):
                    pin.value = coils >> bit & 1
                self._clock.sleep(1 / min(START_STEPS_PER_S + SPEED_UP_PER_STEP * made, steps_per_s))
            self._clock.sleep(COIL_HOLD_S)
        finally:
            self._all_off()
