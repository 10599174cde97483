import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cell.hearing.phonemes import SILENCE
from cell.hearing.statistics import Statistics
from cell.hearing.viterbi import LEAST_ONSET, TIMED_FRAMES, Decoder, Weights

KINDS = 4
PLAIN = Weights(prior=0, bigram=1, duration=1, onset=1, bonus=0)


def flat_statistics(**changes):
    counts = {
        "bigram_counts": np.full((KINDS, KINDS), 100.0),
        "duration_counts": np.full((KINDS, 30), 10.0),
        "frame_counts": np.full(KINDS, 4650.0),
    }
    return Statistics(**counts | changes)


def random_case(seed, frames):
    rng = np.random.default_rng(seed)
    durations = rng.integers(0, 50, (KINDS, 40)).astype(float)
    statistics = Statistics(rng.integers(0, 99, (KINDS, KINDS)).astype(float), durations, durations @ np.arange(1, 41))
    logits = rng.normal(0, rng.uniform(0.1, 4), (frames, KINDS)) + rng.normal(0, 1, KINDS)
    weights = Weights(*rng.uniform(0, 1.5, 4), bonus=rng.uniform(-3, 5))
    return statistics, weights, logits.astype(np.float32), rng.normal(-4, 3, frames).astype(np.float32)


def segment_score(case, before, phoneme, start, end):
    """The model, written plainly."""
    statistics, weights, logits, onsets = case
    if start and onsets[start] < LEAST_ONSET:
        return -np.inf
    length, stay = end - start, statistics.self_loops[phoneme]
    if length < TIMED_FRAMES:
        lasting = statistics.durations[phoneme, length - 1]
    else:
        lasting = statistics.durations[phoneme, TIMED_FRAMES - 1 :].sum() * (1 - stay) * stay ** (length - TIMED_FRAMES)
    score = logits[start:end, phoneme].sum(dtype=float) - weights.prior * length * np.log(statistics.priors[phoneme])
    score += weights.duration * np.log(lasting) + weights.bonus + (weights.onset * float(onsets[start]) if start else 0)
    if before == phoneme == SILENCE:
        return -np.inf if start else score
    return score + weights.bigram * np.log(statistics.bigram[before, phoneme])


def best_score(case, frames):
    best = {0: {SILENCE: 0.0}}
    for end in range(1, frames + 1):
        best[end] = {
            phoneme: max(
                score + segment_score(case, before, phoneme, start, end)
                for start in range(end)
                for before, score in best[start].items()
            )
            for phoneme in range(KINDS)
        }
    return max(best[frames].values())


@pytest.mark.parametrize(("seed", "frames"), list(enumerate([1, 2, 3, 5, 8, 13, 23, 24, 25, 26, 33, 40, 45, 50])))
def test_no_path_scores_better_than_the_decoded_one(seed, frames):
    case = statistics, weights, logits, onsets = random_case(seed, frames)
    if seed % 2:
        logits[:-3, 2] += 6  # one phoneme outlasts the histogram
    decoded, bounds = Decoder(statistics, weights).decode(logits, onsets)
    path = zip([SILENCE, *decoded], decoded, bounds, bounds[1:], strict=False)
    assert sum(segment_score(case, *step) for step in path) == pytest.approx(best_score(case, frames), abs=1e-3)


@given(st.integers(0, 2**32), st.integers(1, 300))
def test_phonemes_tile_the_frames_and_a_pause_never_follows_a_pause(seed, frames):
    statistics, weights, logits, onsets = random_case(seed, frames)
    decoded, bounds = Decoder(statistics, weights).decode(logits, onsets)
    assert (bounds[0], bounds[-1], len(bounds)) == (0, frames, len(decoded) + 1)
    assert (np.diff(bounds) > 0).all()
    assert not ((decoded[:-1] == SILENCE) & (decoded[1:] == SILENCE)).any()


@given(st.lists(st.tuples(st.integers(0, KINDS - 1), st.integers(1, 90)), min_size=1, max_size=8))
def test_certain_frames_come_back_exactly(runs):
    labels = np.repeat(*zip(*runs, strict=True))
    decoded, bounds = Decoder(flat_statistics(), PLAIN).decode(np.where(np.eye(KINDS)[labels], 0, -100))
    assert np.array_equal(np.repeat(decoded, np.diff(bounds)), labels)


def test_the_bigram_settles_what_the_sound_leaves_open():
    posteriors = np.repeat([[0.01, 0.97, 0.01, 0.01], [0.01, 0.01, 0.49, 0.49]], 10, axis=0)
    for likely in (2, 3):
        counts = np.full((KINDS, KINDS), 100.0)
        counts[1, likely] = 900
        decoded, _ = Decoder(flat_statistics(bigram_counts=counts), PLAIN).decode(np.log(posteriors))
        assert decoded.tolist() == [1, likely]


def test_durations_place_a_boundary_that_the_sound_blurs():
    posteriors = np.repeat([[0.01, 0.97, 0.01, 0.01], [0.01, 0.49, 0.49, 0.01], [0.01, 0.01, 0.97, 0.01]], 6, axis=0)
    durations = np.full((KINDS, 30), 10.0)
    durations[1, 7] = 500
    _, bounds = Decoder(flat_statistics(duration_counts=durations), PLAIN).decode(np.log(posteriors))
    assert bounds.tolist() == [0, 8, 18]


def test_an_onset_parts_a_doubled_phoneme():
    onsets = np.where(np.arange(20) == 12, 9, -9)
    decoded, bounds = Decoder(flat_statistics(), PLAIN).decode(np.log([[0.01, 0.97, 0.01, 0.01]] * 20), onsets)
    assert (decoded.tolist(), bounds.tolist()) == ([1, 1], [0, 12, 20])


@pytest.mark.filterwarnings("error")
def test_a_corpus_that_lacks_phonemes_forbids_none_of_them():
    statistics = Statistics(np.zeros((KINDS, KINDS)), np.zeros((KINDS, 30)), np.zeros(KINDS))
    decoded, _ = Decoder(statistics, PLAIN).decode(np.log([[0.001, 0.001, 0.001, 0.997]] * 9))
    assert decoded.tolist() == [3]


def test_self_loops_give_the_mean_duration():
    assert flat_statistics().self_loops == pytest.approx(1 - 1 / 15.5, abs=1e-4)
