"""RASTA-PLP (Hermansky & Morgan 1994), the published model's features: 12 coefficients from 20 ms windows.

The paper names the steps but not their constants, so these are those of Ellis's `rastamat`, the usual reference.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from cell.arrays import SAMPLE_RATE, Floats
from cell.hearing.features import FFT_SIZE, FrontEnd

Doubles = NDArray[np.float64]

COEFFICIENTS = 12  # the gain, and the cepstrum of an all-pole model of order 11
CRITICAL_BANDS = 21  # one to a Bark, up to 8 kHz
SLOPE_TAPS = (0.2, 0.1, 0.0, -0.1, -0.2)
POLE = 0.94  # a steady sound fades with a time constant of 160 ms
LOUDNESS_POWER = 0.33
FLOOR = 1e-6  # of the mean band's power: without one, the end of digital silence is an infinite step

_BARKS = np.linspace(0, 6 * np.arcsinh(SAMPLE_RATE / 2 / 600), CRITICAL_BANDS)


@cache
def _critical_bands() -> Doubles:
    """Spectrum bins x bands: flat for one Bark, with skirts of 10 and 25 dB a Bark."""
    offset = 6 * np.arcsinh(np.fft.rfftfreq(FFT_SIZE, 1 / SAMPLE_RATE) / 600)[:, None] - _BARKS
    return np.asarray(10 ** np.minimum(offset + 0.5, -2.5 * (offset - 0.5)).clip(max=0))


def rasta_filter(log_bands: Doubles) -> Doubles:
    """Band-pass each column in time. The filter starts as if the column's mean had always been heard."""
    from scipy.signal import lfilter  # 1 s to import, which only the paper's profile should pay

    return np.asarray(lfilter(SLOPE_TAPS, (1, -POLE), log_bands - log_bands.mean(axis=0), axis=0))


def _loudness(bands: Doubles) -> Doubles:
    """The ear's equal-loudness curve and its power law. The outer bands, cut short, copy their neighbours."""
    hz_squared = (600 * np.sinh(_BARKS / 6)) ** 2
    sensitivity = (hz_squared / (hz_squared + 1.6e5)) ** 2 * (hz_squared + 1.44e6) / (hz_squared + 9.61e6)
    return np.pad((bands * sensitivity)[:, 1:-1] ** LOUDNESS_POWER, ((0, 0), (1, 1)), mode="edge")


def _all_pole_cepstra(loudness: Doubles) -> Doubles:
    """Levinson-Durbin, then the recursion from predictor to cepstrum, on all frames at once."""
    correlation = np.fft.irfft(loudness).T
    predictor = np.zeros((COEFFICIENTS, len(loudness)))
    predictor[0], error = 1, correlation[0]
    for order in range(1, COEFFICIENTS):
        reflection = -(predictor[:order] * correlation[order:0:-1]).sum(axis=0) / error
        predictor[1 : order + 1] += reflection * predictor[order - 1 :: -1]
        error = error * (1 - reflection**2)
    cepstra = np.zeros_like(predictor)
    cepstra[0] = np.log(error)
    for n in range(1, COEFFICIENTS):
        cepstra[n] = -predictor[n] - np.arange(1, n) @ (cepstra[1:n] * predictor[n - 1 : 0 : -1]) / n
    return cepstra.T


def rasta_cepstra(power: Floats) -> Doubles:
    """Frames x 12 RASTA-PLP coefficients of power spectra, with no lifter."""
    bands = power @ _critical_bands()
    log_bands = np.log(bands + FLOOR * bands.mean() + 1e-30)
    return _all_pole_cepstra(_loudness(np.exp(rasta_filter(log_bands))))


@cache
def _steady_cepstrum() -> Doubles:
    return _all_pole_cepstra(_loudness(np.ones((1, CRITICAL_BANDS))))


def _network_input(power: Floats) -> Floats:
    """A fixed shift and scale, so that a steady sound is 0 and each coefficient of speech spreads by about 1."""
    scale = 1.5 + 4.5 * np.arange(COEFFICIENTS)
    return np.asarray((rasta_cepstra(power) - _steady_cepstrum()) * scale, np.float32)


RASTA_PLP = FrontEnd(window=320, size=COEFFICIENTS, describe=_network_input)
