"""What the real drivers have in common."""

from collections.abc import Iterator
from contextlib import contextmanager

from cell.body.parts import Health, PartError


class Driver:
    """A part whose health is the outcome of the last thing that it tried."""

    def __init__(self, well: str) -> None:
        self._well = self._health = Health(True, well)

    def health(self) -> Health:
        return self._health

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except PartError as error:
            self._health = error.health
            raise
        self._health = self._well


@contextmanager
def needing(package: str, extra: str) -> Iterator[None]:
    """Guard the import of a driver's library, so that its absence is one more fault that health can report."""
    try:
        yield
    except ImportError as error:
        raise PartError(
            f"{package} cannot be loaded ({error})", f"install CELL's `{extra}` extra, as docs/install.md shows"
        ) from error
