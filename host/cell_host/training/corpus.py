"""Labelled speech, decoded once into a file that is mapped rather than loaded."""

import csv
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cell.files.sound import read_sound
from cell.hearing.phonemes import FRAMES_PER_S, HOP, INDEX, SILENCE

# Columns of a frame's label.
PHONEME, WORD_EDGE, ONSET = range(3)
VALIDATION_SHARE = 40  # one speaker in this many is kept out of training

Word = Sequence[tuple[str, int]]


@dataclass(frozen=True)
class Recording:
    """A sound file, and each of its words as (phoneme, frames) pairs. A pause counts as a word."""

    audio: Path
    speaker: str
    words: Sequence[Word]


def read_aligned(folder: Path) -> list[Recording]:
    """The recordings of `manifest.tsv` that `phonemes.tsv` has times for."""

    def rows(name: str) -> list[list[str]]:
        with (folder / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]

    def word(text: str) -> Word:
        return [(name, int(frames)) for name, frames in (part.split(":") for part in text.split())]

    speakers = {row[0]: row[1] or row[0] for row in rows("manifest.tsv")}
    return [
        Recording(folder / audio, speakers[audio], [word(text) for text in times.split("|")])
        for audio, times in rows("phonemes.tsv")
    ]


def frame_labels(words: Sequence[Word], frames: int, delay: int) -> NDArray[np.uint8]:
    labels = np.zeros((frames, 3), np.uint8)
    labels[:, PHONEME] = SILENCE
    at = delay
    for word in words:
        labels[at : at + 1, WORD_EDGE] = at > delay
        for name, length in word:
            labels[at : at + 1, ONSET] = at > delay
            labels[at : at + length, PHONEME] = INDEX[name]
            at += length
    return labels


@dataclass(frozen=True)
class Corpus:
    """All recordings end to end. `spans` holds each one's first frame and frame count."""

    samples: NDArray[np.int16]
    labels: NDArray[np.uint8]
    spans: NDArray[np.int64]
    held_out: NDArray[np.bool_]

    @classmethod
    def build(cls, recordings: Iterable[Recording], cache: Path, label_delay_s: float = 0) -> "Corpus":
        if not (cache / "index.npz").exists():
            cache.mkdir(parents=True, exist_ok=True)
            _write(recordings, cache, round(label_delay_s * FRAMES_PER_S))
        index = np.load(cache / "index.npz")
        return cls(
            np.memmap(cache / "samples.bin", np.int16, "r").reshape(-1, HOP),
            np.memmap(cache / "labels.bin", np.uint8, "r").reshape(-1, 3),
            index["spans"],
            index["held_out"],
        )


def _write(recordings: Iterable[Recording], cache: Path, delay: int) -> None:
    lengths, held_out = [], []
    with (cache / "samples.bin").open("wb") as sound, (cache / "labels.bin").open("wb") as labels:
        for recording in recordings:
            samples = read_sound(recording.audio)
            frames = len(samples) // HOP
            scale = 32_000 / (np.abs(samples).max() + 1e-9)
            sound.write((samples[: frames * HOP] * scale).astype(np.int16).tobytes())
            labels.write(frame_labels(recording.words, frames, delay).tobytes())
            lengths.append(frames)
            held_out.append(zlib.crc32(recording.speaker.encode()) % VALIDATION_SHARE == 0)
    np.savez(cache / "index.npz", spans=np.c_[np.cumsum(lengths) - lengths, lengths], held_out=held_out)
