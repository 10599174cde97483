import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cell.hearing.phonemes import INDEX, SILENCE
from cell_host.corpora.forced import FLOOR, force_align
from cell_host.corpora.recording import Timing


def align(heard, words):
    """`heard` is what the network is sure of; `words` is like `AH/EY, B IY`, with ? for an unknown word."""
    timing = Timing.parse(heard, "test")
    posteriors = np.eye(40, dtype=np.float32)[np.repeat(timing.phonemes, timing.frames)]
    ways = [
        [tuple(INDEX[name] for name in way.split()) for way in word.split("/") if "?" not in way]
        for word in words.split(",")
    ]
    return force_align(posteriors, np.zeros(len(posteriors), np.float32), ways)


@pytest.mark.parametrize("heard", ["SIL:5 | EY:7 | B:4 IY:9 | SIL:2", "AH:3 | SIL:8 | B:3 IY:3", "AH:1 | B:1 IY:2"])
def test_the_pronunciation_and_pauses_that_were_heard_are_chosen(heard):
    timing, misfit = align(heard, "AH/EY, B IY")
    assert (str(timing), misfit) == (heard, 0)


def test_an_unknown_word_takes_its_own_stretch_and_no_more():
    timing, _ = align("AH:5 Z:9 UW:8 B:4 IY:9", "AH, ?, B IY")
    assert str(timing) == "AH:5 | ?:17 | B:4 IY:9"


def test_sound_that_is_too_short_has_no_alignment():
    assert align("B:2", "AH, B IY") is None


@given(st.integers(9, 15), st.integers(0, 10_000))
def test_the_path_is_the_best_of_all_that_say_the_word(frames, seed):
    posteriors = np.random.default_rng(seed).dirichlet(np.full(40, 0.3), frames).astype(np.float32)
    scores = np.log(posteriors + FLOOR)
    timing, _ = force_align(posteriors, np.zeros(frames, np.float32), [[(1, 2), (3, 4)]])
    best = max(
        scores[np.arange(frames), np.repeat([SILENCE, *way, SILENCE], np.diff([0, a, b, c, frames]))].sum()
        for way in ((1, 2), (3, 4))
        for a, b, c in itertools.combinations(range(frames + 1), 3)
        if min(b - a, c - b) >= 3
    )
    assert scores[np.arange(frames), np.repeat(timing.phonemes, timing.frames)].sum() == pytest.approx(best, abs=1e-3)
