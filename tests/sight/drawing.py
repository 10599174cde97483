"""Small drawn scenes whose true masks are known."""

import cv2
import numpy as np

SIZE = (320, 240)
RED, BLUE, MAT = (200, 40, 40), (40, 70, 200), (170, 170, 168)
_TURN = np.exp(2j * np.pi * np.arange(60) / 60)
OUTLINES = {
    "disc": _TURN,
    "star": _TURN[::6] * np.tile([1, 0.45], 5),
    "bar": np.array([-1 - 0.3j, 1 - 0.3j, 1 + 0.3j, -1 + 0.3j]),
    "boot": np.array([-0.7 - 0.9j, -0.1 - 0.9j, -0.1 + 0.3j, 0.8 + 0.4j, 0.8 + 0.8j, -0.7 + 0.8j]),
}


def silhouette(shape, centre=(160, 120), radius=70, turn_deg=0, size=SIZE):
    points = OUTLINES[shape] * radius * np.exp(1j * np.radians(turn_deg)) + complex(*centre)
    corners = np.rint(np.column_stack([points.real, points.imag]) * 16).astype(np.int32)
    return cv2.fillPoly(np.zeros(size[::-1], np.uint8), [corners], 1, shift=4).astype(bool)


def scene(mask, paint=RED, backdrop=MAT, shadow=0.0, penumbra_px=9.0, vignette=0.0, noise=2.0, seed=0):
    """`paint` and `backdrop` are colours or whole pictures."""
    y, x = np.indices(mask.shape) / np.array(mask.shape)[:, None, None] - 0.5
    light = 1 - vignette * (x * x + y * y)
    if shadow:
        light *= 1 - shadow * cv2.GaussianBlur(np.roll(mask, (12, 16), (0, 1)).astype(np.float32), (0, 0), penumbra_px)
    picture = cv2.GaussianBlur(np.where(mask[..., None], paint, light[..., None] * backdrop), (3, 3), 0.6)
    picture += noise * np.random.default_rng(seed).standard_normal(picture.shape, np.float32)
    return np.clip(picture, 0, 255).astype(np.uint8)


def overlap(one, other):
    return (one & other).sum() / (one | other).sum()
