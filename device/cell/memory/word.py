"""The lasting record of a word, or of a candidate for one."""

from collections.abc import Mapping
from dataclasses import dataclass

from cell.arrays import Bytes, Floats
from cell.memory.lexical_item import Counts

Span = tuple[int, int]  # start and end, in steps of a trace
Referent = tuple[int, int]  # an event's serial, and a place among its things


@dataclass(frozen=True, eq=False)
class Sound:
    """The mean of a word's hearings."""

    template: Bytes
    wholeness: float  # how like one whole word it is, in log odds
    flattery: Mapping[int, float]  # by serial, how much better a hearing fits for having helped to make the template
    hearing_count: int  # when it was made
    event_count: int
    may_be_two: bool = False  # the network hears an edge inside it, as in "red ball"


@dataclass(frozen=True, eq=False)
class Meaning:
    """What a sound says about the things in view, at the radii where it says most."""

    channel: str
    nats: float
    least_fit: float  # its reach in sound
    usual_fit: tuple[float, float]  # the mean and deviation of its hearings' fits
    reach: float  # in sight
    gap: tuple[float, float]  # from its referents: how far its own other things are, and how near any other thing
    referents: tuple[Referent, ...]  # the things that it was said of, the most typical first
    hearings: Mapping[int, Span]  # by serial, where it was heard with its meaning in view
    counts: Counts
    surface: Floats  # nats, for each least fit and reach that was tried
    occasions: float  # hearings, with a burst of them counted as one
    one_kind: bool = False  # it was said of things that are alike on every channel, so it may be their colour
    apart: float = 1.3  # from its referents, how far the usual other thing is


@dataclass(frozen=True)
class Prototype:
    """The hearing that stands for a word, and the phonemes that all its hearings agree on."""

    serial: int
    first_frame: int
    end_frame: int
    phonemes: tuple[str, ...]

    @property
    def frames(self) -> tuple[int, int, int]:
        return self.serial, self.first_frame, self.end_frame


@dataclass(frozen=True, eq=False)
class Word:
    id: int
    sound: Sound
    meaning: Meaning
    prototype: Prototype
    revised: int  # the serial of the event at which its evidence was last counted
    accepted: bool = False  # its information has paid for it
    since: int = 0  # it was forgotten at this serial, and then taught afresh
    rivals: tuple[int, ...] = ()  # the ids of other words for the things that it was said of
