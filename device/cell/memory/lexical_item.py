"""A word with its meaning, and the evidence for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from cell.arrays import Bytes, Floats, Indices
from cell.memory.av_event import Note
from cell.sight.view_set import Channel, ViewSet

# Why a candidate is not a word: nothing else has been shown; it has been heard too seldom; it is said of
# other things too; another word names the same thing far better; it may be a colour, but was said of one kind
# of thing only; people said that it is wrong; or they forgot it.
Doubt = Literal["no contrast", "too few", "said of others", "outdone", "one kind", "corrected", "forgotten"]

NEAREST_EXEMPLARS = 2  # one lucky match should not decide
MOST_ODDS = 19.0
LEAST_CONFIDENCE = 0.25


@dataclass(frozen=True)
class Stretch:
    """Part of an event's recording."""

    event: str
    start_s: float
    end_s: float


@dataclass(frozen=True)
class Counts:
    """The remembered events, by whether the word was heard and whether its meaning was in view."""

    both: int
    only_heard: int
    only_seen: int
    neither: int


@dataclass(frozen=True, eq=False)
class Surface:
    """Mutual information in bits, over acoustic radii (rows) and visual radii: the paper's Figure 8."""

    acoustic_radii: Floats
    visual_radii: Floats
    bits: Floats


@dataclass(frozen=True, eq=False)
class LexicalItem:
    id: int
    phonemes: tuple[str, ...]
    channel: Channel
    score: float  # mutual information, in bits
    confidence: float  # 0 to 1
    speech: Stretch  # the prototype
    sight: str  # the label of an event that shows the meaning
    counts: Counts = field(repr=False)
    surface: Surface = field(repr=False)
    template: Bytes = field(repr=False)  # the sound, as steps of a trace
    acoustic_radius: float = field(repr=False)
    exemplars: Mapping[int, ViewSet] = field(repr=False)  # by serial, the most typical first
    visual_radius: float = field(repr=False)
    spoken: tuple[int, int, int] = field(repr=False)  # `speech`, as its event's serial and its first and end frames
    clip: int | None = field(default=None, repr=False)  # the key of the clip that holds `speech`
    second_name: bool = field(default=False, repr=False)  # understood, but not spoken while the first is trusted
    first_name: int | None = field(default=None, repr=False)  # the id of the better name, for a second name
    doubtful_radius: float = field(default=1.02, repr=False)  # as far as this, a thing may still be the word's
    caption: str = ""
    doubt: Doubt | None = None  # None for a word that the robot uses
    kin: tuple[int, ...] = field(default=(), repr=False)  # the ids of other items that go if this one is forgotten
    counted: Literal["sentences", "prototypes"] = field(default="sentences", repr=False)  # what `counts` counts


@dataclass(frozen=True)
class WordOrder:
    """How often the teacher put a colour word before a shape word, and after."""

    colour_first: int = 0
    shape_first: int = 0


def nearness(distances: Floats) -> Floats:
    """A thing's distance from a word's meaning, given those from its exemplars along the last axis."""
    few = min(NEAREST_EXEMPLARS, (distances.shape[-1] + 1) // 2)
    return np.asarray(np.sort(distances)[..., :few].mean(axis=-1))


def nearness_of_each(distances: Floats, counts: Indices) -> Floats:
    """`nearness` to each of many words, whose exemplars lie end to end."""
    found, firsts = np.empty(len(counts), np.float32), np.cumsum(counts) - counts
    for count in np.unique(counts):
        found[counts == count] = nearness(distances[firsts[counts == count, None] + np.arange(count)])
    return found


def confidence(odds: float, note: Note) -> float:
    """The odds that the evidence gives a word, moved by reinforcement."""
    odds = min(odds, MOST_ODDS) * 2.0**note.praise
    return round(odds / (1 + odds), 4)
