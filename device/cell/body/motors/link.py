"""The serial line to the microcontroller: acknowledged commands, over a port that may come and go."""

import errno
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from cell.body.driver import needing
from cell.body.motors import framing, protocol
from cell.body.motors.protocol import Command, Status
from cell.body.parts import PartError
from cell.body.settings import Joint

RETRY_S = 0.1  # a reply takes a few milliseconds
PATIENCE_S = 4.0  # opening the port resets an Uno, and its bootloader may take 3 s
FLASH = "flash it with `make -C firmware flash`"


def usb_ports() -> list[str]:
    """The USB serial ports, by names that last across boots where there are such."""
    with needing("pyserial", "pi"):
        from serial.tools.list_ports import comports
    # Clones have no serial number, so two of them share one name by id. The socket tells them apart.
    lasting = {
        str(link.resolve()): str(link) for kind in ("by-path", "by-id") for link in Path("/dev/serial", kind).glob("*")
    }
    return sorted(lasting.get(port.device, port.device) for port in comports() if port.vid is not None)


class Link:
    """One line, shared by the arm and the turntable. It opens when first used, and again after a fault."""

    def __init__(self, port: str, joints: Sequence[Joint]) -> None:
        self.restarts = 0  # how often the board has been found reset
        self._name = port
        self._limits_us = [round(pulse) for joint in joints for pulse in sorted((joint.low_us, joint.high_us))]
        self._limits_sent = False
        self._port: Any = None
        self._sequence = 0
        self._users = 0
        self._lock = threading.RLock()

    def join(self) -> None:
        self._users += 1

    def leave(self) -> None:
        """The last user to leave closes the port."""
        with self._lock:
            self._users -= 1
            if self._users <= 0:
                self._drop()

    def prepare(self) -> Status:
        """Make sure that the board is there, and knows the joints' limits."""
        with self._lock:
            status = self.request(Command.STATUS)
            if not self._limits_sent:
                status = self.request(Command.LIMITS, *self._limits_us)
                self._limits_sent = True
            return status

    def request(self, command: Command, *arguments: int) -> Status:
        """Send a command until it is answered. The board obeys it once, however often it arrives."""
        with self._lock:
            self._port = self._port or self._open()
            self._sequence = (self._sequence + 1) % 256
            try:
                status = self._exchange(framing.encode(protocol.command_body(self._sequence, command, *arguments)))
            except OSError as error:
                self._drop()
                raise PartError("the motor board has been unplugged", "check its USB cable") from error
            except PartError:
                self._drop()
                raise
            if self._limits_sent and not status.limited:
                self._limits_sent = False
                self.restarts += 1
            return status

    def _exchange(self, frame: bytes) -> Status:
        deframer = framing.Deframer()
        for _ in range(round(PATIENCE_S / RETRY_S)):
            self._port.write(frame)
            retry_s = time.monotonic() + RETRY_S
            while time.monotonic() < retry_s:
                for body in deframer.feed(self._port.read(self._port.in_waiting or 1)):
                    if body[0] != self._sequence:
                        continue  # a late answer to a repeat of the command before
                    if len(body) != protocol.REPLY.size or body[1] != protocol.VERSION:
                        raise PartError("the motor board has the firmware of another release", FLASH)
                    return Status.unpack(body)
        raise PartError(f"the motor board on {self._port.name} does not answer", f"check the port, and {FLASH}")

    def _open(self) -> Any:
        with needing("pyserial", "pi"):
            import serial
        ports = [self._name] if self._name else usb_ports()
        if not ports:
            raise PartError("no motor board is plugged in", "check its USB cable; some cables carry only power")
        if len(ports) > 1:
            raise PartError(f"there are {len(ports)} USB serial ports", "choose the motor board with `cell setup`")
        try:
            return serial.Serial(ports[0], protocol.BAUD, timeout=RETRY_S, write_timeout=1, exclusive=True)
        except OSError as error:
            cause, remedy = {
                errno.ENOENT: ("is not there", "plug the motor board in, or choose its port with `cell setup`"),
                errno.EACCES: ("is closed to this user", "run `sudo usermod -aG dialout $USER` and log in again"),
                errno.EAGAIN: ("is in use", "stop the other program, such as the Arduino serial monitor"),
            }.get(error.errno or 0, (f"cannot be opened ({error})", "choose the port with `cell setup`"))
            raise PartError(f"the serial port {ports[0]} {cause}", remedy) from error

    def _drop(self) -> None:
        port, self._port = self._port, None
        if port:
            with suppress(OSError):
                port.close()
