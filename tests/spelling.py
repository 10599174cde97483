"""Events made up from phonemes and numbers, for tests of the memory that should not depend on ear or eye."""

import numpy as np

from cell import Learner
from cell.hearing.phonemes import HOP, INDEX, PHONEMES, VOWELS
from cell.hearing.utterance import Utterance
from cell.sight.things import Thing
from cell.sight.view_set import ViewSet
from cell.sight.vision import DEFAULT_VISION

COLOURS = {"red": "R EH D", "blue": "B L UW", "green": "G R IY N", "yellow": "Y EH L OW"}
SHAPES = {
    **{"dog": "D AO G", "cup": "K AH P", "fish": "F IH SH", "shoe": "SH UW", "horse": "HH AO R S"},
    **{"train": "T R EY N", "mouse": "M AW S", "cheese": "CH IY Z", "jam": "JH AE M", "vase": "V AA Z"},
}
WORDS = {
    **COLOURS,
    **SHAPES,
    **{"doggy": "D AO G IY", "hound": "HH AW N D", "zebra": "Z IY B R AH", "the": "DH AH", "a": "AH", "my": "M AY"},
    **{"look": "L UH K", "at": "AE T", "see": "S IY", "now": "N AW", "here": "HH IH R", "is": "IH Z", "go": "G OW"},
    **{"nice": "N AY S", "that": "DH AE T", "to": "T UW", "where": "W EH R", "what": "W AH T", "again": "AH G EH N"},
    **{
        "ready": "R EH D IY",
        "potato": "P AH T EY T OW",
        "spaghetti": "S P AH G EH T IY",
        "kangaroo": "K AE NG G ER UW",
    },
    **{"car": "K AA R", "carpet": "K AA R P AH T", "star": "S T AA R", "jar": "JH AA R", "dish": "D IH SH"},
    **{"apple": "AE P AH L", "bruno": "B R UW N OW", "this": "DH IH S", "cow": "K AW", "ball": "B AO L"},
    **{"perro": "P EH R OW", "taza": "T AA S AH", "mira": "M IY R AH", "el": "EH L", "aqui": "AH K IY"},
    **{
        "pasta": "P AA S T AH",
        "vista": "V IH S T AH",
        "woof": "W UW F",
        ",": "SIL",
    },
}
FRAMES = ("look at the {}", "see my {} now", "here is a {}", "{} again", "what a nice {}", "that {} is here")
REAL = DEFAULT_VISION.see([np.pad(np.full((40, 40, 3), 200, np.uint8), ((40, 40), (40, 40), (0, 0)))])
OWN_SHARE = 0.16


class Tutor:
    def __init__(self, seed=0, edge_chance=0.7, sure_nats=8, alike=None):
        """`alike` gives, for some phonemes, another that the ear cannot tell from it."""
        self.sure_nats, self.alike = sure_nats, alike or {}
        self.rng, self.learner, self.edge_chance = np.random.default_rng(seed), Learner(), edge_chance

    def say(self, text):
        words = [["SIL"], *(WORDS[word].split() for word in text.split()), ["SIL"]]
        names = [name for word in words for name in word]
        lengths = [self.rng.integers(11, 16) if name in VOWELS else self.rng.integers(7, 10) for name in names]
        bounds = np.cumsum([0, *lengths], dtype=np.int32)
        decoded = np.array([INDEX[name] for name in names], np.uint8)
        logits = self.rng.normal(0, 1, (len(names), len(PHONEMES)))
        logits[np.arange(len(names)), decoded] += self.sure_nats
        for name, like in self.alike.items():
            logits[decoded == INDEX[name], INDEX[like]] += self.sure_nats
        chances = np.repeat(np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True), lengths, axis=0)
        edges = np.zeros(bounds[-1], np.float32)
        edges[bounds[np.cumsum([len(word) for word in words])[:-1]]] = self.edge_chance
        samples = self.rng.normal(0, 0.1, bounds[-1] * HOP).astype(np.float32)
        return Utterance(samples, chances.astype(np.float32), edges, decoded, bounds)

    def show(self, shape, colour="red"):
        """A shape such as "dog 2" is one of a kind: like the others, but not the same."""

        def views(name, like):
            size, length = like.shape[1], np.linalg.norm(like[0].astype(float))
            kind, own = (np.random.default_rng(list(it.encode())).random(size) ** 3 for it in (name.split()[0], name))
            typical = kind + OWN_SHARE * own
            rows = typical * length / np.linalg.norm(typical) + self.rng.normal(0, 1, (3, size))
            return rows.clip(0, 255).astype(np.uint8)

        return ViewSet(views(shape, REAL.shape), views(colour, REAL.colour))

    def teach(self, phrase, shape, colour="red", times=3, frames=FRAMES):
        for frame in np.resize(self.rng.permutation(frames), times):
            self.learner.learn(self.say(frame.format(phrase)), self.show(shape, colour))

    def teach_among(self, text, topics):
        """`topics` gives each shape in view its chance of being the topic."""
        things = [Thing(self.show(shape), topic) for shape, topic in sorted(topics.items(), key=lambda it: -it[1])]
        self.learner.learn(self.say(text), things)

    def teach_shapes(self, shapes, times=3):
        for shape in shapes:
            self.teach(shape, shape, times=times)

    def spell(self, items):
        known = {tuple(phonemes.split()): word for word, phonemes in WORDS.items()}
        return [known.get(item.phonemes, " ".join(item.phonemes)) for item in items]

    def words(self):
        return sorted(self.spell(self.learner.lexicon()))

    def item(self, word):
        (item,) = [item for item in self.learner.lexicon() if self.spell([item]) == [word]]
        return item

    def candidate(self, word):
        (item,) = [item for item in self.learner.known().candidates if self.spell([item]) == [word]]
        return item

    def name(self, shape, colour="red"):
        return " ".join(self.spell(self.learner.name(self.show(shape, colour))))

    def find(self, text, *things):
        return self.learner.find(self.say(text), [self.show(*thing.split()[::-1]) for thing in things])
