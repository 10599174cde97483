"""Whether the teacher says "yellow ball" or "ball yellow", from where the words have been heard."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product

from cell.memory.lexical_item import WordOrder
from cell.memory.word import Span, Word

ADJACENT_STEPS = 7  # no word fits in between
ADJACENT_WEIGHT = 4  # "the ball is yellow" says less about order than "yellow ball" does
NEARLY_ALWAYS = 0.75


def order_of(words: Iterable[Word]) -> WordOrder:
    names: dict[int, list[Span]] = defaultdict(list)
    others: dict[int, list[Span]] = defaultdict(list)
    for word in words:
        for serial, span in word.meaning.hearings.items():
            (names if word.meaning.channel == "shape" else others)[serial].append(span)
    counts = [0, 0]
    for serial in names.keys() & others.keys():
        for name, other in product(names[serial], others[serial]):
            first, second = sorted((name, other))
            counts[name < other] += ADJACENT_WEIGHT if second[0] - first[1] <= ADJACENT_STEPS else 1
    return WordOrder(*counts)


def times_running_into(one: Word, other: Word) -> int:
    """The events in which the first word ends about where the second starts."""
    firsts, seconds = one.meaning.hearings, other.meaning.hearings
    return sum(abs(seconds[at][0] - firsts[at][1]) <= ADJACENT_STEPS for at in firsts.keys() & seconds.keys())


def always_precedes(one: Word, other: Word) -> bool:
    """Whether nearly every hearing of either word is one in which the first runs into the second."""
    return times_running_into(one, other) >= NEARLY_ALWAYS * max(len(each.meaning.hearings) for each in (one, other))
