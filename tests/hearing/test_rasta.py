import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cell.hearing.rasta import POLE, RASTA_PLP, rasta_cepstra, rasta_filter

# Frames 200, 225, 250 and 275 of `warble`, by SIDEKIT 1.4.3.2's port of rastamat from the same power spectra:
# lpc2cep(dolpc(postaud(exp(rasta_filt(log(audspec(power)[0]))), 8000)[0], 11), 12)
SIDEKIT = [
    [-0.6619, -0.7664, -0.2141, -0.2489, -0.2489, -0.0495, 0.1051, 0.0333, -0.0523, 0.0114, -0.0216, -0.0731],
    [-0.7304, -0.4434, -0.0267, -0.3104, 0.0190, -0.0906, 0.0276, -0.1031, -0.0020, 0.0172, -0.0070, 0.0218],
    [-0.8702, -0.4593, -0.2957, -0.4540, -0.0655, -0.0542, 0.2088, -0.0096, 0.0189, -0.0165, -0.0430, 0.0256],
    [-0.6639, -0.3434, -0.0824, -0.0568, 0.0414, 0.1379, -0.0868, -0.1277, 0.0271, -0.0706, -0.0055, 0.0092],
]


@pytest.fixture(scope="module")
def warble():
    t = np.arange(48_000) / 16_000
    tones = sum(
        np.sin(2 * np.pi * (hz * t + depth * np.sin(2 * np.pi * rate * t))) * (1.2 + np.sin(2 * np.pi * (rate + 1) * t))
        for hz, depth, rate in ((300, 30, 2), (900, 90, 3), (2200, 150, 2.5), (4500, 200, 4))
    )
    return (tones + 0.3 * np.random.RandomState(0).randn(len(t))).astype(np.float32)


def test_coefficients_match_a_published_implementation(warble):
    cepstra = rasta_cepstra(RASTA_PLP.spectra(warble))
    np.testing.assert_allclose(cepstra[[200, 225, 250, 275]], SIDEKIT, atol=2e-4)


@given(st.integers(1, 70), st.integers(0, 1000))
def test_the_filter_follows_its_difference_equation(frames, seed):
    bands = np.random.default_rng(seed).normal(size=(frames, 3))
    x, y = [bands.mean(axis=0)] * 4, [np.zeros(3)]
    for row in bands:
        x.append(row)
        y.append(POLE * y[-1] + 0.1 * (2 * x[-1] + x[-2] - x[-4] - 2 * x[-5]))
    np.testing.assert_allclose(rasta_filter(bands), y[1:], atol=1e-12)


def test_gain_changes_nothing(warble):
    np.testing.assert_allclose(RASTA_PLP(warble / 1000), RASTA_PLP(warble), atol=1e-3)


def test_a_microphones_colouring_is_filtered_out(warble):
    power = RASTA_PLP.spectra(warble)
    tilt = np.logspace(0, 1, power.shape[1], dtype=np.float32)
    plain = RASTA_PLP.describe(power)
    assert np.linalg.norm(RASTA_PLP.describe(power * tilt) - plain) < 0.1 * np.linalg.norm(plain)


@pytest.mark.parametrize(("length", "frames"), [(0, 1), (1, 1), (161, 2), (16_000, 100)])
def test_silence_of_any_length_is_twelve_zeros_a_frame(length, frames):
    features = RASTA_PLP(np.zeros(length, np.float32))
    assert features.dtype == np.float32
    np.testing.assert_allclose(features, np.zeros((frames, 12)), atol=1e-6)
