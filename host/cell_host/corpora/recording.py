"""What every kind of corpus is read into: recordings, with their phoneme times or their text."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cell.errors import CellError
from cell.hearing.phonemes import FRAMES_PER_S, INDEX, PHONEMES, SILENCE

UNKNOWN = 255  # in place of a label that nobody knows; training skips it
UNKNOWN_NAME = "?"
LONGEST_S = 4 * 3600

# What aligners write for pauses, and for speech that they could not label.
_OTHER_NAMES = dict.fromkeys(("", "SP", "PAU", "<SIL>"), SILENCE) | dict.fromkeys(
    (UNKNOWN_NAME, "SPN", "<UNK>"), UNKNOWN
)
_CODES = INDEX | _OTHER_NAMES


def phoneme_code(name: str, where: str) -> int:
    """The index of an ARPAbet name, in any case and with or without its stress digit."""
    key = name.strip().upper()
    code = _CODES.get(key[:-1] if key[1:].endswith(("0", "1", "2")) else key)
    if code is None:
        raise CellError(f"{where}: {name!r} is not one of the 39 ARPAbet phonemes, SIL or {UNKNOWN_NAME}")
    return code


@dataclass(frozen=True, eq=False)
class Timing:
    """A recording's phonemes in order, from its first frame on. A pause counts as a phoneme and as a word."""

    phonemes: NDArray[np.uint8]
    frames: NDArray[np.int32]
    starts_word: NDArray[np.bool_] | None  # None where the corpus does not mark words

    @classmethod
    def of(cls, rows: Iterable[tuple[int, int, bool]]) -> "Timing":
        """From (phoneme, frames, starts a word) rows."""
        phonemes, frames, starts_word = np.array(list(rows), np.int32).reshape(-1, 3).T
        return cls(phonemes.astype(np.uint8), frames.copy(), starts_word.astype(bool))

    @classmethod
    def parse(cls, text: str, where: str) -> "Timing":
        """From `SIL:53 | HH:5 IY:7`: 10 ms frames, with a bar between words. With no bar, words are unmarked."""
        rows = []
        for word in text.split("|"):
            for place, part in enumerate(word.split()):
                name, _, frames = part.rpartition(":")
                if not name or not re.fullmatch(r"[0-9]{1,7}", frames):
                    raise CellError(f"{where}: {part!r} should be a phoneme and its frames, such as AH:7")
                rows.append((phoneme_code(name, where), int(frames), place == 0))
        timing = cls.of(rows)
        return timing if "|" in text else cls(timing.phonemes, timing.frames, None)

    @classmethod
    def from_seconds(
        cls, phonemes: Iterable[tuple[float, float, int]], word_edges_s: Sequence[float], where: str
    ) -> "Timing":
        """From (start, end, phoneme) in order. Gaps are pauses, and a word's edge goes to the nearest phoneme's."""
        codes: list[int] = []
        bounds = [0]
        for start_s, end_s, phoneme in phonemes:
            if end_s > LONGEST_S:
                raise CellError(f"{where}: a time of {end_s:g} s is past the limit of {LONGEST_S // 3600} hours")
            for code, until in ((SILENCE, round(start_s * FRAMES_PER_S)), (phoneme, round(end_s * FRAMES_PER_S))):
                if until > bounds[-1] and code == SILENCE and codes[-1:] == [SILENCE]:
                    bounds[-1] = until
                elif until > bounds[-1]:
                    codes.append(code)
                    bounds.append(until)
        edges = np.zeros(len(bounds), bool)
        pauses = np.flatnonzero(np.array(codes) == SILENCE)
        middles_s = (np.array(bounds[1:]) + bounds[:-1]) / 2 / FRAMES_PER_S
        edges[np.r_[0, pauses, pauses + 1, np.searchsorted(middles_s, word_edges_s)]] = True
        return cls(np.array(codes, np.uint8), np.diff(bounds).astype(np.int32), edges[:-1] if word_edges_s else None)

    def __str__(self) -> str:
        starts_word = np.zeros(len(self.frames), bool) if self.starts_word is None else self.starts_word
        parts = (
            f"{'| ' if starts else ''}{UNKNOWN_NAME if code == UNKNOWN else PHONEMES[code]}:{frames}"
            for code, frames, starts in zip(self.phonemes, self.frames, starts_word, strict=True)
        )
        return " ".join(parts).removeprefix("| ")


@dataclass(frozen=True)
class Passage:
    """What is said in a stretch of a recording; by default, in all of it."""

    text: str
    start_s: float = 0
    end_s: float = math.inf


@dataclass(frozen=True)
class Recording:
    audio: Path
    speaker: str  # empty if not known
    passages: tuple[Passage, ...] = ()
    timing: Timing | None = None

    @property
    def voice(self) -> str:
        """The speaker. A recording that names none counts as a speaker of its own."""
        return self.speaker or f"{self.audio.parent.name}/{self.audio.name}"
