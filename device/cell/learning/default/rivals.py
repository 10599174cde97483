"""Which words mean the things that others mean."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from cell.arrays import Floats, Indices
from cell.learning.default.scope import spread_out
from cell.memory.evidence import Evidence
from cell.memory.lexical_item import nearness
from cell.memory.ltm import LongTermMemory
from cell.memory.word import Meaning, Word

SAME_THING = (0.65, 0.7)  # two sightings of one thing are as near as a word's own are, within these bounds
NAMED_SHARE = 0.35  # a rival was said of a word's things at least this often, beside the word; fewer may be mishearings
FEWEST_NAMINGS = 3  # or once for each of the word's occasions, if that is less, but at least this often
FAR_OFTENER = 4  # a name that comes up this much more often need only be of the same kind of thing
MOST_COMPARED, MOST_NEIGHBOURS = 32, 8


def referents_of(evidence: Evidence, words: Sequence[Word]) -> Indices:
    """The things that some words keep as examples, as `evidence` counts them."""
    numbers = chain.from_iterable(chain.from_iterable(word.meaning.referents for word in words))
    serials, places = np.fromiter(numbers, np.intp).reshape(-1, 2).T
    return np.asarray(evidence.first_things[np.searchsorted(evidence.serials, serials)] + places)


def border(meaning: Meaning) -> float:
    """The distance from a word's referents that parts things like its own from others."""
    return (meaning.gap[0] + min(meaning.gap[1], meaning.reach)) / 2


def near_meanings(ltm: LongTermMemory, things: Indices, channel: str) -> list[tuple[Word, Floats]]:
    """The accepted words of a channel that may mean some of the things, each with their distances from its meaning."""
    if not (words := [word for word in ltm.words.values() if word.accepted and word.meaning.channel == channel]):
        return []
    referents = referents_of(ltm.evidence, words)
    distances = ltm.evidence.distances(channel, things, referents)
    ends = np.cumsum([0, *(len(word.meaning.referents) for word in words)])
    near = np.minimum.reduceat(distances.min(axis=0), ends[:-1]) < [word.meaning.reach for word in words]
    return [(words[at], nearness(distances[:, ends[at] : ends[at + 1]])) for at in np.flatnonzero(near)]


def named_otherwise(word: Word, ltm: LongTermMemory, things: Indices) -> Floats:
    """Each thing's distance from the nearest meaning that is like a word's, and yet is of other things."""
    evidence, channel = ltm.evidence, word.meaning.channel
    near = (other for other, _ in near_meanings(ltm, referents_of(evidence, [word]), channel) if other.id != word.id)
    others = [other for other in near if other.id not in word.rivals and word.id not in other.rivals][:MOST_NEIGHBOURS]
    distances = (nearness(evidence.distances(channel, referents_of(evidence, [other]), things).T) for other in others)
    return np.asarray(np.min([np.full(len(things), np.inf), *distances], axis=0), np.float32)


def said_of(word: Word, evidence: Evidence) -> Indices:
    """In each remembered hearing, the thing that is nearest to the word's meaning."""
    events = np.flatnonzero(np.isin(evidence.serials, list(word.meaning.hearings)))
    things = evidence.things_of(events)
    distances = nearness(evidence.distances(word.meaning.channel, referents_of(evidence, [word]), things).T)
    owners = np.searchsorted(evidence.first_things, things, side="right")
    order = np.lexsort((distances, owners))
    return np.asarray(things[order][np.diff(owners[order], prepend=-1) > 0])


def rivals(word: Word, ltm: LongTermMemory) -> tuple[int, ...]:
    """The ids of other words that were said of the very things that this one was, and not just of their like."""
    evidence, channel = ltm.evidence, word.meaning.channel
    mine = spread_out(said_of(word, evidence), MOST_COMPARED)
    same_thing = np.quantile(np.sort(evidence.distances(channel, mine, mine))[:, min(1, len(mine) - 1)], 0.75)
    needed = min(NAMED_SHARE * len(word.meaning.hearings), max(FEWEST_NAMINGS, word.meaning.occasions))

    def names_them(other: Word, nearnesses: Floats) -> bool:
        far_oftener = other.meaning.occasions >= FAR_OFTENER * word.meaning.occasions
        if far_oftener and np.median(nearnesses) <= border(other.meaning):
            return True
        distances = evidence.distances(channel, mine, said_of(other, evidence)).min(axis=0)
        return bool((distances <= np.clip(same_thing, *SAME_THING)).sum() >= needed)

    near = near_meanings(ltm, referents_of(evidence, [word]), channel)
    return tuple(
        sorted(other.id for other, nearnesses in near if other.id != word.id and names_them(other, nearnesses))
    )
