"""Explaining away: the stretches of speech that words and good candidates account for."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from cell.learning.default.score import hold
from cell.memory.word import Span, Word

ENCROACHING_SHARE = 0.25  # of a word's length: more than a sound that two neighbours share
# A stretch also goes to a word, or a good candidate, that usually fits far better: by this many times its own misfit,
# and a little. So "pear" is not held against "bear".
LEAST_NATS, MISFITS, LEAST_CLOSER = 2.5, 1.5, 0.02


def overlap(one: Span, other: Span) -> int:
    return max(0, min(one[1], other[1]) - max(one[0], other[0]))


class Claims:
    def __init__(self, words: Iterable[Word]) -> None:
        self._by_serial: dict[int, dict[int, tuple[float, float, Span]]] = defaultdict(dict)
        for word in words:
            self.add(word)

    def add(self, word: Word) -> None:
        if word.accepted or word.meaning.nats > LEAST_NATS:
            worth, usual = hold(word.sound, word.meaning.nats) if word.accepted else -np.inf, word.meaning.usual_fit[0]
            for serial, span in word.meaning.hearings.items():
                self._by_serial[serial][word.id] = worth, usual - MISFITS * (1 - usual) - LEAST_CLOSER, span

    def remove(self, word: Word) -> None:
        for serial in word.meaning.hearings:
            self._by_serial[serial].pop(word.id, None)

    def on(self, serial: int, better_than: float = -np.inf, fit: float = 1) -> list[Span]:
        """The stretches of an event that go to words of more than some hold, or of clearly more than some fit."""
        claims = self._by_serial[serial].values()
        return [span for worth, beaten_fit, span in claims if worth > better_than or fit < beaten_fit]

    def steps_of(self, serial: int, span: Span, better_than: float, fit: float = 1) -> int:
        return sum(overlap(span, theirs) for theirs in self.on(serial, better_than, fit))

    def encroach_on(self, hearings: Mapping[int, Span], worth: float) -> bool:
        """Whether better words account for part of some hearings."""
        shared = sum(self.steps_of(serial, span, worth) for serial, span in hearings.items())
        return shared > ENCROACHING_SHARE * sum(end - start for start, end in hearings.values())
