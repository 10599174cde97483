"""From pictures to view-sets, and the distances between them."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from cell.sight.figure import Figure, Picture
from cell.sight.mask import find_object
from cell.sight.view_set import CHANNELS, Channel, ViewSet

MAX_VIEWS = 32


class Gallery:
    """View-sets packed for comparison, in the order added."""

    def __init__(self) -> None:
        self._sets: list[ViewSet] = []
        self._packed: dict[Channel, NDArray[np.float32]] = {}

    def __len__(self) -> int:
        return len(self._sets)

    def add(self, view_set: ViewSet) -> None:
        self._sets.append(view_set)

    def keep(self, indices: Iterable[int]) -> None:
        """Keep only these view-sets, in this order."""
        self._sets = [self._sets[index] for index in indices]

    def distances(self, channel: Channel, one: ViewSet) -> NDArray[np.float32]:
        if not self._sets:
            return np.zeros(0, np.float32)
        rows = np.concatenate([s[channel] for s in self._sets]).astype(np.float32)
        counts = np.array([len(s.shape) for s in self._sets])
        starts = np.cumsum(counts) - counts
        query = one[channel].astype(np.float32)
        d = np.sqrt((query**2).sum(1)[:, None] + (rows**2).sum(1) - 2 * query @ rows.T).astype(float)
        both = np.minimum.reduceat(d, starts, 1).mean(0) + np.add.reduceat(d.min(0), starts) / counts
        return (both / 2 / {"shape": 110, "colour": 300}[channel]).astype(np.float32)


class Vision:
    """One way of describing views and comparing view-sets."""

    def see(self, pictures: Iterable[Picture]) -> ViewSet | None:
        """The view-set of the pictures' main object; None if no picture has one."""
        views = [self.describe(p, figure) for p in pictures if (figure := find_object(p))]
        return self.join(views) if views else None

    def describe(self, picture: Picture, figure: Figure) -> ViewSet:
        """A view-set of one view."""
        p = figure.outline[np.linspace(0, len(figure.outline), 64, endpoint=False).astype(int)] @ np.array([1, 1j])
        tangent = np.roll(p, 1) - np.roll(p, -1)
        chord = p[:, None] - p
        a = (np.angle(chord * tangent.conj()[:, None]) % np.pi).ravel()
        b = (np.angle(chord * tangent.conj()) % np.pi).ravel()
        d = abs(chord).ravel() / abs(chord).mean()
        shape = np.histogramdd([d, a, b], (6, 6, 6), [(0, 2.4), (0, np.pi), (0, np.pi)])[0].ravel()
        colour = cv2.calcHist([picture], [0, 1, 2], figure.mask.view(np.uint8), [3] * 3, [0, 256] * 3).ravel()
        x, y, w, h = figure.box
        alone = np.where(figure.mask[..., None], picture, np.uint8(200))[y : y + h, x : x + w, ::-1]
        rows = [np.minimum(255, np.sqrt(v / v.sum()) * k).astype(np.uint8)[None] for v, k in ((shape, 500), (colour, 255))]
        return ViewSet(rows[0], rows[1], cv2.imencode(".jpg", cv2.resize(alone, (64, 64)))[1].tobytes())

    def join(self, view_sets: Sequence[ViewSet]) -> ViewSet:
        """One view-set with the views of all, thinned evenly to MAX_VIEWS."""
        shape, colour = (np.concatenate([s[channel] for s in view_sets]) for channel in CHANNELS)
        kept = np.linspace(0, len(shape) - 1, min(len(shape), MAX_VIEWS)).round().astype(int)
        return ViewSet(shape[kept], colour[kept], view_sets[0].thumbnail)

    def gallery(self) -> Gallery:
        return Gallery()

    def distances(self, channel: Channel, one: ViewSet, many: Sequence[ViewSet]) -> NDArray[np.float32]:
        gallery = self.gallery()
        for view_set in many:
            gallery.add(view_set)
        return gallery.distances(channel, one)

    def distance_to_kind(self, channel: Channel, one: ViewSet, exemplars: Sequence[ViewSet]) -> float:
        """How far a view-set is from the kind that the exemplars show."""
        return float(self.distances(channel, one, exemplars).min())


DEFAULT_VISION = Vision()
PAPER_VISION = Vision()
