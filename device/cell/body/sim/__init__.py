"""A simulated table, teacher and body, so that the whole robot runs with no hardware."""

from cell.body.parts import Body, Clock
from cell.body.settings import Settings
from cell.body.sim.simulator import Simulator

__all__ = ["Simulator", "simulated_body"]


def simulated_body(settings: Settings, clock: Clock) -> Body:
    return Simulator(settings, clock).body
