"""What the simulated parts have in common."""

from cell.body.parts import Health, PartError


class SimulatedPart:
    """Set `fault` to a cause, such as "the camera is unplugged", to break the part; and to "" to mend it."""

    fault = ""

    def health(self) -> Health:
        return Health(not self.fault, self.fault or "simulated")

    def close(self) -> None:
        """There is no device to free."""

    def _check(self) -> None:
        if self.fault:
            raise PartError(self.fault)
