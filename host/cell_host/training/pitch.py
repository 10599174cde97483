"""Speech with a new melody, as high and as wide as people use to a child. The formants stay where they are."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from cell.arrays import SAMPLE_RATE, Floats
from cell.hearing.features import FFT_SIZE

BINS = np.arange(FFT_SIZE // 2 + 1)
HZ = (BINS * SAMPLE_RATE / FFT_SIZE).astype(np.float32)
USUAL_HZ, HIGHEST_HZ = (170, 340), 600
SWING = (0.1, 0.45)  # of the pitch's log
TURN_FRAMES = 18  # it takes a new course about once a syllable
ENVELOPE_TERMS = 36  # of the cepstrum; harmonics up to 440 Hz apart lie beyond them
HARMONIC_HZ, BLUR = 25, (0.003, 0.012)  # a harmonic's width in the window, and its growth with frequency
BREATH_DB = (22, 42)  # below the harmonics
VOICE_HZ = (80, 1200)
VOICED_DB, VOICED_SHARE = (-36, -24), (0.1, 0.4)  # of that band: beside the loudest frame, and of the frame's power
TOP_HZ = (3000, 6000)  # above this, a voice is mostly breath


@cache
def _envelope_basis() -> Floats:
    cosines = np.cos(np.pi * (BINS[:, None] + 0.5) * np.arange(ENVELOPE_TERMS) / len(BINS))
    return np.asarray(cosines / np.linalg.norm(cosines, axis=0), np.float32)


def sing(rng: np.random.Generator, power: Floats) -> Floats:
    turns = np.arange(0, len(power) + TURN_FRAMES, TURN_FRAMES)
    melody = np.interp(np.arange(len(power)), turns, rng.normal(0, rng.uniform(*SWING), len(turns)))
    return at_pitch(rng, power, np.clip(rng.uniform(*USUAL_HZ) * np.exp(melody), USUAL_HZ[0] * 0.8, HIGHEST_HZ))


def at_pitch(rng: np.random.Generator, power: Floats, pitch_hz: NDArray[np.float64]) -> Floats:
    """Give each voiced frame new harmonics under its own envelope. Stretching the old ones would also widen them."""
    floor, pitch = np.float32(power.max() * 1e-12 + 1e-30), pitch_hz[:, None].astype(np.float32)
    envelope = np.exp(np.log(power + floor) @ _envelope_basis() @ _envelope_basis().T)
    off_hz = HZ - np.maximum(1, np.rint(HZ / pitch)) * pitch
    widths = HARMONIC_HZ + np.float32(rng.uniform(*BLUR)) * HZ
    comb = np.exp(-np.minimum(20, (off_hz / widths) ** 2 / 2)) * (HARMONIC_HZ / widths)
    sung = envelope * (comb + np.float32(10 ** (-rng.uniform(*BREATH_DB) / 10)))
    total = power.sum(axis=1) + floor
    sung *= (total / sung.sum(axis=1))[:, None]
    voice = power[:, slice(*np.searchsorted(HZ, VOICE_HZ))].sum(axis=1) + floor
    voiced = np.interp(10 * np.log10(voice / total.max()), VOICED_DB, (0, 1))
    voiced *= np.interp(voice / total, VOICED_SHARE, (0, 1))
    share = np.outer(voiced, np.clip((rng.uniform(*TOP_HZ) - HZ) / 1000, 0, 1)).astype(np.float32)
    return np.asarray(power * (sung / (power + floor)) ** share, np.float32)
