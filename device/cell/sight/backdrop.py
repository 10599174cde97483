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

DARK_LEVEL = 24  # added before the logarithm, so that noise in black is no colour
STEPS = 100  # 8-bit steps to one unit of logarithm
LOGARITHM = np.round(STEPS * np.log1p(np.arange(256) / DARK_LEVEL)).astype(np.uint8)
OPPONENTS = np.array([[1 / 3, 1 / 3, 1 / 3], [0.707, -0.707, 0], [-0.408, -0.408, 0.816]])  # lightness, then chroma

SAMPLES_A_SIDE = 32
MIN_TONE_SHARE = 0.17  # of the border; an arm that reaches in over a corner covers less
TONE_LIGHTNESS = 0.45  # uneven light leaves one surface within this of its corner
TONE_CHROMA = 0.12
CHROMA_MARGIN = 0.08  # beyond the border's own spread: JPEG's colour noise
LIGHTNESS_MARGIN = 0.1
SPREADS = 2.5  # standard deviations of the border's chroma that are still backdrop
FADING = 0.3  # share of its saturation that a backdrop may lose or gain in glare and shade
MAX_FADING = 0.4
HUE_DRIFT = 0.08  # radians
VIVID = 0.33  # chroma from which a stretch of border with the same hue is the same cloth, however it is lit
SAME_HUE = 0.3  # radians
DEEPEST_SHADOW, BRIGHTEST_GLARE = 1.1, 0.5
DEEPEST_HARD_SHADOW = 0.6
SHARP_STEP = 0.11  # across three pixels; a penumbra is gentler, an object's edge is steeper
MIN_SHADE_PX = 30
MIN_OPEN_RIM = 0.3  # share of a patch's rim that must fade into the backdrop for it to be shade

_WHITENED_BOUNDS = np.array([0.0, 96, 96]), np.array([255.0, 160, 160])
_NEAR, _WIDE, _FAR = (np.ones((size, size), np.uint8) for size in (3, 5, 9))


@dataclass(frozen=True, eq=False)
class Tone:
    """One plain surface, such as the wall or the table."""

    whitening: NDArray[np.float64]  # from log colour to lightness and two chromas that lie in 96..160 on the surface
    darkest: float  # in 8-bit steps
    lightest: float
    vivid: bool


@lru_cache(maxsize=8)
def _border(height: int, width: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Rows and columns of points just inside the border, clockwise from the top left corner."""
    rising = np.arange(SAMPLES_A_SIDE) / SAMPLES_A_SIDE
    across = np.concatenate([rising, np.ones_like(rising), 1 - rising, np.zeros_like(rising)])
    down = np.roll(across, SAMPLES_A_SIDE)
    return (2 + down * (height - 5)).astype(np.intp), (2 + across * (width - 5)).astype(np.intp)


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
    whitening[1:, :3] = 32 / reach[:, None] * (axes @ OPPONENTS[1:]) / STEPS
    whitening[1:, 3] = 128 - 32 / reach * (saturation, 0)
    lightness = np.sort(samples[:, 0])
    darkest, lightest = (
        STEPS * (lightness[len(samples) // 32] - LIGHTNESS_MARGIN),
        STEPS * (lightness[-1 - len(samples) // 64] + LIGHTNESS_MARGIN),
    )
    return Tone(whitening, darkest, lightest, saturation > VIVID)


def find_tones(picture: Picture) -> list[Tone]:
    """The surfaces that fill a corner and a good share of the border. An object may cover the rest of it."""
    samples = LOGARITHM[cv2.blur(picture, (3, 3))[_border(*picture.shape[:2])]] @ OPPONENTS.T / STEPS
    corners = samples[::SAMPLES_A_SIDE, None]
    gap = samples - corners
    reach = TONE_CHROMA + FADING * np.hypot(corners[..., 1], corners[..., 2])
    alike = (np.abs(gap[..., 0]) < TONE_LIGHTNESS) & (np.hypot(gap[..., 1], gap[..., 2]) < reach)
    support = alike.mean(axis=1)
    tones = []
    explained = np.zeros(len(samples), bool)
    for corner in np.argsort(-support, kind="stable"):
        if support[corner] >= MIN_TONE_SHARE and not explained[corner * SAMPLES_A_SIDE]:
            tones.append(_fit_tone(samples[alike[corner]]))
            explained |= alike[corner]
    # A table top seen from the side fills no corner, and glares.
    chroma = samples[:, 1] + 1j * samples[:, 2]
    main = chroma[support.argmax() * SAMPLES_A_SIDE]
    if tones and abs(main) > VIVID:
        relative = chroma / main
        same_hue = (np.abs(np.angle(relative)) < SAME_HUE) & (np.abs(relative) > FADING)
        lighter = STEPS * (samples[:, 0] + 2 * LIGHTNESS_MARGIN) > max(tone.lightest for tone in tones)
        glaring = same_hue & lighter & (~explained | (np.abs(chroma) < (1 - FADING) * np.abs(chroma[explained]).mean()))
        if glaring.sum() >= 2:
            tones.append(replace(_fit_tone(samples[glaring]), vivid=True))
    return tones


def _between(plane: MatLike, low: float, high: float) -> MatLike:
    return cv2.inRange(plane, np.array([low], float), np.array([high], float))


def _shade(lightness: MatLike, ground: MatLike, possible: MatLike, pale: MatLike) -> MatLike:
    """Which of the possible pixels, that have the backdrop's chroma, are its shadows or glare and no grey object."""
    steps = cv2.morphologyEx(cv2.blur(lightness, (3, 3)), cv2.MORPH_GRADIENT, _NEAR)
    smooth = cv2.threshold(steps, STEPS * SHARP_STEP, 255, cv2.THRESH_BINARY_INV)[1]
    patches = possible & smooth & ~ground
    shade = np.zeros_like(ground)
    if cv2.countNonZero(patches) < MIN_SHADE_PX:
        return shade
    count, labels = cv2.connectedComponents(patches, connectivity=8)
    inside = np.flatnonzero(patches > 0)
    label = labels.ravel()[inside]

    def tally(region: MatLike) -> NDArray[np.intp]:
        return np.bincount(label[region.ravel()[inside] > 0], minlength=count)

    rim = ~cv2.erode(patches, _NEAR)
    area, enough = tally(patches), MIN_OPEN_RIM * tally(rim)
    soft = tally(rim & cv2.dilate(ground & smooth, _NEAR)) > enough
    # A lamp casts sharp shadows too: pale ones, beside something that is larger and certainly an object.
    hard = (tally(rim & cv2.dilate(ground, _FAR)) > enough) & (2 * tally(pale) > area)
    hard &= area < cv2.countNonZero(~possible)
    shade.ravel()[inside[(soft | hard)[label]]] = 255
    return cv2.dilate(shade, _WIDE) & possible


def foreground(picture: Picture, tones: list[Tone]) -> MatLike:
    """255 where the picture is neither one of the tones nor a shadow on one."""
    logarithm = cv2.LUT(picture, LOGARITHM)
    ground, possible, pale = np.zeros((3, *picture.shape[:2]), np.uint8)
    for tone in tones:
        whitened = cv2.transform(logarithm, tone.whitening)
        lightness = cv2.extractChannel(whitened, 0)
        same_chroma = cv2.inRange(whitened, *_WHITENED_BOUNDS)
        surface = cv2.medianBlur(same_chroma & _between(lightness, tone.darkest, tone.lightest), 3)
        if tone is not tones[0]:  # where two surfaces meet, pixels are a blend of both
            ground |= cv2.dilate(ground & ~surface, _WIDE) & cv2.dilate(surface & ~ground, _WIDE)
        ground |= surface
        possible |= same_chroma & _between(
            lightness, tone.darkest - STEPS * DEEPEST_SHADOW, tone.lightest + STEPS * BRIGHTEST_GLARE
        )
        palest = np.array([[tone.darkest - STEPS * DEEPEST_HARD_SHADOW, 112, 112], [tone.darkest, 144, 144]])
        pale |= cv2.inRange(whitened, *palest)
    solid = ~ground
    if cv2.countNonZero(possible & solid) >= MIN_SHADE_PX:
        solid &= ~_shade(lightness, ground, possible, pale)
    return cv2.medianBlur(solid, 3)
