"""From pictures to things and their view-sets, and the distances between view-sets."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from cell.arrays import Bytes, Floats, Picture
from cell.sight import paper
from cell.sight.channel import ChannelModel
from cell.sight.figure import Figure
from cell.sight.fingers import without_fingers
from cell.sight.gallery import Gallery
from cell.sight.mask import find_in_each, find_objects
from cell.sight.things import Scene, Sighting, Thing, prominence
from cell.sight.view import View
from cell.sight.view_set import Channel, ViewSet

__all__ = ["MAX_VIEWS", "PAPER_VISION", "Gallery", "Vision"]

MAX_VIEWS = 32
BATCH_BYTES = 1 << 22  # of pictures that are held and searched together


class Vision(ABC):
    """One way of finding things, with a model for each channel. A distance of about 1 parts alike from different."""

    def __init__(self, channels: Mapping[Channel, ChannelModel]) -> None:
        self._models = channels
        self._shelves = {channel: model.shelf for channel, model in channels.items()}
        self.channels = tuple(channels)
        self.versions = {name: version for model in channels.values() for name, version in model.versions.items()}

    @abstractmethod
    def look(self, picture: Picture) -> Scene:
        """The things and the person in one picture."""

    @abstractmethod
    def things(self, pictures: Iterable[Picture]) -> list[Thing]:
        """Every thing in an event's pictures, the likeliest topic first."""

    @abstractmethod
    def see(self, pictures: Iterable[Picture]) -> ViewSet | None:
        """The view-set of the pictures' main thing, or None if they have none."""

    def with_channels(self, further: Mapping[Channel, ChannelModel]) -> "Vision":
        """The same way of finding things, with more channels."""
        return type(self)({**self._models, **further})

    def _kept(self, views: ViewSet) -> NDArray[np.intp]:
        """Which of a set's views are worth keeping."""
        return _thinned(len(views.shape))

    def _rows(self, views: Sequence[View]) -> dict[str, Bytes]:
        return {name: rows for model in self._models.values() for name, rows in model.describe(views).items()}

    def _view_set(self, views: Sequence[View]) -> ViewSet:
        fullest = max(views, key=lambda view: view.figure.area_share)
        return ViewSet(thumbnail=fullest.thumbnail(), **self._rows(list(map(without_fingers, views))))

    def _scene(self, picture: Picture, found: Sequence[tuple[Figure, bool]], person: NDArray[np.bool_]) -> Scene:
        """Of figures, each with whether it is held."""
        weights = [prominence(*each) for each in found]
        sightings = (
            Sighting(View(picture, figure), held, weight / sum(weights), self._view_set)
            for (figure, held), weight in zip(found, weights, strict=True)
        )
        return Scene(tuple(sorted(sightings, key=lambda sighting: -sighting.topic)), person)

    def describe(self, picture: Picture, figure: Figure) -> ViewSet:
        """A view-set with one view, of one of the picture's things."""
        return self._view_set([View(picture, figure)])

    def join(self, view_sets: Sequence[ViewSet]) -> ViewSet:
        """One view-set of bounded size, with the descriptors that all of these have and the first one's thumbnail."""
        names = [name for name in view_sets[0] if all(name in view_set for view_set in view_sets)]
        rows = {name: np.concatenate([view_set[name] for view_set in view_sets]) for name in names}
        kept = self._kept(ViewSet(thumbnail=b"", **rows))
        return ViewSet(thumbnail=view_sets[0].thumbnail, **{name: rows[name][kept] for name in names})

    def gallery(self) -> Gallery:
        """An empty gallery: quicker than `distances` for view-sets that are compared with many others."""
        return Gallery(self._shelves)

    def distances(self, channel: Channel, one: ViewSet, many: Sequence[ViewSet]) -> Floats:
        """From one view-set to each of many. It is symmetric, and the same to the last bit in any batch."""
        return Gallery(self._shelves, many).distances(channel, one)

    def distance_to_kind(self, channel: Channel, one: ViewSet, exemplars: Sequence[ViewSet]) -> float:
        """How far a view-set is from the kind that some exemplars show. Infinite when there are none."""
        return float(self.distances(channel, one, exemplars).min(initial=np.inf))


def _thinned(count: int) -> NDArray[np.intp]:
    return np.linspace(0, count - 1, min(count, MAX_VIEWS)).round().astype(np.intp)


def _main_views(pictures: Iterable[Picture]) -> Iterator[list[View]]:
    """Of each picture that has an object, in batches."""
    waiting = iter(pictures)
    while True:
        batch, held = [], 0
        while held < BATCH_BYTES and (picture := next(waiting, None)) is not None:
            batch.append(picture)
            held += picture.nbytes
        if not batch:
            return
        found = zip(batch, find_in_each(batch, most=1), strict=True)
        if views := [View(each, figures[0]) for each, figures in found if figures]:
            yield views


class BackdropVision(Vision):
    """One object at a time, on a plain backdrop, as in the paper. Live, whatever reaches in is taken for an arm."""

    def look(self, picture: Picture) -> Scene:
        figures, person = find_objects(picture), np.zeros(picture.shape[:2], bool)
        for figure in figures:
            if figure.touches_edge:
                person |= figure.mask
        return self._scene(picture, [(figure, False) for figure in figures if not figure.touches_edge], person)

    def things(self, pictures: Iterable[Picture]) -> list[Thing]:
        return [Thing(view_set, 1.0)] if (view_set := self.see(pictures)) else []

    def see(self, pictures: Iterable[Picture]) -> ViewSet | None:
        # Each batch of pictures is let go once it is described, so that a long sweep is never held whole.
        parts = [
            (max(view.figure.area_share for view in views), self._view_set(views)) for views in _main_views(pictures)
        ]
        if not parts:
            return None
        thumbnail = max(parts, key=lambda part: part[0])[1].thumbnail
        return ViewSet(thumbnail=thumbnail, **self.join([view_set for _, view_set in parts]))


PAPER_VISION: Vision = BackdropVision({"shape": paper.SHAPE, "colour": paper.COLOUR})


def __getattr__(name: str) -> Vision:
    """`DEFAULT_VISION` is the default profile's, whose module builds on this one."""
    if name != "DEFAULT_VISION":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from cell.sight.room import ROOM_VISION

    return ROOM_VISION
