"""The thread that learns. Nothing else waits for it, or for the disk."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from cell import Learner, LexicalItem
from cell.body.parts import Health
from cell.errors import CellError
from cell.hearing.utterance import Utterance
from cell.robot.crew import Crew
from cell.robot.recorder import Recorder
from cell.sight.figure import Picture

RETRY_S = 5.0
EVENTS_HELD = 100  # while the disk is full; they take about 100 MB at the very most
WELL = Health(True, "keeping what it learns")


@dataclass(frozen=True, eq=False)
class Event:
    utterance: Utterance
    views: tuple[Picture, ...]


class Student:
    def __init__(
        self, learner: Learner, recorder: Recorder | None, crew: Crew, learned: Callable[[LexicalItem], None]
    ) -> None:
        self._learner, self._recorder, self._crew, self._learned = learner, recorder, crew, learned
        self._events: deque[Event] = deque()
        self._held: deque[Event] = deque(maxlen=EVENTS_HELD)
        self._verdicts: deque[tuple[int, bool]] = deque()
        self._prototypes: set[int] | None = None  # of the words; a word's id moves when it finds a better one
        self.bell = threading.Event()
        self.health = WELL
        self.thinking_since_s: float | None = None

    def study(self, event: Event) -> None:
        self._events.append(event)
        self.bell.set()

    def judge(self, item_id: int, right: bool) -> None:
        self._verdicts.append((item_id, right))
        self.bell.set()

    def step(self) -> None:
        self.catch_up()
        self._crew.doze(self.bell, RETRY_S)

    def catch_up(self) -> None:
        if self._prototypes is not None and not (self._events or self._held or self._verdicts):
            return
        self.thinking_since_s = self._crew.now()
        faults: list[Health] = []
        while self._events:
            self._held.append(self._events.popleft())
        for event in list(self._held):
            with _noting(faults):
                self._learn(event)
        while self._verdicts:
            item_id, right = self._verdicts.popleft()
            with _noting(faults):
                if any(item_id in item.prototypes for item in self._learner.lexicon()):  # it may have been forgotten
                    self._learner.reinforce(item_id, right)
        with _noting(faults):
            items = self._learner.lexicon()
            for item in items:
                if self._prototypes is not None and self._prototypes.isdisjoint(item.prototypes):
                    self._learned(item)
            self._prototypes = {each for item in items for each in item.prototypes}
        self.health, self.thinking_since_s = faults[0] if faults else WELL, None

    def _learn(self, event: Event) -> None:
        view_set = self._learner.vision.see(event.views)
        label = self._recorder.next_id() if self._recorder else None
        if view_set:
            self._learner.learn(event.utterance, view_set, label=label)
        self._held.remove(event)
        if view_set and self._recorder and label:
            self._recorder.add(label, event.utterance.samples, event.views)


@contextmanager
def _noting(faults: list[Health]) -> Iterator[None]:
    try:
        yield
    except CellError as error:
        faults.append(Health(False, str(error)))
    except OSError as error:
        faults.append(Health(False, f"the lesson cannot be recorded: {error.strerror}"))
