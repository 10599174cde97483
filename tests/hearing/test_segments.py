import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from cell.hearing.phonemes import INDEX, VOWELS
from cell.hearing.segments import legal_segments


@given(
    st.lists(st.tuples(st.sampled_from(["SIL", "AO", "IY", "D", "G"]), st.integers(1, 20)), max_size=12),
    st.none() | st.integers(0, 60),
)
def test_legal_segments_are_the_runs_with_a_vowel_and_no_pause_at_either_end(runs, longest):
    names = [name for name, _ in runs]
    bounds = np.cumsum([0, *(frames for _, frames in runs)]).astype(np.int32)
    wanted = [
        [first, stop]
        for first in range(len(names))
        for stop in range(first + 1, len(names) + 1)
        if set(names[first:stop]) & set(VOWELS)
        and "SIL" not in (names[first], names[stop - 1])
        and (longest is None or bounds[stop] - bounds[first] <= longest)
    ]
    assert legal_segments(np.array([INDEX[name] for name in names], np.uint8), bounds, longest).tolist() == wanted
