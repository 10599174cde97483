"""A simulated teacher at the simulated robot's table. It reaches the robot only through sound and sight."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from os import PathLike

import numpy as np

from cell import Learner
from cell.body.settings import SIMULATED, ArmSettings, CameraSettings, Settings, TurntableSettings
from cell.body.sim import Simulator
from cell.body.sim.clock import FastClock
from cell.body.sim.teacher import Teacher
from cell.body.sim.toys import Hand, Toy
from cell.robot.listener import TURN_PAUSE_S
from cell.robot.robot import Robot
from cell.robot.status import Mode, Said

SENTENCES = 70  # the paper's robot learned 12 terms from this many
PLACES_MM = ((-45, -55), (-45, 55), (45, -55), (45, 55))
WAKING_S = 5.0  # the arm unfolds slowly
POLL_S = 0.1
TURN_S = 0.5  # the teacher leaves this much quiet on each side of the robot's speech
ANSWER_TIMEOUT_S = 8.0
LOOK_S = 1.2  # after an answer, the time that the teacher gives the gaze to arrive

LAPTOP = replace(
    SIMULATED,
    camera=CameraSettings("sim", width=320, height=240),
    arm=ArmSettings("none"),
    turntable=TurntableSettings("none"),
)

Action = Callable[[], object]


class Classroom:
    """Each call returns when the teacher has finished, and the robot has had its turn."""

    def __init__(self, robot: Robot, simulator: Simulator, teacher: Teacher) -> None:
        self.robot, self.simulator, self.teacher = robot, simulator, teacher
        self.spoken: deque[str] = deque(maxlen=1000)

    def place(self, toys: Sequence[Toy]) -> None:
        """Lay out up to four toys, each at a new angle and size, and roughly in its place."""
        rng, laid = self.teacher.rng, []
        for toy, middle in zip(toys, PLACES_MM if len(toys) > 1 else [(0, 0)], strict=False):
            x_mm, y_mm = (middle + rng.uniform(-4, 4, 2)).tolist()
            # The places are the teacher's, whichever way the turntable has been left.
            at = complex(x_mm, y_mm) * np.exp(-1j * np.radians(self.simulator.turntable.angle_deg))
            laid.append(
                replace(toy, x_mm=at.real, y_mm=at.imag, turn_deg=rng.uniform(0, 360), size=rng.uniform(0.9, 1.1))
            )
        self.robot.note(f"Teacher puts down: {', '.join(toy.name for toy in toys) or 'nothing'}")
        self.simulator.room.place(laid)
        self.robot.threads.rest(TURN_S)

    def hold(self, toy: Toy | None) -> None:
        """Hold a toy up and turn it about, until the next action with the hands. None takes the hand away."""
        self.robot.note(f"Teacher holds up: {toy.name if toy else 'nothing'}")
        self.simulator.room.hold(toy and replace(toy, turn_deg=self.teacher.rng.uniform(0, 360)))

    def point_at(self, toy: Toy) -> None:
        """At one of the toys on the table, until the next action with the hands."""
        room = self.simulator.room
        lying = next(each for each in room.toys if each.name == toy.name)
        room.hold(None)
        room.hand = Hand(lying.x_mm, lying.y_mm, pointing=True)
        self.robot.threads.rest(TURN_S)

    def say(self, text: str) -> None:
        self._utter(text)
        self.listen(TURN_PAUSE_S + 2 * POLL_S)

    def listen(self, for_s: float) -> None:
        """Keep quiet, and let the robot finish whatever it begins to say meanwhile."""
        self.robot.threads.rest(for_s)
        self._let_it_speak()

    def ask(self, text: str) -> Said | None:
        """Put a question in a conversation. None if the robot does not answer."""
        self._let_it_speak()
        before = self.robot.status.answer
        self._utter(text)
        answer = self._next_answer(before)
        self.listen(TURN_S)
        return answer

    def enter(self, mode: Mode) -> None:
        if self.robot.status.mode is not mode:
            self.place([])
            self.robot.set_mode(mode)
            self.robot.threads.rest(2 * TURN_S)

    def lesson(self, toys: Sequence[Toy], sentences: int = SENTENCES, *, held: bool = False) -> Iterator[Action]:
        """One action a sentence. Each toy is put down, or else `held` up."""
        shown = None
        for toy, text in self.teacher.plan(toys, sentences):
            yield partial(self._teach, toy if toy is not shown else None, text, held)
            shown = toy

    def ask_name(self, toy: Toy) -> Said | None:
        """Show a toy in generation mode. None if the robot says nothing."""
        self.enter(Mode.GENERATION)
        before = self.robot.status.answer
        self.place([toy])
        answer = self._next_answer(before)
        self.listen(TURN_S)
        return answer

    def ask_for(self, toys: Sequence[Toy], text: str) -> Toy | None:
        """Lay toys out in understanding mode, and ask. Gives the toy that the robot then looks at, if it answers."""
        self.enter(Mode.UNDERSTANDING)
        self.place(toys)
        before = self.robot.status.answer
        self._utter(text)
        answer = self._next_answer(before)
        self.robot.threads.rest(LOOK_S)
        gazed_at = self.simulator.gazed_at()
        self._let_it_speak()
        return gazed_at if answer and answer.items else None

    def arrangement(self, toys: Sequence[Toy], wanted: Toy) -> list[Toy]:
        """Up to four toys, where one other has the wanted one's colour and one its shape, so both words count."""
        rng = self.teacher.rng
        others = [toys[at] for at in rng.permutation(len(toys)).tolist() if toys[at] != wanted]
        rivals = [
            [toy for toy in others if getattr(toy, term) == getattr(wanted, term)][:1] for term in ("colour", "shape")
        ]
        chosen = list(dict.fromkeys([wanted, *rivals[0], *rivals[1], *others]))[: len(PLACES_MM)]
        return [chosen[at] for at in rng.permutation(len(chosen))]

    def _teach(self, toy: Toy | None, text: str, held: bool) -> None:
        if toy and held:
            self.hold(toy)
        elif toy:
            self.place([toy])
        self.say(text)

    def _utter(self, text: str) -> None:
        self._let_it_speak()
        self.spoken.append(text)
        self.robot.note(f"Teacher says: {text}")
        self.robot.threads.rest(self.simulator.room.play(self.teacher.say(text)))

    def _next_answer(self, before: Said | None) -> Said | None:
        self._until(lambda: self.robot.status.answer not in (before, None))
        return None if (answer := self.robot.status.answer) is before else answer

    def _let_it_speak(self) -> None:
        if self.robot.status.speaking:
            self._until(lambda: not self.robot.status.speaking)
            self.robot.threads.rest(TURN_S)

    def _until(self, condition: Callable[[], bool]) -> None:
        threads = self.robot.threads
        deadline_s = threads.now() + ANSWER_TIMEOUT_S
        while not condition() and threads.now() < deadline_s and not threads.stopping.is_set():
            threads.rest(POLL_S)


@contextmanager
def simulated_classroom(
    memory: str | PathLike[str] | None = None, settings: Settings = LAPTOP, *, seed: int = 0, asks: bool = True
) -> Iterator[Classroom]:
    """A robot in conversation and its teacher, in simulated time, which passes only while this thread waits."""
    simulator = Simulator(settings, FastClock())
    with (
        Learner(memory) as learner,
        Robot(simulator.body, learner, settings, mode=Mode.CONVERSATION, asks=asks) as robot,
    ):
        robot.threads.rest(WAKING_S)
        yield Classroom(robot, simulator, Teacher(seed))
