import numpy as np
import pytest
from scipy.signal import argrelmax

from cell.hearing.features import LOG_MEL
from cell.hearing.phonemes import HOP, INDEX, PHONEMES, SILENCE
from cell_host.corpora.recording import Timing
from cell_host.training.corpus import ONSET, PHONEME, WORD_EDGE, Corpus, frame_labels
from cell_host.training.excerpts import repace, stress, words_alone
from cell_host.training.pitch import at_pitch

SENTENCE = "SIL:10 | DH:3 AH:4 | B:6 IH:8 G:6 | D:6 AO:14 G:8 | SIL:20"
LABELS = frame_labels(Timing.parse(SENTENCE, "test"), 85, 0)


def words(labels):
    """Each word's phonemes, by the edges that the labels mark."""
    parts = np.split(labels, np.flatnonzero(labels[:, WORD_EDGE] == 1))
    return [" ".join(PHONEMES[code] for code in part[part[:, ONSET] == 1, PHONEME]) for part in parts[1:]]


@pytest.mark.parametrize("seed", range(5))
def test_words_said_alone_are_whole_and_lie_between_pauses_with_their_own_sound(seed):
    samples = np.repeat(LABELS[:, :1].astype(np.int16), HOP, axis=1)  # each frame sounds as its label
    corpus = Corpus(samples, LABELS, np.array([[0, 85]]), np.array([False]), False)
    excerpt = words_alone(np.random.default_rng(seed), corpus, corpus.spans[0], 150)
    said = words(excerpt.labels)
    assert sorted(said[::2]) == ["B IH G", "D AO G"]
    assert said[1::2] == ["SIL", "SIL"]
    assert np.array_equal(np.rint(excerpt.sound.max(axis=1) * 32_768), excerpt.labels[:, PHONEME])


def test_stress_draws_out_the_vowel_most_and_keeps_every_phoneme_and_word():
    growth = []
    for seed in range(20):
        stretch = stress(np.random.default_rng(seed), LABELS)
        middles, paced = repace(LABELS, stretch, int(stretch.sum()))
        assert words(paced) == words(LABELS)
        assert (np.diff(middles) > 0).all()
        assert (stretch[LABELS[:, PHONEME] == SILENCE] == 1).all()
        growth.append([stretch[LABELS[:, PHONEME] == INDEX[name]].mean() for name in ("AO", "D")])
    vowel, stop = np.mean(growth, axis=0)
    assert vowel > 1.6 > stop > 1


def test_a_raised_pitch_moves_the_harmonics_and_not_the_formant():
    harmonics_hz = np.arange(1, 40)[:, None] * 187.5  # every sixth bin
    loudness = 0.02 + np.exp(-(((harmonics_hz - 840) / 300) ** 2))
    vowel = (loudness * np.sin(2 * np.pi * harmonics_hz * np.arange(1600) / 16_000)).sum(axis=0)
    raised = at_pitch(np.random.default_rng(0), LOG_MEL.spectra(vowel)[5:6], np.array([281.25]))[0]
    peaks = argrelmax(raised[:64], order=3)[0]
    assert np.median(np.diff(peaks)) == 9
    assert raised.argmax() * 31.25 == pytest.approx(840, abs=100)
