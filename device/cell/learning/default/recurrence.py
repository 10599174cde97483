"""The recurrence filter: which stretches of an utterance come back when its object does, and only then."""

from collections.abc import Sequence

import numpy as np

from cell.arrays import Indices
from cell.hearing.phonemes import SILENCE
from cell.hearing.segments import IS_VOWEL
from cell.hearing.spotting import segment_fits
from cell.hearing.trace import Trace
from cell.learning.default.scope import Scope, spread_out
from cell.learning.information import mutual_information, within
from cell.memory.word import Span

SHORTEST_STEPS, LONGEST_STEPS = 7, 64  # 0.14 to 1.3 s
SYLLABLE_STEPS = 5  # a quick one
PHONEMES_PER_CUT = 2.5  # more cuts than any language has words, so that few true edges are missed
MOST_CUTS = 24
FEWEST_GUESSES = 3  # besides the cuts at pauses, of which slow speech has many
LONG_PAUSE_FRAMES = 15  # longer than the silence inside a stop
ALIKE = 16  # events that look most like this one, on each channel
OTHERS = 32  # and those that are set against them, so that an event costs the same in any memory
FEWEST_EVENTS = 10
LEAST_FITS = np.linspace(0.59, 0.94, 8, dtype=np.float32)
NEIGHBOURS = np.array([1, 3, 8, ALIKE])
LEAST_PROMISE_NATS = 3.0  # low: a prototype costs little, and consolidation is the judge
MOST_CLAIMED_STEPS = 4  # a sound that two words share
EDGE_NATS = 1.0  # of two stretches that say as much, the one that sounds like a whole word goes on


def word_like_segments(trace: Trace) -> Indices:
    """The legal segments, in steps, that start and end at the likelier word edges and hold no pause."""
    steps = trace.phoneme_steps()
    edges = trace.edge_chances(steps)
    count = max(2 + int(len(steps) / PHONEMES_PER_CUT), int((edges == 1).sum()) + FEWEST_GUESSES)
    cuts = np.sort(np.argsort(-edges, kind="stable")[: min(MOST_CUTS, count)])
    first, last = (cuts[side] for side in np.triu_indices(len(cuts), 1))
    vowels = np.cumsum(np.r_[0, IS_VOWEL[trace.decoded]])
    pause = trace.decoded == SILENCE
    long_pauses = np.cumsum(np.r_[0, pause & (np.diff(trace.bounds) > LONG_PAUSE_FRAMES)])
    length = steps[last] - steps[first]
    legal = (
        (vowels[last] > vowels[first]) & (long_pauses[last] == long_pauses[first]) & ~pause[first] & ~pause[last - 1]
    )
    legal &= (length >= SHORTEST_STEPS) & (length <= LONGEST_STEPS)
    return np.column_stack([steps[first[legal]], steps[last[legal]]])


def covered(spans: Indices, claims: Sequence[Span]) -> Indices:
    """How many steps of each span some others cover."""
    theirs = np.array(claims, np.intp).reshape(-1, 2)
    shared = np.minimum(spans[:, 1:], theirs[:, 1]) - np.maximum(spans[:, :1], theirs[:, 0])
    return np.asarray(shared.clip(0).sum(axis=1))


def recurring(scope: Scope, event: int, stm: Indices, claims: Sequence[Span], most: int) -> list[tuple[Span, int]]:
    """An event's segments that tell most, given the others in the STM, and that no word has claimed.

    Each comes with the thing that it tells of, best first.
    """
    trace = scope.tape(np.array([event])).traces[0]
    segments = word_like_segments(trace)
    segments = segments[covered(segments, claims) <= MOST_CLAIMED_STEPS]
    if not len(stm) or not len(segments):
        return []
    things = np.flatnonzero((scope.owners == event) & (scope.attention > 0.5))
    distances = np.concatenate([scope.distances(channel, things) for channel in scope.evidence.channels])
    distances = np.minimum.reduceat(distances + 1 - scope.attention, scope.first_things, axis=1)
    nearest = stm[np.argsort(distances[:, stm], axis=1, kind="stable")[:, :ALIKE]]
    alike = np.unique(nearest)
    sample = np.concatenate([alike, spread_out(np.setdiff1d(stm, alike, assume_unique=True), OTHERS)])
    # The event itself counts; and until other things have been shown, some are imagined, without the word.
    padding = (0, 0), (1, max(0, FEWEST_EVENTS - 1 - len(stm)))
    fits = np.pad(segment_fits(trace.sounds, segments, scope.tape(sample)), padding)
    seen = [(order[:count, None] == sample).any(axis=0) for order in nearest for count in NEIGHBOURS]
    shown = np.pad(seen, padding).astype(np.float32)
    fits[:, 0] = shown[:, 0] = 1
    nats = mutual_information(within(fits[:, None] - LEAST_FITS[:, None], 0.04), shown).max(axis=1) * fits.shape[1]
    promises = nats.max(axis=1) + EDGE_NATS * trace.edge_chances(segments).sum(axis=1)
    found: list[tuple[Span, int]] = []
    left = nats.max(axis=1) >= LEAST_PROMISE_NATS
    while left.any() and len(found) < most:
        best = np.flatnonzero(left)[promises[left].argmax()]
        start, end = segments[best].tolist()
        found.append(((start, end), things[nats[best].argmax() // len(NEIGHBOURS) % len(things)]))
        left &= covered(segments, [(start, end)]) <= MOST_CLAIMED_STEPS
    return found
