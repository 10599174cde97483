"""Simulated time, which passes as fast as the work can be done."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(eq=False)
class _Sleeper:
    until_s: float
    event: threading.Event | None
    turn: threading.Lock = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        self.turn.acquire()


class FastClock:
    """Threads take turns, and time jumps ahead when all of them wait. So a run is the same on any machine.

    Only the thread that made the clock, and those from `start`, may wait on it, and none while it holds a lock.
    """

    def __init__(self) -> None:
        self._now_s = 0.0
        self._sleepers: list[_Sleeper] = []

    def now(self) -> float:
        return self._now_s

    def sleep(self, duration_s: float) -> None:
        self._wait(_Sleeper(self._now_s + max(duration_s, 0), None))

    def wait(self, event: threading.Event, timeout_s: float) -> bool:
        self._wait(_Sleeper(self._now_s + max(timeout_s, 0), event))
        return event.is_set()

    def start(self, name: str, work: Callable[[], None]) -> None:
        sleeper = _Sleeper(self._now_s, None)

        def in_turn() -> None:
            sleeper.turn.acquire()
            try:
                work()
            finally:
                self._hand_over()

        self._sleepers.append(sleeper)
        threading.Thread(target=in_turn, name=name, daemon=True).start()

    def _wait(self, sleeper: _Sleeper) -> None:
        self._sleepers.append(sleeper)
        self._hand_over()
        sleeper.turn.acquire()

    def _hand_over(self) -> None:
        woken = next((each for each in self._sleepers if each.event and each.event.is_set()), None)
        if woken is None:
            woken = min(self._sleepers, key=lambda each: each.until_s)
            self._now_s = woken.until_s
        self._sleepers.remove(woken)
        woken.turn.release()
