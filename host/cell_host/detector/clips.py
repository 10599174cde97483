"""The sounds that scenes are mixed from, each at a new pitch and perhaps in a room, held as band powers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import soxr
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.signal import fftconvolve

from cell.arrays import SAMPLE_RATE, Floats
from cell.body.espeak import synthesise_text
from cell.files.sound import read_sound
from cell.hearing.phonemes import HOP, SILENCE
from cell.hearing.speech_network import STEP, WINDOW, band_powers
from cell_host.corpora.recording import Recording, Timing
from cell_host.detector.generated import generated_noise, log_uniform

SPEECH_SPEEDS = (0.85, 1.4)  # up to a parent's raised pitch
NOISE_SPEEDS = (0.55, 1.6)
NOISE_COPIES = 12
ROOM_SHARE = 0.35
ECHO_SAMPLES = SAMPLE_RATE // 2
PHRASE_WORDS = (1, 1, 1, 2, 4, 7)  # how many words each piece that is cut from a recording has
SHORTEST_WORD = SAMPLE_RATE // 5  # a shorter one was never stressed, and would not be said alone
FADE = 80
AUDIBLE = 10**-3.5  # of a clip's peak power; an aligner gives a word some of the silence beside it
SYNTHETIC_SHARE = 0.3  # for each recording; a synthetic voice gives whole words said alone, which readers do not
ACCENTS = ("en-us", "en", "en-gb-scotland", "en-029", "de", "es", "fr")
VARIANTS = ("m1", "m3", "m7", "f1", "f2", "f4", "f5", "klatt", "klatt3", "klatt4", "Annie", "linda", "steph", "paul")


@dataclass(frozen=True, eq=False)
class Clip:
    powers: Floats  # steps x bands; the mean power is 1, over the speech if there is any
    spoken: NDArray[np.bool_]


@dataclass(frozen=True)
class Clips:
    phrases: Sequence[Clip]
    talk: Sequence[Clip]  # whole recordings
    recorded: Sequence[Clip]  # noises
    generated: Sequence[Clip]


def make_clips(
    rng: Generator, recordings: Sequence[Recording], noises: Sequence[Floats], rooms: Sequence[Floats]
) -> Clips:
    def clip(samples: Floats, spoken: NDArray[np.bool_] | None = None) -> Clip:
        return _clip(rng, samples, spoken, rooms[int(rng.integers(len(rooms)))] if rng.random() < ROOM_SHARE else None)

    phrases, talk = [], []
    for recording in recordings:
        assert recording.timing
        samples = read_sound(recording.audio)
        spoken = np.repeat(recording.timing.phonemes != SILENCE, recording.timing.frames * HOP)[: len(samples)]
        talk.append(clip(samples[: len(spoken)], spoken))
        for piece in _pieces(rng, recording.timing, len(spoken)):
            ramp = np.arange(piece.stop - piece.start, dtype=np.float32) / FADE
            phrases.append(clip(samples[piece] * np.minimum(ramp, ramp[::-1]).clip(max=1), spoken[piece]))
        if recording.passages and rng.random() < SYNTHETIC_SHARE:
            said = _synthetic(rng, recording.passages[0].text.lower().split())
            phrases += [clip(said, np.ones(len(said), bool))] * 2
    recorded = [clip(_excerpt(rng, noise)) for noise in noises for _ in range(NOISE_COPIES)]
    generated = [clip(generated_noise(rng)) for _ in range(len(recorded) // 2)]
    return Clips(phrases, talk, recorded, generated)


def _pieces(rng: Generator, timing: Timing, length: int) -> Iterator[slice]:
    assert timing.starts_word is not None
    bounds = np.r_[0, np.cumsum(timing.frames)] * HOP
    firsts = np.flatnonzero(timing.starts_word)
    words = np.c_[bounds[firsts], np.r_[bounds[firsts[1:]], bounds[-1]]][timing.phonemes[firsts] != SILENCE]
    for count in PHRASE_WORDS if len(words) else ():
        chosen = words[rng.integers(max(1, len(words) - count + 1)) :][:count]
        start, stop = int(chosen[0, 0]), min(int(chosen[-1, 1]), length)
        if stop - start >= SHORTEST_WORD:
            yield slice(start, stop)


def _synthetic(rng: Generator, words: Sequence[str]) -> Floats:
    text = " ".join(words[int(rng.integers(len(words))) :][: int(rng.choice(PHRASE_WORDS))])
    voice = f"{rng.choice(ACCENTS) if rng.random() < 0.4 else ACCENTS[0]}+{rng.choice(VARIANTS)}"
    return synthesise_text(
        text + rng.choice(list(".!?")), voice, int(rng.integers(100, 200)), int(rng.integers(25, 90))
    )


def _excerpt(rng: Generator, noise: Floats) -> Floats:
    longest = 8 * SAMPLE_RATE
    excerpt = noise[rng.integers(max(1, len(noise) - longest)) :][:longest]
    return excerpt[::-1].copy() if rng.random() < 0.15 else excerpt


def _clip(rng: Generator, samples: Floats, spoken: NDArray[np.bool_] | None, room: Floats | None) -> Clip:
    speed = log_uniform(rng, *(NOISE_SPEEDS if spoken is None else SPEECH_SPEEDS)) if rng.random() < 0.75 else 1.0
    samples = np.pad(soxr.resample(samples, SAMPLE_RATE * speed, SAMPLE_RATE, "LQ"), (WINDOW - STEP, STEP))
    powers = band_powers(samples)
    steps = np.zeros(len(powers), bool)
    if spoken is not None:
        middles = ((np.arange(len(powers)) + 0.5) * STEP * speed).astype(int)
        power = powers.sum(axis=1)
        steps = np.append(spoken, False)[np.minimum(middles, len(spoken))] & (power > AUDIBLE * power.max())
    if room is not None:
        response = room[max(0, int(np.abs(room).argmax()) - 16) :][:ECHO_SAMPLES].copy()
        response[80:] *= rng.uniform(0.3, 1.2)
        powers = band_powers(fftconvolve(samples, response))
        steps = np.pad(steps, (0, len(powers) - len(steps)))
    level = (powers[steps] if steps.any() else powers).sum(axis=1).mean()
    return Clip(powers / np.float32(level + 1e-20), steps)
