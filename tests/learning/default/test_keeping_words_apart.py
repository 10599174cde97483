from dataclasses import replace

import pytest

from tests.spelling import Tutor

FOUR = ["cup", "dog", "fish", "shoe"]


def taught(*shapes, rounds=2):
    tutor = Tutor()
    for _ in range(rounds):
        tutor.teach_shapes(shapes)
    return tutor


@pytest.mark.parametrize("pair", [("car", "carpet"), ("carpet", "car"), ("star", "car"), ("pasta", "vista")])
def test_names_that_begin_or_end_alike_are_two_words(pair):
    tutor = taught(*pair, "fish", "shoe")
    assert tutor.words() == sorted([*pair, "fish", "shoe"])
    assert [tutor.find(f"where is the {word}", *pair) for word in pair] == [0, 1]


def test_a_rhyme_that_was_never_taught_finds_nothing():
    tutor = taught("star", "fish", "cup", "dog", rounds=3)
    assert [tutor.find(f"where is the {word}", "star", "fish") for word in ("jar", "dish", "fish")] == [None, None, 1]


@pytest.mark.parametrize("frame", ["{0} {0}", "this is a {0}"])
def test_a_name_said_twice_running_or_always_in_one_frame_is_the_name_alone(frame):
    tutor, shapes = Tutor(), ["apple", "dog", "fish"]
    for shape in shapes * 2:
        tutor.teach(shape, shape, frames=[frame])
    assert tutor.words() == shapes


def test_a_name_heard_with_one_toy_is_not_taken_for_its_colour():
    tutor = Tutor()
    for shape, colour in zip(FOUR, ("red", "blue", "green", "yellow"), strict=True):
        tutor.teach(shape, shape, colour, times=5)
    assert [tutor.name("cup", "blue"), tutor.name("vase", "red")] == ["cup", ""]


def test_a_colour_seen_on_one_toy_waits_for_another_and_does_not_take_the_toy_s_name():
    tutor = Tutor()
    for colour, shape in (("red", "ball"), ("blue", "star"), ("red", "fish")):
        tutor.teach(f"{colour} {shape}", shape, colour, times=4)
    tutor.teach("blue", "star", "blue", times=10)
    assert tutor.name("star", "blue") == "star"
    assert tutor.candidate("blue").doubt == "one kind"
    tutor.teach("blue ball", "ball", "blue", times=4)
    assert tutor.name("star", "blue") == "blue star"


def test_two_languages_are_both_understood():
    tutor = Tutor()
    for _ in range(2):
        tutor.teach_shapes(FOUR)
        for word, shape in (("perro", "dog"), ("taza", "cup")):
            tutor.teach(word, shape, frames=["mira el {}", "{} aqui", "aqui el {} mira"])
    assert tutor.words() == sorted([*FOUR, "perro", "taza"])
    assert [tutor.find(text, "cup", "dog") for text in ("mira el perro", "see the dog", "taza aqui")] == [1, 1, 0]


def test_one_dog_among_dogs_can_have_a_name_of_its_own():
    tutor = Tutor()
    for _ in range(2):
        tutor.teach_shapes(["cup", "fish", "shoe"])
        for dog in ("dog 1", "dog 2", "dog 3"):
            tutor.teach("dog", dog)
        tutor.teach("bruno", "dog 2")
    dogs = [tutor.show(f"dog {number}") for number in (1, 2, 3)]
    assert tutor.learner.find(tutor.say("where is bruno"), dogs) == 1
    assert tutor.learner.find(tutor.say("where is bruno"), dogs[::2]) is None
    assert tutor.learner.find(tutor.say("where is the dog"), dogs[1:2]) == 0
    assert tutor.name("dog 4") == "dog"


def test_talk_that_comes_in_a_burst_or_along_with_the_name_is_no_name():
    tutor = taught(*FOUR, rounds=4)
    tutor.teach("woof", "dog", times=5)
    assert tutor.words() == FOUR
    for _ in range(4):
        tutor.teach_shapes(["cup", "fish", "shoe"])
        tutor.teach("dog", "dog", frames=["woof see the {}", "{} is here woof"])
    assert tutor.words() == FOUR


def test_what_people_say_of_a_word_stays_with_it():
    tutor, colours = Tutor(), ("red", "blue", "green")
    lesson = [(colour, shape) for colour in colours for shape in FOUR]
    for colour, shape in lesson[:8]:
        tutor.teach(f"{colour} {shape}", shape, colour)
    ids = {word: tutor.item(word).id for word in tutor.words()}
    for word, number in ids.items():
        tutor.learner.caption(number, word)
    tutor.learner.forget(ids["dog"])
    for _ in range(3):
        tutor.learner.reinforce(ids["fish"], right=False)
    for colour, shape in [each for each in lesson[8:] + lesson if each[1] != "dog"]:
        tutor.teach(f"{colour} {shape}", shape, colour)
    assert tutor.words() == sorted(["cup", "shoe", *colours])
    assert {word: tutor.learner.item(number).caption for word, number in ids.items()} == {word: word for word in ids}
    assert tutor.spell(map(tutor.learner.item, ids.values())) == list(ids)


def test_a_wrong_name_is_mended_in_two_corrections():
    tutor = taught("cup", "fish", "shoe", rounds=1)
    tutor.teach("dog", "cow", times=6)
    tutor.learner.retract(tutor.item("dog").id, tutor.show("cow"))
    tutor.teach("cow", "cow", times=2)
    assert tutor.name("cow") == "cow"


@pytest.mark.parametrize("frames", [["look at the {}"], ["see my {} now", "here is a {}"]])
def test_a_phrase_that_was_first_taken_for_the_name_gives_way_to_the_name(frames):
    tutor = taught("cup", "dog", "shoe", rounds=1)
    tutor.teach("green fish", "fish", times=2, frames=frames)
    tutor.teach_shapes(["horse", "train"])
    tutor.teach("fish", "fish", times=2, frames=["that {} is here", "what a nice {}"])
    assert tutor.name("fish") == "fish"


def test_a_question_about_a_long_name_is_not_about_the_short_name_within_it():
    tutor = taught("car", "carpet", "fish", "shoe")
    lexicon = tutor.learner.known()
    loosely_heard = replace(tutor.item("car"), acoustic_radius=0.5)
    lexicon = replace(lexicon, items=[loosely_heard, tutor.item("carpet")])
    assert tutor.spell(lexicon.recognise(tutor.say("where is the carpet"))) == ["carpet"]


def test_slow_speech_with_many_pauses_teaches_a_name_at_its_second_hearing():
    tutor = taught("cup", "dog", "fish", rounds=1)
    tutor.teach("shoe", "shoe", times=2, frames=["see , , my {}", "look , , a {}"])
    assert tutor.name("shoe") == "shoe"


def test_a_rhyme_that_fits_well_on_average_is_not_taken_for_a_well_known_word():
    tutor = Tutor(alike={"JH": "T", "T": "JH"})
    for _ in range(4):
        tutor.teach_shapes(["star", "fish", "cup"])
    lexicon = replace(tutor.learner.known(), items=[replace(tutor.item("star"), acoustic_radius=0.24)])
    assert [len(lexicon.recognise(tutor.say(f"where is the {word}"))) for word in ("jar", "star")] == [0, 1]
