"""Telling which figure in a new picture is which of the things seen before."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from cell.arrays import Picture
from cell.sight.figure import Figure
from cell.sight.following.background import differs
from cell.sight.following.regions import Region, overlap, region_of, share, union, widened
from cell.sight.following.track import Pose, Shot, Track
from cell.sight.vision import Vision

TOUCH_PX = 2

# Shares of a thing's pixels.
BARED = 0.15  # the ground shows in more of its place, so it has moved or gone
INTACT = 0.3  # this much of it is unchanged, so it is still seen
NOVEL = 0.12  # a figure with more that is new is not only things that lie as they did
ARRIVED = 0.3  # this much differs from the background, so it was not there before
IN_PLACE = 0.7  # overlap with its old place, below which it has moved

SCRAP = 0.2  # of a held thing's area
STEP = 0.4  # of the picture's longer side: as far as a hand carries a thing between two looks
BLINK_S = 0.7  # a moving thing may be missed for this long
FORGOTTEN_S = 30.0  # and one at rest may be hidden for this long


@dataclass(frozen=True, eq=False)
class Look:
    """One picture, searched. Its regions are of `small`."""

    time_s: float
    picture: Picture
    small: Picture
    person: Region
    found: Region  # all that is a thing

    @cached_property
    def _near_person(self) -> Region:
        return widened(self.person, TOUCH_PX)

    def is_held(self, region: Region) -> bool:
        return bool((self._near_person & region).any())

    def pose(self, figure: Figure) -> Pose:
        region = region_of(figure, self.small.shape)
        return Pose(self.picture, figure.beside(self.person), self.small, region, self.is_held(region))


def identify(
    tracks: Sequence[Track], look: Look, poses: Sequence[Pose], changed: Region, vision: Vision
) -> list[Track]:
    """Bring the tracks up to date with the figures in a picture. It gives the tracks of the things that are new."""
    loose = [track for track in tracks if not track.held and not track.hidden]
    fresh = _not_lying(tracks, look, poses, changed)
    fresh = [pose for pose in fresh if not any(_is_scrap_of(pose, other) for other in fresh)]
    missing = [track for track in tracks if track.last_seen_s < look.time_s]
    pairs = [(_cost(track, pose, look.time_s), track, pose) for track in missing for pose in fresh]
    heirs: dict[Track, Track] = {}
    for cost, track, pose in sorted(pairs, key=lambda pair: pair[0]):
        if cost < math.inf and track not in heirs and pose in fresh:
            fresh.remove(pose)
            heirs[track] = _continued(track, pose, look.time_s, vision)
    newcomers = [Track(pose, Shot(pose, look.time_s, vision.describe)) for pose in fresh]
    _end_fragments([track for track in missing if track not in heirs], [*heirs.values(), *newcomers])
    # If most of the things that no hand touches stir at once, it is the camera or the light that has changed.
    all_stirred = sum(track in heirs for track in loose) > max(len(loose) / 2, 1)
    for track in (*heirs.values(), *newcomers):
        region = track.pose.region
        if all_stirred and not track.held:
            track.place = region
        elif (track in newcomers or overlap(track.place, region) < IN_PLACE) and share(changed, region) > ARRIVED:
            track.place, track.moved_s = region, look.time_s
    return [*(heir for track, heir in heirs.items() if heir is not track), *newcomers]


def has_gone(track: Track, time_s: float) -> bool:
    """A thing that was last seen at the picture's edge has left at once, so the next to come in is another."""
    patience_s = FORGOTTEN_S if track.hidden else 0 if track.pose.figure.touches_edge else BLINK_S
    return track.over or time_s - track.last_seen_s > patience_s


def _not_lying(tracks: Sequence[Track], look: Look, poses: Sequence[Pose], changed: Region) -> list[Pose]:
    """Note the things that lie as they did, however they are covered. It gives the figures that are not those."""
    intact: dict[Track, Region] = {}
    covered = widened(look.person | look.found, 1)
    for track in tracks:
        unchanged = track.pose.region & ~differs(look.small, track.pose.small, track.pose.small)
        let_go = track.pose.held and not look.is_held(track.pose.region)  # so more of it may show than was known
        if not let_go and share(~(unchanged | covered), track.pose.region) < BARED:
            intact[track] = unchanged
    lying = union(changed.shape, intact.values())
    fresh = [it for it in poses if share(lying, it.region) < INTACT or share(changed & ~lying, it.region) > NOVEL]
    showing = look.found & ~union(changed.shape, (pose.region for pose in fresh))
    for track in tracks:
        seen = track in intact and share(intact[track] & showing, track.pose.region) >= INTACT
        if seen:
            track.last_seen_s, track.held = look.time_s, look.is_held(track.pose.region)
        track.hidden = not seen and track in intact and track.last_seen_s > track.still_since_s
    return fresh


def _is_scrap_of(pose: Pose, other: Pose) -> bool:
    """A toy's foot or handle that shows on the far side of the fingers."""
    near = math.dist(pose.figure.centre, other.figure.centre) < max(other.figure.box[2:])
    return pose.held and other.held and near and pose.figure.area_share < SCRAP * other.figure.area_share


def _end_fragments(missing: Sequence[Track], wholes: Sequence[Track]) -> None:
    """The parts of a toy that showed between fingers were each followed as a thing, until the hand left."""
    for track in missing:
        for whole in (each.pose for each in wholes):
            track.over |= share(whole.region, track.pose.region) > IN_PLACE and whole.unlikeness(track.pose) < 1


def _cost(track: Track, pose: Pose, time_s: float) -> float:
    gap = math.dist(track.pose.figure.centre, pose.figure.centre) / max(pose.figure.picture_size) / STEP
    if time_s - track.last_seen_s > BLINK_S:  # it can only have stayed where it was
        gap = 1 - overlap(track.pose.region, pose.region)
    unlikeness = track.pose.unlikeness(pose)
    return gap + unlikeness if max(gap, unlikeness) < 1 else math.inf


def _continued(track: Track, pose: Pose, time_s: float, vision: Vision) -> Track:
    """A thing that was at rest or out of sight, and now has another shape, may have been picked up or swapped.

    So a new track takes over its past, but none of its views.
    """
    shot, doubtful = Shot(pose, time_s, vision.describe), track.is_at_rest or time_s - track.last_seen_s > BLINK_S
    if doubtful and vision.distances("shape", shot.view_set, [track.shot.view_set])[0] > 1:
        heir, track.over = Track(pose, shot), True
        heir.place, heir.moved_s, heir.attention = track.place, track.moved_s, track.attention
        return heir
    track.take(pose, shot)
    return track
