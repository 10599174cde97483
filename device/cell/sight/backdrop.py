"""Model a plain backdrop from a picture's border, and tell what differs from it.

Colours are compared as logarithms, in which more or less light moves a colour along one axis, lightness,
and leaves the other two, chroma, alone. A difference of 0.1 is then about 10%.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from cell.sight.figure import Picture
from cell.sight.morphology import Mask, between, despeckled, grown, shrunk

DARK_LEVEL = 24  # added before the logarithm, so that noise in black is no colour
STEPS = 100  # 8-bit steps to one unit of logarithm
LOGARITHM = np.round(STEPS * np.log1p(np.arange(256) / DARK_LEVEL)).astype(np.uint8)
OPPONENTS = np.array([[1 / 3, 1 / 3, 1 / 3], [0.707, -0.707, 0], [-0.408, -0.408, 0.816]])  # lightness, then chroma

SAMPLES_A_SIDE = 32
MIN_TONE_SHARE = 0.17  # of the border; an arm that reaches in over a corner covers less
TONE_LIGHTNESS = 0.45  # uneven light leaves one surface within this of its corner
TONE_CHROMA = 0.12  # the same, for lamps of mixed colour
CHROMA_MARGIN = 0.08  # beyond the border's own spread: JPEG's colour noise
LIGHTNESS_MARGIN = 0.1  # beyond the border's own range: the middle of a picture is often brighter
SPREADS = 2.5  # standard deviations of the border's chroma that are still backdrop
FADING = 0.3  # share of its saturation that a backdrop may lose or gain in glare and shade
MAX_FADING = 0.4  # however much the border varies; past it lie grey objects that reflect the backdrop
HUE_DRIFT = 0.08  # radians
VIVID = 0.33  # chroma of a blue or green cloth; bare wood has less
SAME_HUE = 0.3  # radians
DEEPEST_SHADOW, BRIGHTEST_GLARE = 1.1, 0.5  # a third of the light, and two thirds more
DEEPEST_HARD_SHADOW = 0.6  # a deeper patch with sharp edges is more likely a dark part of the object
SHARP_STEP = 0.11  # across three pixels; a penumbra is gentler, an object's edge is steeper
MIN_SHADE_PX = 30  # less is not worth sorting out
MIN_OPEN_RIM = 0.3  # share of a patch's rim that must fade into the backdrop for it to be shade

_MIDDLE, _REACH = 128, 32  # whitened chroma, in a byte: a tone's own, and how far its pixels stray


@dataclass(frozen=True, eq=False)
class Tone:
    """One plain surface, such as the wall or the table."""

    whitening: NDArray[np.float64]  # from log colour to lightness and two chromas that are within _REACH on the surface
    darkest: float  # in 8-bit steps
    lightest: float
    vivid: bool


@lru_cache(maxsize=8)
def _border(height: int, width: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Rows and columns of points just inside the border, clockwise from the top left corner."""
    rising = np.arange(SAMPLES_A_SIDE) / SAMPLES_A_SIDE
    across = np.concatenate([rising, np.ones_like(rising), 1 - rising, np.zeros_like(rising)])
    down = np.roll(across, SAMPLES_A_SIDE)
    return (1 + down * (height - 3)).astype(np.intp), (1 + across * (width - 3)).astype(np.intp)


def _fit_tone(samples: NDArray[np.float64]) -> Tone:
    chroma = samples[:, 1:].mean(axis=0)
    saturation = float(np.hypot(*chroma))
    cos, sin = chroma / saturation if saturation else (1.0, 0.0)
    axes = np.array([[cos, sin], [-sin, cos]])
    spread = np.sqrt((((samples[:, 1:] - chroma) @ axes.T) ** 2).mean(axis=0))
    reach = CHROMA_MARGIN + np.maximum(SPREADS * spread, (FADING * saturation, HUE_DRIFT * saturation))
    reach[0] = min(reach[0], max(MAX_FADING * saturation, reach[1]))
    whitening = np.zeros((3, 4))
    whitening[0, :3] = OPPONENTS[0]
    whitening[1:, :3] = _REACH / reach[:, None] * (axes @ OPPONENTS[1:]) / STEPS
    whitening[1:, 3] = _MIDDLE - _REACH / reach * (saturation, 0)
    lightness = np.sort(samples[:, 0])
    strays = len(samples) // 32
    darkest, lightest = lightness[strays] - LIGHTNESS_MARGIN, lightness[-1 - strays] + LIGHTNESS_MARGIN
    return Tone(whitening, STEPS * darkest, STEPS * lightest, saturation > VIVID)


def _glaring(samples: NDArray[np.float64], explained: NDArray[np.bool_], lightest: float) -> NDArray[np.bool_]:
    """Border points on the same cloth, but washed out: a table top seen from the side, which fills no corner."""
    chroma = samples[:, 1] + 1j * samples[:, 2]
    relative = chroma / chroma[explained].mean()
    saturation = np.abs(relative)
    same_hue = (np.abs(np.angle(relative)) < SAME_HUE) & (saturation > FADING)
    light = samples[:, 0] > lightest - 2 * LIGHTNESS_MARGIN
    return np.asarray(same_hue & light & (~explained | (saturation < 1 - FADING)))


def find_tones(picture: Picture) -> list[Tone]:
    """The surfaces that fill three corners, or one and a good share of the border. An object may cover the rest."""
    border = np.asarray(cv2.blur(picture, (3, 3)), np.uint8)[_border(*picture.shape[:2])]
    samples = LOGARITHM[border] @ OPPONENTS.T / STEPS
    corners = samples[::SAMPLES_A_SIDE, None]
    gap = samples - corners
    reach = TONE_CHROMA + FADING * np.hypot(corners[..., 1], corners[..., 2])
    alike = (np.abs(gap[..., 0]) < TONE_LIGHTNESS) & (np.hypot(gap[..., 1], gap[..., 2]) < reach)
    support = alike.mean(axis=1)
    plain = (support >= MIN_TONE_SHARE) | (alike[:, ::SAMPLES_A_SIDE].sum(axis=1) >= 3)
    tones = []
    explained = np.zeros(len(samples), bool)
    for corner in np.argsort(-support, kind="stable"):
        if plain[corner] and not explained[corner * SAMPLES_A_SIDE]:
            tones.append(_fit_tone(samples[alike[corner]]))
            explained |= alike[corner]
    if tones and tones[0].vivid:
        glaring = _glaring(samples, explained, max(tone.lightest for tone in tones) / STEPS)
        if glaring.sum() >= 2:
            tones.append(replace(_fit_tone(samples[glaring]), vivid=True))
    return tones


def _within(whitened: MatLike, darkest: float, lightest: float, reach: float) -> Mask:
    return between(whitened, (darkest, _MIDDLE - reach, _MIDDLE - reach), (lightest, _MIDDLE + reach, _MIDDLE + reach))


def _shade(lightness: MatLike, ground: Mask, possible: Mask, pale: Mask) -> Mask:
    """Which of the possible pixels, that have the backdrop's chroma, are its shadows or glare and no grey object."""
    blurred = cv2.blur(lightness, (3, 3))
    steps = grown(blurred, 1) - shrunk(blurred, 1)
    smooth = between(steps, (0,), (STEPS * SHARP_STEP,))
    patches = possible & smooth & ~ground
    shade = np.zeros_like(ground)
    if cv2.countNonZero(patches) < MIN_SHADE_PX:
        return shade
    count, labels = cv2.connectedComponents(patches, connectivity=8)
    inside = np.flatnonzero(patches > 0)
    label = labels.ravel()[inside].astype(np.intp)

    def tally(region: Mask) -> NDArray[np.intp]:
        return np.bincount(label[region.ravel()[inside] > 0], minlength=count)

    rim = ~shrunk(patches, 1)
    area, enough = tally(patches), MIN_OPEN_RIM * tally(rim)
    soft = tally(rim & grown(ground & smooth, 1)) > enough
    # A lamp casts sharp shadows too: pale ones, beside something that is larger and certainly an object.
    hard = (tally(rim & grown(ground, 4)) > enough) & (2 * tally(pale) > area)
    hard &= area < cv2.countNonZero(~possible)
    shade.ravel()[inside[(soft | hard)[label]]] = 255
    return grown(shade, 2) & possible


def foreground(picture: Picture, tones: list[Tone]) -> Mask:
    """255 where the picture is neither one of the tones nor a shadow on one."""
    logarithm = cv2.LUT(picture, LOGARITHM)
    ground, possible, pale = np.zeros((3, *picture.shape[:2]), np.uint8)
    for tone in tones:
        whitened = cv2.transform(logarithm, tone.whitening)
        lightness = cv2.extractChannel(whitened, 0)
        same_chroma = _within(whitened, 0, 255, _REACH)
        surface = despeckled(same_chroma & between(lightness, (tone.darkest,), (tone.lightest,)))
        if tone is not tones[0]:  # where two surfaces meet, pixels are a blend of both
            ground |= grown(ground & ~surface, 2) & grown(surface & ~ground, 2)
        ground |= surface
        possible |= same_chroma & between(
            lightness, (tone.darkest - STEPS * DEEPEST_SHADOW,), (tone.lightest + STEPS * BRIGHTEST_GLARE,)
        )
        pale |= _within(whitened, tone.darkest - STEPS * DEEPEST_HARD_SHADOW, tone.darkest, _REACH / 2)
    solid = ~ground
    if cv2.countNonZero(possible & solid) >= MIN_SHADE_PX:
        solid &= ~_shade(lightness, ground, possible, pale)
    return despeckled(solid)
