"""What becomes of a word's record when another reading of its sound comes along."""

from dataclasses import replace

import numpy as np
import pytest

from cell.learning.default.claims import Claims
from cell.learning.default.consolidation import Consolidation
from cell.learning.default.counting import count
from cell.learning.default.records import Records
from cell.learning.default.settings import Settings
from tests.spelling import Tutor


def taught(*shapes):
    """The tutor, its memory, and the records of the shapes' names."""
    tutor = Tutor()
    for _ in range(2):
        tutor.teach_shapes([*shapes, "cup", "fish", "shoe"])
    ltm = tutor.learner._state._ltm
    return tutor, ltm, [ltm.words[tutor.item(shape).id] for shape in shapes]


@pytest.mark.parametrize("accepted", [True, False])
def test_a_stretch_goes_to_a_word_that_fits_it_far_better_however_weak_that_word_is(accepted):
    _, _, (dog,) = taught("dog")
    claims, (serial, span) = Claims([replace(dog, accepted=accepted)]), next(iter(dog.meaning.hearings.items()))
    usual = dog.meaning.usual_fit[0]
    assert [claims.on(serial, np.inf, fit) for fit in (usual - 0.01, usual - 0.25)] == [[], [span]]


def test_one_loose_sound_does_not_replace_two_names_that_tell_more_apart():
    _, ltm, (pasta, vista) = taught("pasta", "vista")
    scope, steps = ltm.workings.scope(), min(len(each.sound.template) for each in (pasta, vista))
    ending = replace(pasta.sound, template=pasta.sound.template[-steps * 2 // 3 :], flattery={}, wholeness=9)
    things = scope.things_at(pasta.meaning.referents + vista.meaning.referents)
    both = count(scope, ending, things, np.arange(len(scope)))
    seen = np.isin(scope.serials, [*pasta.meaning.hearings, *vista.meaning.hearings]).astype(np.float32)
    both = replace(both, found=replace(both.found, heard=seen, seen=seen, nats=1.1 * pasta.meaning.nats))
    Records(ltm, Settings()).write(None, both)
    assert (ltm.words[pasta.id], ltm.words[vista.id]) == (pasta, vista)


def test_the_halves_of_a_name_are_joined():
    tutor, ltm, (whole,) = taught("kangaroo")
    middle = len(whole.sound.template) // 2
    cuts = {at: (start + end) // 2 for at, (start, end) in whole.meaning.hearings.items()}

    def half(number, other, steps, side):
        hearings = {at: tuple(sorted((span[side], cuts[at]))) for at, span in whole.meaning.hearings.items()}
        sound = replace(whole.sound, template=whole.sound.template[steps], wholeness=0)
        meaning = replace(whole.meaning, hearings=hearings)
        ltm.words[number] = replace(whole, id=number, sound=sound, meaning=meaning, rivals=(other,))

    half(whole.id, second := ltm.new_id(), np.s_[:middle], 0)
    half(second, whole.id, np.s_[middle:], 1)
    Consolidation(ltm, Settings()).join(ltm.words[whole.id])
    assert second not in ltm.words
    assert ltm.words[whole.id].prototype.phonemes == tutor.item("kangaroo").phonemes
