"""Giving times to recordings that have only text, and leaving out those whose text does not fit."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from cell.errors import CellError
from cell.files.sound import read_sound
from cell.hearing.ear import Ear
from cell.hearing.phonemes import FRAMES_PER_S, HOP, SILENCE
from cell_host.corpora.dictionary import Dictionary
from cell_host.corpora.forced import force_align
from cell_host.corpora.recording import UNKNOWN, Recording, Timing

WORST_MISFIT = 2.0  # between the misfits of true transcripts and of wrong ones; see docs/training.md
LONGEST_PASSAGE_S = 300  # the search's memory grows with the square of this
MOST_PASSAGE_WORDS = 1500
UNKNOWN_WORDS_SHOWN = 10


class _UnfitError(Exception):
    """One recording cannot be aligned; the others go on."""


def align_recordings(recordings: Sequence[Recording], ear: Ear, dictionary: Dictionary) -> Iterator[Recording]:
    """Those that already have times pass unchanged. What is left out, and why, goes to standard error."""
    unknown: Counter[str] = Counter()
    kept = 0
    for recording in tqdm(recordings, "aligning", unit=" recordings", disable=None, leave=False):
        try:
            yield recording if recording.timing else replace(recording, timing=_align(recording, ear, dictionary))
            kept += 1
        except _UnfitError as error:
            tqdm.write(f"left out {recording.audio}: {error}", sys.stderr)
        if not recording.timing:
            words = (word for passage in recording.passages for word in dictionary.words(passage.text))
            unknown.update(word for word in words if not dictionary.pronunciations(word))
    if unknown:
        commonest = ", ".join(word for word, _ in unknown.most_common(UNKNOWN_WORDS_SHOWN))
        print(f"words not in the dictionary ({len(unknown)}; see --dictionary): {commonest}", file=sys.stderr)
    if not kept:
        raise CellError("no recording could be aligned")
    print(f"aligned {kept} of {len(recordings)} recordings", file=sys.stderr)


def _align(recording: Recording, ear: Ear, dictionary: Dictionary) -> Timing:
    passages = [
        (passage, [dictionary.pronunciations(word) for word in dictionary.words(passage.text)])
        for passage in recording.passages
    ]
    if not any(ways for _, words in passages for ways in words):
        raise _UnfitError("it has no words that are in the dictionary")
    samples = read_sound(recording.audio)
    total = len(samples) // HOP
    bounds = np.rint(
        np.clip([(each.start_s, each.end_s) for each, _ in passages], 0, total / FRAMES_PER_S) * FRAMES_PER_S
    )
    if np.diff(bounds).max() > LONGEST_PASSAGE_S * FRAMES_PER_S or any(
        len(w) > MOST_PASSAGE_WORDS for _, w in passages
    ):
        raise _UnfitError(
            f"one text may cover {LONGEST_PASSAGE_S} s and {MOST_PASSAGE_WORDS} words at most;"
            " mark its utterances in a TextGrid"
        )
    heard = ear.hear(samples)
    rows: list[tuple[int, int, bool]] = []
    reached, misfit, aligned_frames = 0, 0.0, 0
    for (passage, words), (start, end) in zip(passages, bounds.astype(int), strict=True):
        start = max(start, reached)
        rows.append((SILENCE, start - reached, True))
        reached = max(start, end)
        if not words:
            rows.append((UNKNOWN, reached - start, True))
            continue
        found = force_align(heard.posteriors[start:reached], heard.word_edges[start:reached], words)
        if found is None:
            raise _UnfitError(f"the sound from {passage.start_s:g} s is too short for its words")
        timing, passage_misfit = found
        assert timing.starts_word is not None
        rows += zip(timing.phonemes.tolist(), timing.frames.tolist(), timing.starts_word.tolist(), strict=True)
        misfit += passage_misfit * (reached - start)
        aligned_frames += reached - start
    if misfit > WORST_MISFIT * aligned_frames:
        raise _UnfitError("the text does not match the sound")
    return Timing.of(_with_whole_pauses([*rows, (SILENCE, total - reached, True)]))


def _with_whole_pauses(rows: list[tuple[int, int, bool]]) -> list[tuple[int, int, bool]]:
    """A pause at a passage's edge and the gap beside it are one pause."""
    joined: list[tuple[int, int, bool]] = []
    for phoneme, frames, starts_word in rows:
        if joined and phoneme == joined[-1][0] == SILENCE:
            joined[-1] = (SILENCE, joined[-1][1] + frames, True)
        elif frames:
            joined.append((phoneme, frames, starts_word))
    return joined
