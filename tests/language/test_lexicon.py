from itertools import product

import pytest

from tests.spelling import Tutor

SHAPES, COLOURS = ["cup", "dog", "fish", "shoe"], ["red", "blue", "yellow"]


def taught(phrase):
    """Every pair but the yellow dog."""
    tutor = Tutor()
    for colour, shape in product(COLOURS, SHAPES):
        if (colour, shape) != ("yellow", "dog"):
            tutor.teach(phrase.format(colour=colour, shape=shape), shape, colour, times=2)
    return tutor


@pytest.fixture(scope="module")
def tutor():
    return taught("{colour} {shape}")


def test_each_word_goes_to_its_own_channel(tutor):
    channels = {word: tutor.item(word).channel for word in tutor.words()}
    assert channels == dict.fromkeys(SHAPES, "shape") | dict.fromkeys(COLOURS, "colour")


def test_a_pair_never_seen_is_named_in_the_teacher_s_order(tutor):
    assert tutor.name("dog", "yellow") == "yellow dog"
    assert taught("{shape} {colour}").name("dog", "yellow") == "dog yellow"


def test_it_says_only_what_it_knows(tutor):
    assert tutor.name("vase", "blue") == "blue"
    assert tutor.name("cup", "green") == "cup"
    assert tutor.name("vase", "green") == ""


@pytest.mark.parametrize(
    ("question", "answer"),
    [("where is the yellow dog now", 2), ("look at my red dog", 0), ("where is a cup", 1), ("see that blue", 3)],
)
def test_it_finds_single_words_and_pairs_inside_a_sentence(tutor, question, answer):
    assert tutor.find(question, "red dog", "yellow cup", "yellow dog", "blue fish") == answer


def test_it_does_not_know_a_word_that_it_was_never_taught(tutor):
    assert tutor.find("where is the zebra", "red dog", "yellow cup") is None


def test_it_does_not_pick_something_else_when_the_thing_is_not_there(tutor):
    assert tutor.find("where is the fish", "red dog", "yellow cup") is None
