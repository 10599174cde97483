"""A picture and its labels, onto which cut-outs are pasted, and the camera that then photographs it."""

import cv2
import numpy as np

from cell.body.sim.canvas import PERSON
from cell_host.things.materials import Array, Dice, lit, mixed
from cell_host.things.sprites import corners

HELD = 1  # the label of the thing in the hand


class Stage:
    """Labels are 0 for the ground, a number for each thing, and PERSON."""

    def __init__(self, dice: Dice, colours: Array, labels: Array | None = None) -> None:
        self.dice = dice
        self.colours: Array = colours.astype(np.float32)
        self.labels = np.zeros(colours.shape[:2], np.uint8) if labels is None else labels
        self.height, self.width = self.labels.shape
        self.size = (self.width, self.height)
        self._things = HELD if labels is None else PERSON // 2
        self._shadow_fall = dice.turn() * dice.between(0, 0.2) + 0.05j
        self._shadow_depth, self._shadow_blur = dice.pick([0, 0.2, 0.35, 0.5, 0.65]), dice.scale(0.01, 0.12)

    def new_thing(self) -> int:
        self._things += 1
        return self._things

    def somewhere(self, margin: float = 0.0) -> complex:
        return complex(*(side * self.dice.between(margin, 1 - margin) for side in self.size))

    def cover(self, outline: Array, colours: Array) -> Array:
        """Lay more ground over the ground, and give its mask."""
        mask = np.zeros_like(self.labels)
        cv2.fillPoly(mask, [np.rint(corners(outline) * 16).astype(np.int32)], (255,), cv2.LINE_AA, shift=4)
        self.colours = mixed(self.colours, colours, mask / np.float32(255))
        return mask

    def shade(self, cutout: Array) -> None:
        """The hard shadow of something out of sight, reaching in from an edge."""
        dice, turn = self.dice, self.dice.turn()
        zoom = self.height * dice.between(0.7, 1.6) / max(cutout.shape[:2]) * dice.turn()
        at = complex(self.width * (0.5 + 0.5 * turn.real), self.height * (0.5 + 0.5 * turn.imag))
        placing = corners([zoom, zoom * 1j, at - zoom * complex(*cutout.shape[1::-1]) / 2]).T
        shadow = cv2.warpAffine((cutout[..., 3] > 127).astype(np.float32), placing, self.size)
        self.colours = lit(self.colours, 1 - dice.between(0.2, 0.55) * cv2.blur(shadow, (dice.pick([1, 3, 7]),) * 2))

    def paste(self, cutout: Array, label: int, anchor: complex, at: complex, zoom: complex, stretch: float = 1) -> None:
        """Put the cut-out's `anchor` at `at`, scaled and turned by `zoom`. A negative `stretch` mirrors its x."""
        while abs(zoom) < 0.55 and min(cutout.shape[:2]) > 3:
            cutout, anchor, zoom = cv2.resize(cutout, None, fx=0.5, fy=0.5), anchor / 2, zoom * 2
        origin = at - zoom * complex(stretch * anchor.real, anchor.imag)
        placed = cv2.warpAffine(cutout, corners([zoom * stretch, zoom * 1j, origin]).T, self.size)
        opacity = cv2.extractChannel(placed, 3)
        _, _, width, height = cv2.boundingRect(opacity)
        if not width:
            return
        cover, reach = opacity * np.float32(1 / 255), min(width, height, self.height / 2)
        light = 1 - cover
        if self._shadow_depth:
            fall, blur = self._shadow_fall * reach, 1 + 2 * round(self._shadow_blur * reach + 0.3)
            shadow = cv2.blur(cv2.warpAffine(cover, corners([1, 1j, fall]).T, self.size), (blur, blur))
            light *= 1 - self._shadow_depth * cv2.blur(shadow, (blur, blur))
        self.colours = cv2.add(lit(self.colours, light), cv2.cvtColor(placed, cv2.COLOR_RGBA2RGB), dtype=cv2.CV_32F)
        self.labels[opacity > 115] = label

    def photographed(self) -> tuple[Array, Array]:
        """Uneven and tinted light, glare, blur, noise, JPEG's losses and sometimes black bars."""
        dice, colours = self.dice, self.colours
        if dice.chance(0.85):
            light = np.exp(dice.scale(0.03, 0.25) * dice.clouds((16, 16), dice.count(2, 5)))
            light *= 1 - dice.between(0, 0.3) * np.add.outer(*[np.linspace(-1, 1, 16) ** 2] * 2)
            warmth = dice.about(0.3) * dice.between(0, 1)
            cast = np.exp(np.array([warmth, dice.about(0.05), -1.3 * warmth])) * dice.pick([0.5, 0.75, 1, 1, 1, 1.2])
            colours = cv2.transform(
                lit(colours, cv2.resize(light, self.size)), np.c_[np.diag(cast), [dice.about(14)] * 3]
            )
        if dice.chance(0.15):
            colours = colours + (dice.between(20, 70) * np.maximum(dice.clouds(self.size, 4), 0))[..., None]
        if dice.chance(0.1):  # a washed-out or monochrome camera
            colours = cv2.transform(colours, (saturation := dice.pick([0, 0.4])) * np.eye(3) + (1 - saturation) / 3)
        if dice.chance(0.7):
            colours = cv2.GaussianBlur(colours, (5, 5), dice.scale(0.35, 1), sigmaY=dice.scale(0.35, 1))
        if dice.chance(0.5):
            colours = colours + dice.scale(1, 6) * dice.rng.standard_normal((self.height, self.width, 1), np.float32)
        picture = np.clip(colours, 0, 255).astype(np.uint8)
        if dice.chance(0.06):
            axis, bar = dice.count(0, 1), dice.count(6, min(self.size) // 5)
            for plane in (picture, self.labels):
                plane.swapaxes(0, axis)[:bar] = plane.swapaxes(0, axis)[-bar:] = 0
        if dice.chance(0.4):
            encoded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, dice.count(55, 95)])[1]
            picture = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))
        return picture, self.labels
