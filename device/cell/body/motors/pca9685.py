"""Servo pulses from a PCA9685 on the I2C bus: steady, in steps of 5 us, on any Pi."""

import errno
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cell.body.driver import needing
from cell.body.parts import PartError

MODE1, FIRST_CHANNEL, PRESCALE = 0x00, 0x06, 0xFE
SLEEP, AUTO_INCREMENT = 0x10, 0x20
FULL_OFF = 0x1000
COUNTS = 4096
DIVIDER = 122  # of the chip's 25 MHz, for 50 Hz; calibrating the joints takes up its error
US_PER_COUNT = DIVIDER / 25
CHANNELS = 4
STAGGER_COUNTS = COUNTS // CHANNELS  # one servo at a time, so that their current peaks do not add
OSCILLATOR_START_S = 0.001


class Pca9685:
    def __init__(self, bus: int, address: int) -> None:
        self._number, self._address = bus, address
        self._bus: Any = None

    def open(self) -> list[tuple[float, bool]]:
        with self._talking():
            if self._bus is None:
                with needing("smbus2", "pi"):
                    import smbus2
                self._bus = smbus2.SMBus(self._number)
            # A chip that is already set up may be holding the arm, for a program that was killed.
            if not self._running() or self._bus.read_byte_data(self._address, PRESCALE) != DIVIDER - 1:
                self._bus.write_byte_data(self._address, MODE1, SLEEP | AUTO_INCREMENT)
                self._bus.write_byte_data(self._address, PRESCALE, DIVIDER - 1)
                for channel in range(CHANNELS):
                    self._write(channel, 0, FULL_OFF)
                self._bus.write_byte_data(self._address, MODE1, AUTO_INCREMENT)
                time.sleep(OSCILLATOR_START_S)
            edges = [self._read(channel) for channel in range(CHANNELS)]
            return [((off - on) % COUNTS * US_PER_COUNT, not off & FULL_OFF) for on, off in edges]

    def send(self, channel: int, pulse_us: float) -> None:
        with self._talking():
            if channel == 0 and not self._running():
                raise PartError("the PCA9685 restarted in mid-move", "check its VCC and GND wires")
            on = channel * STAGGER_COUNTS
            self._write(channel, on, on + round(pulse_us / US_PER_COUNT))

    def silence(self) -> None:
        """The counts stay in the chip, where the next program can read where the arm was left."""
        self.open()
        with self._talking():
            for channel in range(CHANNELS):
                on, off = self._read(channel)
                self._write(channel, on, off | FULL_OFF)

    def close(self) -> None:
        bus, self._bus = self._bus, None
        if bus is not None:
            bus.close()

    def _running(self) -> bool:
        return bool(self._bus.read_byte_data(self._address, MODE1) & (SLEEP | AUTO_INCREMENT) == AUTO_INCREMENT)

    def _read(self, channel: int) -> tuple[int, int]:
        on_low, on_high, off_low, off_high = self._bus.read_i2c_block_data(
            self._address, FIRST_CHANNEL + 4 * channel, 4
        )
        return on_high << 8 | on_low, off_high << 8 | off_low

    def _write(self, channel: int, on: int, off: int) -> None:
        edges = [on & 0xFF, on >> 8, off & 0xFF, off >> 8]
        self._bus.write_i2c_block_data(self._address, FIRST_CHANNEL + 4 * channel, edges)

    @contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.close()
            if error.errno == errno.ENOENT:
                raise PartError(f"I2C bus {self._number} is off", "run `sudo raspi-config nonint do_i2c 0`") from error
            if error.errno == errno.EACCES:
                raise PartError("I2C is closed to this user", "run `sudo usermod -aG i2c $USER` and log in") from error
            raise PartError(
                f"no PCA9685 answers at {self._address:#x}", "check its SDA, SCL, VCC and GND wires"
            ) from error
