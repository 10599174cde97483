"""The shape channel, which says what kind of thing it is: by a picture network's features and by histograms."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from cell.arrays import Bytes, Floats
from cell.sight import network
from cell.sight.gallery import Shelf, ViewShelf
from cell.sight.histograms import as_rows
from cell.sight.interior import core_pixels, limb_histograms, relief_histograms
from cell.sight.matching import NearestViews
from cell.sight.outline import bend_histograms, chord_histograms
from cell.sight.pooling import FallbackShelf, PooledShelf
from cell.sight.view import View
from cell.sight.view_set import ViewSet

CROP_PX, MARGIN_PX = 128, 5
GROUND_LEVEL, THING_LEVEL = 235, 120  # every thing is shown equally bright, so that white paint and black look alike
MOST_GAIN = 3
PLAIN_TO_PATTERNED = (0.04, 0.1)  # how far a thing's colours stray from one hue, over its brightness
FRINGE_SHARE = 0.1  # of its pixels may be the table or a finger, where the cut is rough

# A row of "features" is the network's part, then the histograms', each whitened and with ZERO for 0.
NETWORK_SIZE, OUTLINE_SIZE = 256, 64
NETWORK_LEVELS, OUTLINE_LEVELS = 200, 90  # to the usual distance of a view from the mean of all things
ZERO = 128

# Each of these is for sets of very many views, and then for single views. One view's outline is an accident of its
# pose, and two single views of one kind differ more than the means of two sweeps do.
OUTLINE_WEIGHTS = (1.0, 0.3)
UNITS = (0.66, 1.15)

BY_HISTOGRAMS = NearestViews(unit=60, unit_per_spread=0.5, usual_spread=150, least_spread=100)


def shape_histograms(views: Sequence[View]) -> Bytes:
    points, patches = np.array([view.points for view in views]), [view.patch for view in views]
    parts = chord_histograms(points), bend_histograms(points), limb_histograms(patches), relief_histograms(patches)
    return as_rows(np.hstack(parts))


def unpainted(view: View) -> Bytes:
    """What the network is shown, as 3 x height x width.

    A thing of one colour is made grey, since its paint says nothing of its kind. A print keeps its colours.
    """
    pixels = core_pixels([view.patch])[0].astype(np.float32)
    mean = pixels.mean(axis=0) + 1e-3
    along = pixels @ (hue := mean / np.linalg.norm(mean))
    strays = np.sort(np.square(pixels - along[:, None] * hue).sum(axis=1))
    stray = np.sqrt(strays[: round((1 - FRINGE_SHARE) * len(strays))].mean()) / (along.mean() + 40)
    kept = float(np.interp(stray, PLAIN_TO_PATTERNED, (0, 1)))
    colours, inside = view.framed(CROP_PX, GROUND_LEVEL, MARGIN_PX)
    red, green, blue = planes = cv2.split(colours)
    grey = cv2.addWeighted(cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY), 0.5, cv2.max(cv2.max(red, green), blue), 0.5, 0)
    level = (1 - kept) * cv2.mean(grey, inside)[0] + kept * float(mean.mean())
    gain = THING_LEVEL / max(level, THING_LEVEL / MOST_GAIN)
    shown = np.full((3, CROP_PX, CROP_PX), GROUND_LEVEL, np.uint8)
    for plane, target in zip(planes, shown, strict=True):
        cv2.copyTo(cv2.addWeighted(grey, gain * (1 - kept), plane, gain * kept, 0), inside, target)
    return shown


def _features(view: View, histograms: Bytes) -> Bytes:
    parts = network.shipped("looks")(pictures=unpainted(view)[None], histograms=histograms[None].astype(np.float32))
    levels = np.concatenate([NETWORK_LEVELS * parts[0][0], OUTLINE_LEVELS * parts[1][0]])
    return np.asarray(np.clip(levels + (ZERO + 0.5), 0, 255), np.uint8)


def _mean(view_set: ViewSet, columns: slice) -> Floats:
    return np.asarray(view_set["features"][:, columns].mean(axis=0, dtype=np.float32) - ZERO)


class _MeanViews:
    """The distance between the sets' mean views, in a unit that allows for how few views each has."""

    def __init__(self) -> None:
        self._network = PooledShelf(lambda view_set: _mean(view_set, np.s_[:NETWORK_SIZE]), NETWORK_LEVELS)
        self._outline = PooledShelf(lambda view_set: _mean(view_set, np.s_[NETWORK_SIZE:]), OUTLINE_LEVELS)
        self._counts = np.zeros(0)

    def __len__(self) -> int:
        return len(self._counts)

    def extend(self, view_sets: Sequence[ViewSet]) -> None:
        self._network.extend(view_sets)
        self._outline.extend(view_sets)
        self._counts = np.append(self._counts, [len(view_set["features"]) for view_set in view_sets])

    def distances(self, one: ViewSet) -> Floats:
        fewness = (1 / self._counts + 1 / len(one["features"])) / 2
        weight, unit = (many + (single - many) * fewness for many, single in (OUTLINE_WEIGHTS, UNITS))
        by_network, by_outline = self._network.distances(one) ** 2, self._outline.distances(one) ** 2
        by_outline /= 1 + by_outline  # a stalk that one cut keeps and another loses changes the whole outline
        return np.asarray(np.sqrt(by_network + by_outline * weight**2) / unit, np.float32)


class Shape:
    versions: Mapping[str, int] = {"shape": 1, "features": 2}

    def describe(self, views: Sequence[View]) -> Mapping[str, Bytes]:
        histograms = shape_histograms(views)
        return {"shape": histograms, "features": np.array(list(map(_features, views, histograms)))}

    def shelf(self) -> Shelf:
        return FallbackShelf("features", _MeanViews(), lambda: ViewShelf("shape", BY_HISTOGRAMS))
