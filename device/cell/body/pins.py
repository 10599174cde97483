"""Claiming the Pi's pins through gpiozero."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import ModuleType

from cell.body.driver import needing
from cell.body.parts import PartError


@contextmanager
def claiming(purpose: str) -> Iterator[tuple[ModuleType, ExitStack]]:
    """Give gpiozero, and a stack to put its devices on. If one cannot be had, those on the stack are freed."""
    with needing("gpiozero", "pi"):
        import gpiozero
    with ExitStack() as claimed, warnings.catch_warnings():
        warnings.simplefilter("ignore", gpiozero.PinFactoryFallback)
        try:
            yield gpiozero, claimed
        except gpiozero.BadPinFactory as error:
            raise PartError(
                f"there are no GPIO pins for {purpose}",
                "on a Pi, run `sudo apt install python3-lgpio` and join the group gpio; elsewhere, pick another driver",
            ) from error
        except Exception as error:  # each of gpiozero's backends raises classes of its own
            raise PartError(
                f"the pins for {purpose} cannot be used ({error})", "stop the program that holds them, or pick others"
            ) from error
        claimed.pop_all()
