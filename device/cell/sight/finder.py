"""Find the things in a picture, on any surface or in the hand, with a network that also marks the person."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from cell.arrays import Picture
from cell.sight import plain_ground
from cell.sight.figure import Figure, resized
from cell.sight.marks import Marks, regions_of
from cell.sight.mask import MIN_SIDE_PX, figures_in, find_in_each
from cell.sight.morphology import Mask, grown

SURE = 0.8  # a thing's mean chance; the room's corners and edges seldom reach it
SEAM = 0.65  # to cut one thing in two does more harm than to join two
LEAST_PART_SHARE = 0.12  # of the region that seams cut it from; a smaller part is no thing of its own
ONE_PAINT = 15  # levels; parts whose colours are this close are a thing with a crease
TOUCH_PX = 3
LEAST_HAND_SHARE = 0.004  # of the picture
HELD = 0.4  # a thing's mean chance of being in the hand, not merely behind it
ALSO_HELD = 0.1  # a second thing is held too only if its chance is this close to the first one's
LEAST_GUESS = 0.12  # a picture whose every pixel is less likely than this to be a thing is empty
SAME_COLOUR, SAME_SIZE = 40, 2.5  # levels, and a ratio of areas: how much a thing changes as it is turned
SPECK_SHARE = 0.1  # of a lone thing's area

Found = list[tuple[Figure, bool]]  # each thing, and whether it is in a hand
NOBODY = np.zeros((1, 1), bool)


def _parted(picture: Picture, region: Mask, seams: Mask) -> list[Mask]:
    """Touching things apart: each pixel goes to the nearest of the cores that the seams leave."""
    if not cv2.countNonZero(region & seams):
        return [region]
    cores = regions_of(region & ~seams, LEAST_PART_SHARE * cv2.countNonZero(region))
    if len(cores) < 2 or np.ptp([cv2.mean(picture, core) for core in cores], axis=0).max() < ONE_PAINT:
        return [region]
    nearest = np.argmin([cv2.distanceTransform(1 - core, cv2.DIST_L2, 3) for core in cores], axis=0)
    return [region & (nearest == at) for at in range(len(cores))]


def _sure_regions(marks: Marks) -> list[Mask]:
    seams = (marks.seam > SEAM).view(np.uint8)
    regions = [region for region in marks.regions(0.5) if cv2.mean(marks.thing, region)[0] >= SURE]
    return [part for region in regions for part in _parted(marks.picture, region, seams)]


def _likeliest_regions(marks: Marks) -> list[Mask]:
    """For a picture in which nothing is sure. With a person in it, a guess might be part of them, so none is made."""
    peak = float(marks.thing.max())
    if peak < LEAST_GUESS or (peak < SURE and marks.person.max() > SURE):
        return []
    return sorted(marks.regions(peak / 3), key=cv2.countNonZero)[-1:]


def _held(regions: list[Mask], marks: Marks, person: Mask) -> list[bool]:
    if cv2.countNonZero(person) < LEAST_HAND_SHARE * person.size:
        return [False] * len(regions)
    near = grown(person, TOUCH_PX)
    chances = [cv2.mean(marks.held, region)[0] if (region & near).any() else 0 for region in regions]
    return [chance > max(HELD, max(chances) - ALSO_HELD) for chance in chances]


def _smooth_figure(region: Mask, size: tuple[int, int]) -> Figure | None:
    """At twice the marks' resolution, so that the staircase of their pixels is not taken for the thing's own bends."""
    doubled = cv2.GaussianBlur(cv2.resize(255 * region, None, fx=2, fy=2), (5, 5), 0) > 127
    return max(figures_in(doubled.view(np.uint8), size), key=lambda each: each.area_share, default=None)


def _found(picture: Picture, guess: bool) -> tuple[Found, NDArray[np.bool_], bool]:
    """As `find`, and whether the picture is of one thing alone, which colour was enough to cut out."""
    size = picture.shape[1], picture.shape[0]
    if min(size) < MIN_SIDE_PX:
        return [], NOBODY, False
    marks = Marks.of(picture)
    cuts = []
    plain_ground.unmark_ground(marks)
    if (roughness := plain_ground.roughness(marks)) <= plain_ground.PLAIN:
        cuts = plain_ground.cuts(picture, marks, roughness <= plain_ground.FLAWLESS)
    person = marks.person > 0.5
    regions = _sure_regions(marks) or (_likeliest_regions(marks) if guess else [])
    found = []
    for region, held in zip(regions, _held(regions, marks, person.view(np.uint8)), strict=True):
        figure = next((figure for figure, cut in cuts if plain_ground.same(region, cut)), None)
        if figure := figure or _smooth_figure(region, size):
            found.append((figure.beside(person), held))
    return found, person, len(found) == len(cuts) == 1 and found[0][0] is cuts[0][0] and not person.any()


def find(picture: Picture) -> tuple[Found, NDArray[np.bool_]]:
    """The things, and where the person is."""
    return _found(picture, guess=False)[:2]


def _colour(picture: Picture, figure: Figure) -> NDArray[np.float64]:
    small = resized(figure.cutout(picture), figure.stencil.shape[1], len(figure.stencil))
    return np.array(cv2.mean(small, figure.stencil))


def _repeats(known: Figure, colour: NDArray[np.float64], picture: Picture, figures: list[Figure]) -> bool:
    """Whether colour has found one thing, clear of the border, with about the size and colour of the known one."""
    if (
        not figures
        or figures[0].touches_edge
        or not 1 / SAME_SIZE < figures[0].area_share / known.area_share < SAME_SIZE
    ):
        return False
    alone = all(other.area_share < SPECK_SHARE * known.area_share for other in figures[1:])
    return alone and bool(np.abs(_colour(picture, figures[0]) - colour).max() < SAME_COLOUR)


def find_in_sweep(pictures: Iterable[Picture]) -> Iterator[tuple[Picture, Found, NDArray[np.bool_]]]:
    """`find` for pictures that were taken to show something, so one in which nothing is sure gives its likeliest thing.

    Once the network has seen a lone thing on a plain backdrop, it is spared wherever colour finds that thing again.
    """
    waiting = iter(pictures)
    for first in waiting:
        found, person, lone = _found(first, guess=True)
        yield first, found, person
        if lone:
            known, rest = found[0][0], list(waiting)
            colour = _colour(first, known)
            for picture, figures in zip(rest, find_in_each(rest, most=2), strict=True):
                if _repeats(known, colour, picture, figures):
                    yield picture, [(figures[0], False)], NOBODY
                else:
                    yield picture, *_found(picture, guess=True)[:2]
