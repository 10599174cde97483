"""Opening the parts that the settings choose."""

from contextlib import ExitStack
from typing import Any

from cell.body.parts import PART_NAMES, Body, RealClock
from cell.body.settings import Settings


def open_body(settings: Settings, simulated: Body | None = None) -> Body:
    """Open each part. Those whose driver is "sim" are taken from `simulated`, and so is the clock.

    Without `simulated` they come from `cell.body.sim.simulated_body(settings, clock)`, in real time.
    A real device that is missing does not stop this: its `health()` says so, and it is tried again when used.
    """
    chosen = {name: getattr(settings, name).driver for name in PART_NAMES}
    if simulated is None and "sim" in chosen.values():
        from cell.body.sim import simulated_body

        simulated = simulated_body(settings, RealClock())
    with ExitStack() as opened:
        parts: dict[str, Any] = {name: getattr(simulated, name) for name in PART_NAMES if chosen[name] == "sim"}
        opened.pop_all()
    return Body(simulated.clock if simulated else RealClock(), **parts)
