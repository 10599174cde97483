"""A small recurrent network that tells speech from other sound, as the sound arrives."""

from collections.abc import Mapping
from functools import cache
from zipfile import BadZipFile

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cell.arrays import SAMPLE_RATE, Floats
from cell.errors import CellError
from cell.hearing.model import shipped_folder

WEIGHTS_FILE = "detector.npz"
STEP = SAMPLE_RATE // 50
WINDOW = 512  # long enough to show a voice's harmonics; it ends where its step ends
BANDS = 40
BAND_RANGE_HZ = (100, 7000)
QUIETEST = 1e-10  # a band's power, a little under the rounding noise of 16-bit sound, so that silence has a level
USUAL_STEPS = 100  # each band is compared with its mean over about 2 s, so the microphone's gain does not matter

# The network's outputs at each step. They look back, since what follows a sound tells much about it.
WAS_SPEECH = 0  # the step `LAG_STEPS` ago was the nearest talker's speech
IS_SPEECH = 1  # one of the steps since then was
HELD_SPEECH = 2  # one of the steps `HINDSIGHT_STEPS` ago was: the surest, for telling a word from a bark
LAG_STEPS = 5
HINDSIGHT_STEPS = range(12, 30)

_TAPER = np.hanning(WINDOW).astype(np.float32)


@cache
def _filters() -> Floats:
    """Triangles on the mel scale, scaled so that the bands add up to the sound's mean square."""
    mel = np.log1p(np.fft.rfftfreq(WINDOW, 1 / SAMPLE_RATE) / 700)
    low, high = np.log1p(np.array(BAND_RANGE_HZ) / 700)
    centres, width = np.linspace(low, high, BANDS, retstep=True)
    triangles = np.maximum(0, 1 - np.abs(mel[:, None] - centres) / width)
    return np.asarray(triangles * 2 / WINDOW / np.square(_TAPER).sum(), np.float32)


def band_powers(samples: Floats) -> Floats:
    """Steps x bands. The first `WINDOW - STEP` samples come before the first step."""
    windows = sliding_window_view(samples, WINDOW)[::STEP]
    spectra = np.fft.rfft((windows - windows.mean(axis=1, keepdims=True)) * _TAPER)
    return np.asarray((spectra.real**2 + spectra.imag**2).astype(np.float32) @ _filters())


class Features:
    """Each step's spectral shape, and each band's rise over its usual level and over the step before.

    Training runs many streams at once, on a middle axis.
    """

    def __init__(self) -> None:
        self._usual: Floats = np.zeros(BANDS, np.float32)
        self._last: Floats | None = None
        self._count = 0

    def __call__(self, powers: Floats) -> Floats:
        levels = np.log(powers + np.float32(QUIETEST)) / 4
        if self._last is None:
            self._usual, self._last = levels[0], levels[:1]
        changes, self._last = np.diff(levels, axis=0, prepend=self._last), levels[-1:]
        rises = np.empty_like(levels)
        for at, level in enumerate(levels):
            self._count = min(self._count + 1, USUAL_STEPS)
            rises[at] = level - self._usual
            self._usual = self._usual + rises[at] / self._count
        total = np.log(powers.sum(axis=-1, keepdims=True) / BANDS + np.float32(QUIETEST)) / 4
        return np.concatenate([levels - total + np.float32(0.5), rises, 2 * changes], axis=-1)


@cache
def shipped_weights() -> Mapping[str, Floats]:
    path = shipped_folder() / WEIGHTS_FILE
    try:
        with np.load(path) as stored:
            return {name: np.ascontiguousarray(values.T, np.float32) for name, values in stored.items()}
    except (OSError, ValueError, EOFError, BadZipFile) as error:
        raise CellError(f"{path}: the speech detector is missing or damaged") from error


class SpeechNetwork:
    """One stream's network: a dense layer, a gated recurrent layer (GRU), and two more dense ones."""

    def __init__(self) -> None:
        self._weights, self._features = shipped_weights(), Features()
        self._state = np.zeros(len(self._weights["memory.weight_hh_l0"]), np.float32)

    def __call__(self, powers: Floats) -> Floats:
        """The probabilities, as steps x outputs."""
        inward = np.maximum(self._layer("inward.{}", self._features(powers)), 0)
        size, drives = len(self._state), self._layer("memory.{}_ih_l0", inward)
        states = np.empty((len(drives), size), np.float32)
        for at, drive in enumerate(drives):
            recalled = self._layer("memory.{}_hh_l0", self._state)
            gates = _sigmoid(drive[: 2 * size] + recalled[: 2 * size])
            fresh = np.tanh(drive[2 * size :] + gates[:size] * recalled[2 * size :])
            self._state = states[at] = fresh + gates[size:] * (self._state - fresh)
        return _sigmoid(self._layer("outward.{}", np.maximum(self._layer("hidden.{}", states), 0)))

    def _layer(self, name: str, inputs: Floats) -> Floats:
        return np.asarray(inputs @ self._weights[name.format("weight")] + self._weights[name.format("bias")])


def _sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * logits), np.float32)
