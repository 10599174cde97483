"""Batches of short excerpts, each in a new room, with a new voice, pace and microphone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.signal import fftconvolve

from cell.arrays import SAMPLE_RATE, Floats
from cell.hearing.features import FrontEnd
from cell.hearing.phonemes import HOP
from cell_host.training.corpus import Corpus
from cell_host.training.excerpts import Excerpt, Labels, choose_pace, repace, running_speech, stress, words_alone
from cell_host.training.pitch import BINS, sing

EXCERPT_FRAMES = (100, 100, 150, 200, 200, 300, 400)  # as long as what people say to a child
WORDS_ALONE_SHARE = 0.6  # of the shortest excerpts, and less of longer ones
STRESS_SHARE = 0.5  # this and the shares below are of all excerpts
PITCH_SHARE = 0.25
ROOM_SHARE = 0.35  # most stay dry, as speech near the robot is
NOISE_SHARE = 0.45
TALK_SHARE = 0.12
CLIPPING_SHARE = 0.04
NOISE_ALONE_SHARE = 0.015
NOISE_SNR_DB = (6, 32)  # from a loud kitchen to a quiet room
TALK_SNR_DB = (14, 30)  # any louder, and nothing would say which voice is the teacher's
CLIPPING_LEVEL = (0.2, 0.7)  # of the peak
ECHO_SAMPLES = SAMPLE_RATE // 2
MADE_UP_ROOM_SHARE = 0.4  # of the rooms
REVERBERATION_S, FIRST_ECHO_S = (0.15, 0.7), (0.002, 0.012)
DIRECT_DB = (-3, 12)  # over the echo: from across the room to arm's length
FORMANT_SPREAD = 0.025  # each part of the spectrum moves by about this share, beside the move of the whole
BLANK_EVERY_FRAMES = 100


@dataclass(frozen=True)
class Augmenter:
    corpus: Corpus
    front_end: FrontEnd
    noises: Sequence[Floats]
    rooms: Sequence[Floats]

    def batch(self, rng: np.random.Generator, total_frames: int) -> tuple[Floats, Labels]:
        """Features and labels, as excerpts x frames x columns."""
        frames = int(rng.choice(EXCERPT_FRAMES))
        examples = [self._example(rng, frames) for _ in range(max(1, total_frames // frames))]
        features, labels = zip(*examples, strict=True)
        return np.stack(features), np.stack(labels)

    @cached_property
    def _spans(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        spans = self.corpus.spans[~self.corpus.held_out]
        return spans, np.cumsum(spans[:, 1])

    def _any_span(self, rng: np.random.Generator) -> NDArray[np.int64]:
        """A training recording; a longer one is likelier."""
        spans, ends = self._spans
        return np.asarray(spans[np.searchsorted(ends, rng.integers(ends[-1]), "right")])

    def _example(self, rng: np.random.Generator, frames: int) -> tuple[Floats, Labels]:
        pace = choose_pace(rng)
        cut = words_alone if rng.random() < WORDS_ALONE_SHARE * min(EXCERPT_FRAMES) / frames else running_speech
        excerpt = cut(rng, self.corpus, self._any_span(rng), int(np.ceil(frames * pace)))
        level = float(excerpt.sound.std()) + 1e-4
        if rng.random() < NOISE_ALONE_SHARE:  # the level is relative, so noise alone is loud, and still not speech
            excerpt = Excerpt.silent(len(excerpt.labels))
        stretch = stress(rng, excerpt.labels) if rng.random() < STRESS_SHARE else np.ones(len(excerpt.labels))
        middles, labels = repace(excerpt.labels, stretch / pace, frames)
        samples = self._in_a_room(rng, excerpt.sound[: int(middles[-1]) + 2].ravel(), level)
        power = self.front_end.spectra_at(samples, np.rint(middles * HOP).astype(int))
        if rng.random() < PITCH_SHARE:
            power = sing(rng, power)
        return _mask(rng, self.front_end.describe(_recolour(rng, power))), labels

    def _in_a_room(self, rng: np.random.Generator, samples: Floats, level: float) -> Floats:
        """With other talk, echo and noise, through a microphone that may overload."""
        speaks = samples.any()
        if speaks and rng.random() < TALK_SHARE:
            talk = running_speech(rng, self.corpus, self._any_span(rng), len(samples) // HOP).sound.ravel()
            samples = samples + talk * _gain(samples.std(), talk.std(), rng.uniform(*TALK_SNR_DB))
        if self.rooms and rng.random() < ROOM_SHARE:
            recorded = self.rooms[int(rng.integers(len(self.rooms)))]
            samples = _echo(rng, samples, _made_up_room(rng) if rng.random() < MADE_UP_ROOM_SHARE else recorded)
        if self.noises and (rng.random() < NOISE_SHARE or not speaks):
            noise = self.noises[int(rng.integers(len(self.noises)))]
            part = noise.take(rng.integers(len(noise)) + np.arange(len(samples)), mode="wrap")
            samples = samples + part * _gain(level, max(part.std(), noise[::7].std()), rng.uniform(*NOISE_SNR_DB))
        if rng.random() < CLIPPING_SHARE:
            limit = np.float32(np.abs(samples).max() * rng.uniform(*CLIPPING_LEVEL))
            samples = np.clip(samples, -limit, limit)
        return samples


def _gain(level: float | np.floating, other_level: float | np.floating, down_db: float) -> np.float32:
    return np.float32(level / (other_level + 1e-6) * 10 ** (-down_db / 20))


def _made_up_room(rng: np.random.Generator) -> Floats:
    """The direct sound, then noise that dies away. A long run would learn a few recorded rooms by heart."""
    times_s = np.arange(ECHO_SAMPLES) / SAMPLE_RATE
    response = rng.standard_normal(ECHO_SAMPLES) * 1e-3 ** (times_s / rng.uniform(*REVERBERATION_S))
    response[times_s < rng.uniform(*FIRST_ECHO_S)] = 0
    response *= 10 ** (-rng.uniform(*DIRECT_DB) / 20) / np.linalg.norm(response)
    response[0] = 1
    return response.astype(np.float32)


def _echo(rng: np.random.Generator, samples: Floats, room: Floats) -> Floats:
    """Convolve with a room's response from its direct sound on, so that the labels keep their times."""
    direct = max(0, int(np.abs(room).argmax()) - 16)
    response = room[direct : direct + ECHO_SAMPLES].copy()
    response[80:] *= rng.uniform(0.3, 1.1)
    heard = fftconvolve(samples, response)[: len(samples)]
    return np.asarray(heard * (samples.std() / (heard.std() + 1e-9)), np.float32)


def _smooth_curve(rng: np.random.Generator, spread: float) -> NDArray[np.float64]:
    """A random value for each bin, which turns oftener among the low ones."""
    return np.interp(np.sqrt(BINS), np.linspace(0, 16, 7), rng.normal(0, spread, 7))


def _recolour(rng: np.random.Generator, power: Floats) -> Floats:
    """Another vocal tract's length, and another microphone's response."""
    scales = rng.uniform(-0.2, 0.12) + _smooth_curve(rng, FORMANT_SPREAD)
    source = np.minimum(BINS * np.exp(scales), BINS[-1] - 1e-3)
    below, part = source.astype(int), (source % 1).astype(np.float32)
    gain_db = _smooth_curve(rng, 3.5)
    if rng.random() < 0.1:
        gain_db -= np.clip((BINS - rng.uniform(110, 230)) * 4, 0, 70)
    if rng.random() < 0.1:
        gain_db -= np.clip((rng.uniform(4, 12) - BINS) * 4, 0, 30)
    gain = (10 ** (gain_db / 10)).astype(np.float32)
    return np.asarray(power[:, below] * ((1 - part) * gain) + power[:, below + 1] * (part * gain), np.float32)


def _mask(rng: np.random.Generator, features: Floats) -> Floats:
    """Blank two bands, and a short stretch in each second (SpecAugment)."""
    frames, size = features.shape
    if rng.random() < 0.6:
        for low in rng.integers(size, size=2):
            band = features[:, low : low + rng.integers(size // 7 + 1)]
            band[:] = band.mean(axis=0)
        for start in rng.integers(frames, size=frames // BLANK_EVERY_FRAMES):
            features[start : start + rng.integers(7)] = features.mean(axis=0)
    return features
