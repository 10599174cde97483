"""The buttons and the LED: on the Pi's pins, and as keys in a terminal."""

import os
import select
import sys
from collections import deque
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

from cell.body.driver import Driver
from cell.body.parts import Button, Health, PartError
from cell.body.pins import claiming
from cell.body.settings import PanelSettings

KEYS = {"m": Button.MODE, "r": Button.RIGHT, "w": Button.WRONG}
KEYS_HELP = "keys: m changes mode, r is right, w is wrong"
BOUNCE_S = 0.03
MOST_WAITING = 16


class _Keyboard:
    """Keys as they are struck, with no Enter, if this program is in the foreground of a terminal."""

    def __init__(self, undo: ExitStack) -> None:
        self.present = sys.stdin is not None and sys.stdin.isatty()
        if self.present and sys.platform != "win32":
            import termios
            import tty

            self._descriptor = descriptor = sys.stdin.fileno()
            with suppress(OSError):  # a terminal that is not this program's own has no foreground
                self.present = os.tcgetpgrp(descriptor) == os.getpgrp()
            if self.present:
                undo.enter_context(suppress(termios.error))  # the terminal may have hung up by then
                undo.callback(termios.tcsetattr, descriptor, termios.TCSAFLUSH, termios.tcgetattr(descriptor))
                tty.setcbreak(descriptor)

    def struck(self) -> str:
        if not self.present:
            return ""
        if sys.platform == "win32":
            import msvcrt

            return msvcrt.getwch() if msvcrt.kbhit() else ""
        with suppress(OSError):
            if select.select([self._descriptor], [], [], 0)[0]:
                return os.read(self._descriptor, 64).decode(errors="ignore")
        return ""


class ButtonPanel(Driver):
    def __init__(self, settings: PanelSettings) -> None:
        super().__init__("no buttons")
        self._presses: deque[Button] = deque(maxlen=MOST_WAITING)
        self._undo = ExitStack()
        self._led: Any = None
        keyboard = None if settings.driver == "none" else _Keyboard(self._undo)
        self._keyboard = keyboard if keyboard and keyboard.present else None
        present = ["buttons"] * (settings.driver == "gpio") + [KEYS_HELP] * bool(self._keyboard)
        self._well = Health(True, ", and ".join(present) or "no buttons")
        with suppress(PartError), self._reporting():
            if settings.driver == "gpio":
                self._claim_pins(settings)

    def _claim_pins(self, settings: PanelSettings) -> None:
        with claiming("the buttons and the LED") as (gpiozero, claimed):
            for button in Button:
                pin = getattr(settings, f"{button}_pin")
                switch = claimed.enter_context(gpiozero.Button(pin, bounce_time=BOUNCE_S))
                switch.when_pressed = partial(self._press, button)
            self._led = claimed.enter_context(gpiozero.LED(settings.led_pin))
            self._undo.push(claimed.pop_all())

    def _press(self, button: Button) -> None:
        self._presses.append(button)

    def pressed(self) -> Button | None:
        if keyboard := self._keyboard:
            self._presses.extend(KEYS[key] for key in keyboard.struck().lower() if key in KEYS)
        return self._presses.popleft() if self._presses else None

    def show_listening(self, live: bool) -> None:
        if (led := self._led) is not None:
            led.value = live

    def close(self) -> None:
        self.show_listening(False)
        self._led = self._keyboard = None
        self._undo.close()
