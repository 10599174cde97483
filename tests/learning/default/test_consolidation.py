import pytest

from cell.learning.default import garbage_collection
from cell.learning.default.settings import Settings
from tests.spelling import COLOURS, SHAPES, Tutor

FOUR = ["cup", "dog", "fish", "shoe"]


@pytest.fixture
def tutor():
    tutor = Tutor()
    tutor.teach_shapes(FOUR)
    return tutor


def test_three_sentences_teach_a_word_once_other_things_have_been_shown(tutor):
    assert tutor.words() == FOUR
    tutor.teach("horse", "horse")
    assert tutor.name("horse") == "horse"


def test_one_thing_alone_teaches_nothing_and_says_why():
    tutor = Tutor()
    tutor.teach("dog", "dog", times=16)
    assert tutor.words() == []
    assert {item.doubt for item in tutor.learner.known().candidates} == {"no contrast"}


def test_a_word_is_listed_once_however_often_it_is_heard():
    tutor = Tutor()
    for _ in range(5):
        tutor.teach_shapes(FOUR)
    assert tutor.words() == FOUR


def test_a_frame_that_never_changes_is_no_part_of_the_word():
    tutor = Tutor()
    for shape in FOUR * 2:
        tutor.teach(shape, shape, frames=["go to {} now"])
    assert tutor.words() == FOUR


def test_a_word_is_whole_though_the_frame_holds_its_sound():
    tutor = Tutor()
    for shape in FOUR:
        for colour in ("red", "blue", "green"):
            tutor.teach(f"{colour} {shape}", shape, colour, times=2, frames=["ready go to {} now"])
    assert tutor.words() == sorted([*FOUR, "red", "blue", "green"])


def test_a_vowel_that_runs_on_from_the_word_before_is_left_out():
    """As in a language whose words end in vowels, and whose edges the network does not know."""
    tutor, words = Tutor(edge_chance=0.15, sure_nats=5.5), ["kangaroo", "potato", "spaghetti"]
    for word in words * 2:
        tutor.teach(word, word, frames=["see a {} now", "that a {} is", "my a {} here"])
    assert tutor.words() == words


def test_a_word_keeps_its_opening_vowel_where_the_sounds_are_sure():
    tutor, words = Tutor(edge_chance=0.4), ["apple", "dog", "fish"]
    for word in words * 2:
        tutor.teach(word, word, frames=["see {} now", "that {} is", "my {} here"])
    assert tutor.words() == words


def test_the_prototype_is_the_word_s_own_stretch_of_sound(tutor):
    item = tutor.item("fish")
    assert 0.25 <= item.speech.end_s - item.speech.start_s <= 0.33
    assert len(tutor.learner.clip(item)) == round((item.speech.end_s - item.speech.start_s) * 16_000)
    assert item.speech.event in ("e0007", "e0008", "e0009") and item.sight in ("e0007", "e0008", "e0009")


@pytest.mark.parametrize("seed", range(3))
def test_talk_that_has_nothing_to_do_with_the_objects_teaches_nothing(seed):
    tutor = Tutor(seed)
    for _ in range(70):
        said, shown = ((tutor.rng.choice(list(SHAPES)), tutor.rng.choice(list(COLOURS))) for _ in range(2))
        tutor.teach(f"{said[1]} {said[0]}", *shown, times=1)
    assert tutor.words() == []


def test_a_thing_can_have_two_names():
    tutor, other = Tutor(), "hound"
    for _ in range(3):
        tutor.teach_shapes(FOUR)
        tutor.teach(other, "dog")
    assert tutor.words() == sorted([*FOUR, other])
    assert tutor.name("dog") in ("dog", other)
    assert [tutor.find(f"where is the {word}", "cup", "dog") for word in ("dog", other)] == [1, 1]


def test_a_forgotten_word_stays_forgotten_until_it_is_taught_afresh(tutor):
    tutor.learner.forget(tutor.item("dog").id)
    tutor.teach_shapes(["cup", "horse"])
    tutor.teach("dog", "dog", times=1)
    assert tutor.words() == ["cup", "fish", "horse", "shoe"] and tutor.name("dog") == ""
    tutor.teach("dog", "dog")
    assert tutor.name("dog") == "dog"


def test_a_forgotten_word_is_back_after_three_sentences(tutor):
    tutor.learner.forget(tutor.item("dog").id)
    tutor.teach("dog", "dog")
    assert tutor.words() == FOUR


def test_a_word_taught_for_the_wrong_thing_can_be_forgotten_and_taught_for_the_right_one(tutor):
    tutor.teach("horse", "mouse")
    tutor.learner.forget(tutor.item("horse").id)
    tutor.teach("horse", "horse")
    assert (tutor.name("horse"), tutor.name("mouse")) == ("horse", "")


def test_right_and_wrong_move_confidence_and_enough_wrongs_silence_a_word(tutor):
    item = tutor.item("dog")
    tutor.learner.reinforce(item.id, right=True)
    praised = tutor.item("dog").confidence
    tutor.learner.reinforce(item.id, right=False)
    assert tutor.item("dog").confidence < item.confidence < praised
    for _ in range(3):
        tutor.learner.reinforce(item.id, right=False)
    assert tutor.name("dog") == "" and tutor.name("cup") == "cup"


def test_showing_a_thing_without_naming_it_does_not_cost_its_name(tutor):
    for colour in list(COLOURS)[1:] * 3:
        for shape in ("dog", "cup"):
            tutor.teach(colour, shape, colour, times=2)
    assert tutor.name("dog", "blue") == "blue dog"


def test_old_words_outlive_garbage_collection_with_their_ids_and_notes(tutor, monkeypatch):
    monkeypatch.setattr(garbage_collection, "PERIOD_EVENTS", 10)
    monkeypatch.setattr(tutor.learner.profile.method, "settings", Settings(window_events=30))
    tutor = Tutor()
    tutor.teach_shapes(FOUR)
    dog = tutor.item("dog")
    tutor.learner.caption(dog.id, "Rex")
    tutor.learner.forget(tutor.item("fish").id)
    for _ in range(12):
        tutor.teach_shapes(["horse", "train", "mouse"])
    assert tutor.words() == ["cup", "dog", "horse", "mouse", "shoe", "train"]
    kept = tutor.item("dog")
    assert (kept.id, kept.caption) == (dog.id, "Rex") and tutor.learner.clip(kept) is not None
    assert sum(vars(kept.counts).values()) < 80


def test_asking_for_the_lexicon_along_the_way_changes_nothing():
    def lexicon(asking):
        tutor = Tutor()
        for shape in FOUR * 2:
            tutor.teach(shape, shape)
            if asking:
                tutor.learner.lexicon()
        return [(item.id, item.phonemes, item.score, item.speech, item.sight) for item in tutor.learner.lexicon()]

    assert lexicon(asking=True) == lexicon(asking=False) != []
