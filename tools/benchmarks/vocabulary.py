"""How fast words are learned, and how many one memory holds, with the simulated teacher.

    python -m tools.benchmarks.vocabulary [LESSON...]

Each lesson that is given is also taught with its pictures shuffled, when it should teach nothing.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from cell import Learner, LexicalItem
from cell.body.sim.teacher import Teacher
from cell.body.sim.toys import COLOURS, SHAPES, Toy, photograph, toy_box
from cell.files.lesson import read_lesson
from cell.teaching import teach

CURVE_SENTENCES = (10, 20, 30, 40, 50, 70)
QUESTIONS = 100


class Pupil:
    """A learner, with a note of what each event showed so that its answers can be marked."""

    def __init__(self, seed: int) -> None:
        self.learner, self.teacher = Learner(), Teacher(seed)
        self._shown: dict[str, Toy] = {}

    def teach(self, toy: Toy, text: str) -> None:
        showing, label = self.teacher.show(toy, text), str(len(self._shown))
        self._shown[label] = toy
        self.learner.learn(showing.sound, showing.pictures, label=label)

    def _terms(self, items: Sequence[LexicalItem]) -> list[str]:
        return [getattr(self._shown[item.sight], item.channel) for item in items]

    def name(self, toy: Toy) -> list[str]:
        return self._terms(self.learner.name(photograph(toy, self.teacher.rng, 3)))

    def finds(self, toy: Toy, others: Sequence[Toy], *, colour: bool = True, shape: bool = True) -> bool:
        sound = self.teacher.say(self.teacher.question(toy, colour=colour, shape=shape))
        choices = [photograph(each, self.teacher.rng, 1) for each in (*others, toy)]
        return self.learner.find(sound, choices) == len(others)

    def can_use(self, toy: Toy, channel: str, toys: Sequence[Toy]) -> bool:
        """It says the term of a new view, and finds the toy by that term alone among three that lack it."""
        term = getattr(toy, channel)
        others = [each for each in toys if getattr(each, channel) != term]
        chosen = [others[at] for at in self.teacher.rng.permutation(len(others))[:3]]
        return term in self.name(toy) and self.finds(toy, chosen, colour=channel == "colour", shape=channel == "shape")


def curve(seed: int) -> list[int]:
    """How many of 8 shapes and 4 colours it can use, after each of CURVE_SENTENCES."""
    pupil, toys, counts = Pupil(seed), toy_box(), []
    examples = {(channel, getattr(toy, channel)): toy for toy in toys for channel in ("shape", "colour")}
    for heard, (toy, text) in enumerate(pupil.teacher.plan(toys, CURVE_SENTENCES[-1]), 1):
        pupil.teach(toy, text)
        if heard in CURVE_SENTENCES:
            counts.append(sum(pupil.can_use(toy, channel, toys) for (channel, _), toy in examples.items()))
    return counts


def after_three_sentences(seed: int) -> list[bool]:
    """For each new shape after the first three, whether it can be used straight after its third sentence."""
    pupil, usable = Pupil(seed), []
    toys = [Toy(COLOURS[0], SHAPES[at]) for at in pupil.teacher.rng.permutation(len(SHAPES))[:13]]
    for count, toy in enumerate(toys):
        for _ in range(3):
            pupil.teach(toy, pupil.teacher.sentence(toy, colour=False))
        if count >= 3:
            usable.append(pupil.can_use(toy, "shape", toys[:count]))
    return usable


def fifty_words(seed: int) -> tuple[float, float]:
    """The shares of pairs that it names and finds, after 400 sentences about 40 shapes in 10 colours."""
    pupil, toys = Pupil(seed), toy_box(40, 10)
    for toy, text in pupil.teacher.plan(toys, 400):
        pupil.teach(toy, text)
    named = found = 0
    for _ in range(QUESTIONS):
        toy, other = (toys[at] for at in pupil.teacher.rng.permutation(len(toys))[:2])
        near = dict.fromkeys([Toy(toy.colour, other.shape), Toy(other.colour, toy.shape), other])
        named += pupil.name(toy) == [toy.colour, toy.shape]
        found += pupil.finds(toy, [each for each in near if each != toy])
    return named / QUESTIONS, found / QUESTIONS


def words_by_chance(lesson: Path, seed: int) -> int:
    events = read_lesson(lesson)
    order = np.random.default_rng(seed).permutation(len(events))
    shuffled = [replace(event, image_names=events[at].image_names) for event, at in zip(events, order, strict=True)]
    with Learner() as learner:
        teach(learner, shuffled)
        return len(learner.lexicon())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--teachers", type=int, default=3, help="how many seeds to average over")
    parser.add_argument("lessons", nargs="*", type=Path, metavar="LESSON")
    args = parser.parse_args()
    seeds = range(100, 100 + args.teachers)
    print("sentences heard ", *(f"{each:5}" for each in CURVE_SENTENCES))
    print("terms of 12 used", *(f"{each:5.1f}" for each in np.mean([curve(seed) for seed in seeds], axis=0)))
    print(f"usable after three sentences: {np.mean([after_three_sentences(seed) for seed in seeds]):.0%}")
    print("50 words: named {:.0%}, found {:.0%}".format(*np.mean([fifty_words(seed) for seed in seeds], axis=0)))
    for lesson in args.lessons:
        print(f"{lesson}, shuffled: {words_by_chance(lesson, seeds[0])} words")


if __name__ == "__main__":
    main()
