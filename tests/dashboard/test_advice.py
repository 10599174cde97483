import json
from dataclasses import replace
from typing import get_args

from cell import Learner
from cell.body.sim.teacher import Teacher
from cell.body.sim.toys import Toy
from cell.dashboard.advice import advice, evidence
from cell.dashboard.words import lexicon_section
from cell.memory.lexical_item import Counts, Doubt


def test_a_robot_shown_one_toy_asks_for_another(espeak):
    with Learner() as learner:
        for toy, sentences in ((Toy("red", "fish"), 6), (Toy("red", "star"), 1)):
            for showing in Teacher().lesson([toy], sentences, views=3):
                learner.learn(showing.sound, showing.pictures)
            assert not learner.lexicon()
            told = json.loads(lexicon_section(learner).latest()[1])
            assert "I can tell them apart" in (told["nearly"][0]["advice"] if told["nearly"] else told["first_steps"])
        assert told["nearly"]


def test_each_doubt_has_advice_of_its_own_and_a_word_has_none(learner):
    word = learner.lexicon()[0]
    assert not advice(word)
    assert len({advice(replace(word, doubt=doubt)) for doubt in get_args(Doubt)} - {""}) == len(get_args(Doubt))


def test_advice_follows_the_counts(learner):
    nearly = replace(learner.lexicon()[0], channel="shape", doubt="too few", counts=Counts(2, 0, 0, 9))
    assert evidence(nearly) == "I heard it twice with this shape, and never with anything else."
    assert advice(nearly).startswith("Say it again")
    seldom = replace(nearly, counts=Counts(3, 1, 8, 9))
    assert evidence(seldom) == "I heard it 3 times with this shape, and once with other things."
    assert "say it more often" in advice(seldom)
    assert "other things too" in advice(replace(seldom, doubt="said of others"))
    assert "already have names" in advice(replace(nearly, doubt="said of others"))
    assert "Show me something else" in advice(replace(nearly, doubt="no contrast", counts=Counts(5, 0, 0, 1)))
    assert "Say it slowly" in advice(replace(nearly, doubt="no contrast", counts=Counts(5, 0, 0, 20)))
