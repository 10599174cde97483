"""Model a plain backdrop from a picture's border.

Colours are compared as logarithms, in which more or less light moves a colour along one axis, lightness,
and leaves the other two, chroma, alone. A difference of 0.1 is then about 10%.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cell.arrays import Picture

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

MIDDLE, REACH = 128, 32  # whitened chroma, in a byte: a tone's own, and how far its pixels stray

Lightness = NDArray[np.float64]  # pictures x border points, as are the next two
Chroma = NDArray[np.complex128]
Chosen = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Tone:
    """One plain surface, such as the wall or the table."""

    whitening: NDArray[np.float64]  # from log colour to lightness and two chromas that are within REACH on the surface
    darkest: float  # in 8-bit steps
    lightest: float
    vivid: bool


@lru_cache(maxsize=8)
def _border(height: int, width: int) -> NDArray[np.intp]:
    """Flat indices of the 3 x 3 pixels round points just inside the border, clockwise from the top left corner."""
    rising = np.arange(SAMPLES_A_SIDE) / SAMPLES_A_SIDE
    across = np.concatenate([rising, np.ones_like(rising), 1 - rising, np.zeros_like(rising)])
    rows, columns = (np.roll(across, SAMPLES_A_SIDE) * (height - 3)).astype(int), (across * (width - 3)).astype(int)
    down, right = np.indices((3, 3)).reshape(2, -1, 1)
    return np.asarray(3 * ((rows + down) * width + columns + right)[..., None] + np.arange(3))


def _fitted(lightness: Lightness, chroma: Chroma, members: Chosen) -> list[Tone]:
    """A tone for each row's members."""
    counts = members.sum(axis=1)
    mean = (chroma * members).sum(axis=1) / counts
    saturation, unturn = np.abs(mean), np.exp(-1j * np.angle(mean))
    gaps = (chroma - mean[:, None]) * unturn[:, None] * members  # in saturation, and in hue
    along, across = (
        CHROMA_MARGIN + np.maximum(SPREADS * np.sqrt((gap * gap).sum(axis=1) / counts), drift * saturation)
        for gap, drift in ((gaps.real, FADING), (gaps.imag, HUE_DRIFT))
    )
    along = np.minimum(along, across.clip(MAX_FADING * saturation))
    axes = unturn[:, None] * (OPPONENTS[1] + 1j * OPPONENTS[2]) * (REACH / STEPS)
    whitening = np.zeros((len(members), 3, 4))
    whitening[:, 0, :3] = OPPONENTS[0]
    whitening[:, 1, :3], whitening[:, 1, 3] = axes.real / along[:, None], MIDDLE - REACH * saturation / along
    whitening[:, 2, :3], whitening[:, 2, 3] = axes.imag / across[:, None], MIDDLE
    rising, rows, strays = np.sort(np.where(members, lightness, np.inf)), np.arange(len(members)), counts // 32
    darkest = STEPS * (rising[rows, strays] - LIGHTNESS_MARGIN)
    lightest = STEPS * (rising[rows, counts - 1 - strays] + LIGHTNESS_MARGIN)
    return list(map(Tone, whitening, darkest.tolist(), lightest.tolist(), (saturation > VIVID).tolist()))


def _glaring(lightness: Lightness, chroma: Chroma, explained: Chosen, lightest: Sequence[float]) -> Chosen:
    """Border points on the same cloth, but washed out: a table top seen from the side, which fills no corner."""
    relative = chroma / chroma.mean(axis=1, where=explained, keepdims=True)
    saturation = np.abs(relative)
    same_hue = (relative.real > np.cos(SAME_HUE) * saturation) & (saturation > FADING)
    light = lightness > np.array(lightest)[:, None] / STEPS - 2 * LIGHTNESS_MARGIN
    return np.asarray(same_hue & light & (~explained | (saturation < 1 - FADING)))


def _surfaces(lightness: Lightness, chroma: Chroma) -> tuple[list[int], Chosen]:
    """For each surface, which picture it is in, and which points are on it. Each picture's largest comes first."""
    corner_lightness, corner_chroma = lightness[:, ::SAMPLES_A_SIDE, None], chroma[:, ::SAMPLES_A_SIDE, None]
    alike = np.abs(lightness[:, None] - corner_lightness) < TONE_LIGHTNESS
    alike &= np.abs(chroma[:, None] - corner_chroma) < TONE_CHROMA + FADING * np.abs(corner_chroma)
    owners, seeds = [], []
    shares, corners = alike.mean(axis=2).tolist(), alike[..., ::SAMPLES_A_SIDE].tolist()
    for owner, (share, fills) in enumerate(zip(shares, corners, strict=True)):
        taken: list[int] = []
        for corner in sorted(range(4), key=share.__getitem__, reverse=True):
            plain = share[corner] >= MIN_TONE_SHARE or sum(fills[corner]) >= 3
            if plain and not any(fills[other][corner] for other in taken):
                taken.append(corner)
        owners += [owner] * len(taken)
        seeds += taken
    return owners, alike[owners, seeds]


def find_tones(pictures: Sequence[Picture]) -> list[list[Tone]]:
    """In each, the surfaces that fill three corners, or one and a good share of the border.

    An object may cover the rest. The arrays are so small that many pictures cost little more than one.
    """
    border = np.array([picture.take(_border(*picture.shape[:2])) for picture in pictures])
    samples = LOGARITHM[(border.sum(axis=1, dtype=np.uint16) + 4) // 9] @ (OPPONENTS.T / STEPS)
    lightness, chroma = samples[..., 0], samples[..., 1] + 1j * samples[..., 2]
    owners, members = _surfaces(lightness, chroma)
    tones: list[list[Tone]] = [[] for _ in pictures]
    explained = np.zeros(lightness.shape, bool)
    for owner, points, tone in zip(owners, members, _fitted(lightness[owners], chroma[owners], members), strict=True):
        tones[owner].append(tone)
        explained[owner] |= points
    if vivid := [owner for owner, found in enumerate(tones) if found and found[0].vivid]:
        lightest = [max(tone.lightest for tone in tones[owner]) for owner in vivid]
        glaring = _glaring(lightness[vivid], chroma[vivid], explained[vivid], lightest)
        enough = glaring.sum(axis=1) >= 2
        washed = np.array(vivid)[enough]
        for owner, tone in zip(washed, _fitted(lightness[washed], chroma[washed], glaring[enough]), strict=True):
            tones[owner].append(replace(tone, vivid=True))
    return tones
