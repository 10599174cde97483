from itertools import combinations, pairwise
from math import inf, log, prod

import numpy as np
import pytest

from cell.hearing.forward import Segments, log_likelihoods, speech_distances

LOOPS = np.array([0.5, 0.8, 0.6, 0.7])


def whole(emissions, phonemes, loops=LOOPS):
    frames, spans = np.array([[0, len(emissions)]]), np.array([[0, len(phonemes)]])
    return Segments.of(np.array(emissions), np.array(phonemes, np.uint8), frames, spans, loops)


def every_segment(seed):
    """All the runs of five random phonemes, in a random order."""
    rng = np.random.default_rng(seed)
    bounds = np.cumsum([0, *rng.integers(1, 4, 5)])
    spans = rng.permutation(np.array(list(combinations(range(6), 2))))
    emissions = rng.dirichlet(np.ones(4), bounds[-1])
    return Segments.of(emissions, rng.integers(0, 4, 5).astype(np.uint8), bounds[spans], spans, LOOPS)


def plain(segments):
    return [
        (segments.emissions[slice(*frames)], segments.decoded[slice(*span)])
        for frames, span in zip(segments.frames, segments.spans, strict=True)
    ]


def sum_over_paths(sound, phonemes):
    total = 0.0
    for cuts in combinations(range(1, len(sound)), len(phonemes) - 1):
        stays = list(zip(phonemes, pairwise([0, *cuts, len(sound)]), strict=True))
        staying = prod(sound[start:end, p].prod() * LOOPS[p] ** (end - start - 1) for p, (start, end) in stays)
        total += staying * prod(1 - LOOPS[p] for p in phonemes[:-1])
    return log(total) if total else -inf


def test_a_case_worked_by_hand():
    loops = np.array([0.5, 0.8])
    one = whole([[0.9, 0.1], [0.6, 0.4], [0.2, 0.8]], [0, 1], loops)
    other = whole([[0.3, 0.7], [0.1, 0.9]], [1], loops)
    one_by_own = 0.9 * (0.5 * 0.6 * 0.5 + 0.5 * 0.4 * 0.8) * 0.8  # the paths 0 0 1 and 0 1 1
    one_by_other = 0.1 * 0.8 * 0.4 * 0.8 * 0.8
    other_by_own, other_by_one = 0.7 * 0.8 * 0.9, 0.3 * 0.5 * 0.9
    expected = -(log(one_by_other / one_by_own) + log(other_by_one / other_by_own)) / 2
    assert speech_distances(one, other, loops) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_the_forward_algorithm_sums_every_path(seed):
    sounds, models = every_segment(seed), every_segment(seed + 10)
    expected = [[sum_over_paths(sound, phonemes) for _, phonemes in plain(models)] for sound, _ in plain(sounds)]
    np.testing.assert_allclose(log_likelihoods(sounds, models, LOOPS), expected)


def test_distances_are_equation_1():
    these, those = every_segment(1), every_segment(2)
    expected = [
        [
            -(sum_over_paths(a, j) - sum_over_paths(a, i) + sum_over_paths(b, i) - sum_over_paths(b, j)) / 2
            for b, j in plain(those)
        ]
        for a, i in plain(these)
    ]
    assert np.isinf(expected).any()  # some sounds are too short for some models
    np.testing.assert_allclose(speech_distances(these, those, LOOPS), expected, atol=1e-12)


def test_the_distance_is_symmetric_and_zero_to_itself():
    segments = every_segment(3)
    distances = speech_distances(segments, segments, LOOPS)
    assert np.array_equal(distances, distances.T)
    assert not distances.diagonal().any()


def test_a_distance_does_not_depend_on_its_batch():
    one, parts = every_segment(0), [every_segment(seed) for seed in (1, 2, 3)]
    apart = np.hstack([speech_distances(one, part, LOOPS) for part in parts])
    joined = Segments.join(parts)
    assert np.array_equal(speech_distances(one, joined, LOOPS), apart)
    odd = np.arange(len(joined)) % 2 == 1
    assert np.array_equal(speech_distances(one, joined[odd], LOOPS), apart[:, odd])


def test_no_segments_give_no_distances():
    some = every_segment(0)
    none = some[np.zeros(len(some), bool)]
    assert speech_distances(some, none, LOOPS).shape == (len(some), 0)
    assert speech_distances(none, some, LOOPS).shape == (0, len(some))
