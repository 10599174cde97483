"""What sight makes of some pictures of one object."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Channel = Literal["shape", "colour"]
CHANNELS: tuple[Channel, ...] = ("shape", "colour")


@dataclass(frozen=True, eq=False)
class ViewSet:
    """One row of histograms for each view. Rows are stored as they are, so they are small."""

    shape: NDArray[np.uint8]
    colour: NDArray[np.uint8]
    thumbnail: bytes = b""  # a JPEG of the object alone, for people to look at

    def __getitem__(self, channel: Channel) -> NDArray[np.uint8]:
        return self.shape if channel == "shape" else self.colour
