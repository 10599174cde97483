"""The records that every profile's memory is made of."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cell.hearing.trace import Trace
from cell.sight.view_set import ViewSet


@dataclass(frozen=True, eq=False)
class AVEvent:
    """An utterance, and the object that was in view."""

    serial: int  # counts from 1 in each memory
    label: str  # the teacher's own id, which is only ever handed back
    trace: Trace
    view_set: ViewSet


@dataclass(frozen=True)
class AVPrototype:
    """A stretch of one event's speech that recurred, paired with that event's view-set."""

    id: int
    serial: int
    start: int  # in steps of the event's trace
    end: int
    promise: float  # what the recurrence filter thought of it; more is better
    clip: tuple[int, int] | None = None  # the 10 ms frames of the event whose sound is kept
    state: Mapping[str, float] = field(default_factory=dict)  # what a profile's consolidation has settled


@dataclass(frozen=True)
class Note:
    """What people have said of a word. It hangs on one of the word's AV-prototypes."""

    praise: int = 0  # each point doubles the word's odds
    caption: str = ""
    forgotten_after: int = 0  # what was heard of the word up to this serial no longer counts
