"""The recurrence filter, simulated on text by exact matching of words."""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass

from cell_host.recurrence.transcripts import UNINTELLIGIBLE, Turn

PUBLISHED = {2: 15.6, 5: 21.6, 20: 27.5}  # percent of groundable words detected, by the size of the STM
# The paper's four classes are names, adjectives, verbs and spatial relations. These are their tags in
# CHILDES, and in Universal Dependencies.
GROUNDABLE_TAGS = frozenset({"n", "n:prop", "n:pt", "adj", "v", "part", "prep", "noun", "propn", "verb", "adp"})

Transcripts = Sequence[Sequence[Turn]]


@dataclass(frozen=True)
class Point:
    """Both figures are percentages of the groundable words that were said."""

    stm: int
    detected: float  # in any transcript
    per_transcript: float  # the mean, with each transcript on its own


def vocabulary(transcripts: Transcripts) -> set[str]:
    return {word for turns in transcripts for turn in turns for word in turn.words} - set(UNINTELLIGIBLE)


def groundable_by_tags(transcripts: Transcripts) -> set[str]:
    """The words that are tagged as of a groundable class more often than not."""
    votes = Counter[str]()
    for turns in transcripts:
        for turn in turns:
            for word, tag in zip(turn.words, turn.tags, strict=False):
                votes[word] += 1 if tag in GROUNDABLE_TAGS else -1
    return set(+votes)


def least_sizes(turns: Sequence[Turn], groundable: Set[str]) -> dict[str, float]:
    """For each groundable word that is said, the smallest STM that ever holds it in two utterances."""
    last: dict[str, int] = {}
    sizes: dict[str, float] = {}
    for at, turn in enumerate(turns):
        for word in groundable & set(turn.words):
            sizes[word] = min(sizes[word], at - last[word] + 1) if word in last else float("inf")
            last[word] = at
    return sizes


def curve(transcripts: Transcripts, groundable: Set[str], largest_stm: int) -> list[Point]:
    each = [sizes for turns in transcripts if (sizes := least_sizes(turns, groundable))]
    pooled: dict[str, float] = defaultdict(lambda: float("inf"))
    for sizes in each:
        for word, size in sizes.items():
            pooled[word] = min(pooled[word], size)

    def percent(sizes: dict[str, float], stm: int) -> float:
        return 100 * sum(size <= stm for size in sizes.values()) / len(sizes)

    return [
        Point(stm, round(percent(pooled, stm), 1), round(sum(percent(sizes, stm) for sizes in each) / len(each), 1))
        for stm in range(2, largest_stm + 1)
    ]
