"""A simulated teacher, who shows toys and talks about them in espeak-ng's voices.

teacher = Teacher(seed=1)
for showing in teacher.lesson(toy_box(), 70):
    learner.learn(showing.sound, showing.pictures)
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cell.arrays import Floats, Picture
from cell.body.espeak import synthesise_text
from cell.body.sim.toys import Toy, photograph

# Of three dozen tried, the network hears the Klatt voices best: it misses the nasals of the others.
VOICES = ("en-us+klatt2", "en-us+benjamin", "en-us+edward")
WORDS_PER_MINUTE = (135, 160)
FRAMES = (
    "look at the {}",
    "this is a {}",
    "here comes my {} again",
    "can you see that {} now",
    "what a nice {}",
    "i have one {} for you",
    "your {} is on top",
    "we found some {} today",
    "that {} was hiding",
    "{} goes here",
)
# None of these is ever used for teaching, so a quiz is made of sentences not met before.
QUESTIONS = ("where is the {}", "find the {} please", "show me a {}", "which is the {}")
LOUDNESS = 0.5  # of what espeak-ng gives, which is nearly full scale
QUIET_SAMPLES = 1600
HISS = 3e-4  # of full scale: no real microphone gives digital silence


@dataclass(frozen=True, eq=False)
class Showing:
    """One event. The learner is given `sound` and `pictures`; `toy` and `text` are for whoever marks it."""

    toy: Toy
    text: str
    sound: Floats
    pictures: list[Picture]


class Teacher:
    """`synonyms` gives a term further names, used as often as its own: `{"ball": ["marble"]}`."""

    def __init__(
        self,
        seed: int = 0,
        *,
        colour_first: bool = True,
        synonyms: Mapping[str, Sequence[str]] | None = None,
        voices: Sequence[str] = VOICES,
    ) -> None:
        self.rng = np.random.default_rng(seed)
        self.colour_first, self.synonyms, self.voices = colour_first, synonyms or {}, voices

    def _pick(self, choices: Sequence[str]) -> str:
        return choices[int(self.rng.integers(len(choices)))]

    def phrase(self, toy: Toy, *, colour: bool = True, shape: bool = True) -> str:
        terms = [term for term, wanted in ((toy.colour, colour), (toy.shape, shape)) if wanted]
        names = [self._pick([term, *self.synonyms.get(term, ())]) for term in terms]
        return " ".join(names if self.colour_first else names[::-1])

    def sentence(self, toy: Toy, *, colour: bool = True, shape: bool = True) -> str:
        return self._pick(FRAMES).format(self.phrase(toy, colour=colour, shape=shape))

    def question(self, toy: Toy, *, colour: bool = True, shape: bool = True) -> str:
        return self._pick(QUESTIONS).format(self.phrase(toy, colour=colour, shape=shape))

    def say(self, text: str) -> Floats:
        """The text in one of the teacher's voices, at a speed that varies, with a moment's quiet on each side."""
        spoken = synthesise_text(text, self._pick(self.voices), int(self.rng.integers(*WORDS_PER_MINUTE)))
        padded = np.pad(spoken * LOUDNESS, QUIET_SAMPLES)
        return np.asarray(padded + HISS * self.rng.standard_normal(len(padded), np.float32), np.float32)

    def show(self, toy: Toy, text: str | None = None, views: int = 5) -> Showing:
        text = text or self.sentence(toy)
        return Showing(toy, text, self.say(text), photograph(toy, self.rng, views))

    def plan(self, toys: Sequence[Toy], count: int, per_toy: int = 2) -> Iterator[tuple[Toy, str]]:
        """`count` sentences, `per_toy` in a row about each toy; the toy whose terms were heard least comes next."""
        heard = dict.fromkeys((term for toy in toys for term in (toy.shape, toy.colour, toy.name)), 0)
        for index in range(count):
            if index % per_toy == 0:
                shuffled = [toys[place] for place in self.rng.permutation(len(toys)).tolist()]
                toy = min(shuffled, key=lambda toy: (heard[toy.shape], heard[toy.name], heard[toy.colour]))
                for term in (toy.shape, toy.colour, toy.name):
                    heard[term] += 1
            yield toy, self.sentence(toy)

    def lesson(self, toys: Sequence[Toy], count: int, per_toy: int = 2, views: int = 5) -> Iterator[Showing]:
        for toy, text in self.plan(toys, count, per_toy):
            yield self.show(toy, text, views)
