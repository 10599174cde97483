import numpy as np
import pytest

from cell.hearing.phonemes import INDEX, PHONEMES
from cell.learning.default.lining_up import FLANK_STEPS, LineUp
from cell.learning.default.pronunciation import pronunciation

STEPS = 4  # of each phoneme


def hearings(before, word, after, count=6, edges=(0.9, 0.9), edge_later=0):
    """Each name is one sound. `T/D` is a T with D close behind, and `?` is another sound in each hearing."""
    rng = np.random.default_rng(0)

    def steps(text):
        rows = np.zeros((count, len(text.split()), len(PHONEMES)), np.float32)
        for at, name in enumerate(text.split()):
            for rank, each in enumerate(name.split("/")):
                rows[np.arange(count), at, rng.integers(39, size=count) if each == "?" else INDEX[each]] = 0.97**rank
        return np.repeat(rows, STEPS, axis=1)

    sounds = np.concatenate([steps(before)[:, -FLANK_STEPS:], steps(word), steps(after)[:, :FLANK_STEPS]], axis=1)
    chances = np.zeros(sounds.shape[1], np.float32)
    chances[[FLANK_STEPS, edge_later - FLANK_STEPS]] = edges
    return LineUp(np.zeros(sounds.shape[:2], np.intp), sounds, chances)


PAUSE, TALK = "SIL SIL SIL SIL", "? ? ? ?"


@pytest.mark.parametrize("word", ["D AO G", "B L IH K AH T", "Z AO R B IH N", "OW", "P F AA ZH"])
@pytest.mark.parametrize("beside", [PAUSE, TALK])
def test_sounds_that_are_plainly_heard_are_said_whether_or_not_they_are_english(word, beside):
    assert pronunciation(hearings(beside, word, beside)).phonemes == tuple(word.split())


@pytest.mark.parametrize(("heard", "said"), [("G OW T D/T", "G OW T"), ("D/B L UW", "B L UW"), ("NG/N OW Z", "N OW Z")])
def test_where_the_network_wavers_the_likelier_run_of_phonemes_wins(heard, said):
    assert pronunciation(hearings(PAUSE, heard, PAUSE)).phonemes == tuple(said.split())


def test_a_last_sound_that_the_template_left_to_the_next_word_is_taken_in():
    said = pronunciation(hearings(TALK, "W AH", "N N AW AW", edges=(0.9, 0.5), edge_later=STEPS))
    assert (said.phonemes, said.earlier, said.later) == (("W", "AH", "N"), 0, STEPS)


def test_a_word_that_always_follows_is_not_taken_in():
    assert pronunciation(hearings(TALK, "T UW", "N N AW AW")).phonemes == ("T", "UW")
