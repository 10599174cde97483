"""Long talk is remembered a sentence at a time, since comparing utterances costs the square of their length."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cell.hearing.phonemes import FRAMES_PER_S, SILENCE
from cell.hearing.utterance import Utterance

LONGEST_FRAMES = 10 * FRAMES_PER_S  # people seldom talk for longer without taking a breath
SHORTEST_FRAMES = 3 * FRAMES_PER_S


def sentences(utterance: Utterance) -> Iterator[Utterance]:
    """A short utterance as it is; a long one cut at its longest pauses. Each part keeps its times, after a pause."""
    decoded, bounds = utterance.decoded, utterance.bounds
    spoken = np.flatnonzero(decoded != SILENCE)
    if not len(spoken) or bounds[spoken[-1] + 1] - bounds[spoken[0]] <= LONGEST_FRAMES:
        yield utterance
        return
    # How good a place it is to cut before each phoneme: any pause beats the likeliest word edge.
    merit = np.where(decoded == SILENCE, np.diff(bounds), utterance.word_edges[bounds[:-1]])
    while len(spoken):
        first, end = spoken[0], spoken[-1] + 1
        if bounds[end] - bounds[first] > LONGEST_FRAMES:
            earliest, latest = np.searchsorted(bounds, bounds[first] + np.array([SHORTEST_FRAMES, LONGEST_FRAMES]))
            end = earliest + merit[earliest:latest].argmax() if earliest < latest else max(first + 1, latest - 1)
        yield _part(utterance, int(first), int(end))
        spoken = spoken[spoken >= end]


def _part(utterance: Utterance, first: int, end: int) -> Utterance:
    decoded, bounds = utterance.decoded[first:end], utterance.bounds[first : end + 1]
    if bounds[0]:
        decoded, bounds = np.insert(decoded, 0, SILENCE), np.insert(bounds, 0, 0)
    posteriors, word_edges = utterance.posteriors[: bounds[-1]], utterance.word_edges[: bounds[-1]]
    return replace(utterance, posteriors=posteriors, word_edges=word_edges, decoded=decoded, bounds=bounds)
