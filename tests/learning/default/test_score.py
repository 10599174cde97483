import numpy as np
import pytest

from cell.learning.default.score import cost, information, unrepeated
from cell.learning.default.settings import Settings
from cell.memory.lexical_item import Counts


def marks(places, events=200):
    return np.isin(np.arange(events), places)[None].astype(np.float32)


def test_a_sound_tells_of_a_thing_only_if_it_comes_with_it():
    seen = marks(range(40))
    name, talk = (float(information(marks(heard), seen)[0, 0]) for heard in (range(0, 40, 4), range(0, 200, 20)))
    assert name > cost(Settings(), Counts(10, 0, 30, 160)) > 0 > talk


def test_a_word_costs_more_among_more_events_and_for_a_rarer_meaning():
    few, many, rare = (cost(Settings(), Counts(5, 0, *rest)) for rest in ((15, 80), (195, 800), (5, 990)))
    assert few < many < rare


@pytest.mark.parametrize(("chatter", "least", "most"), [(0, 5, 5), (0.8, 1, 1.5)])
def test_a_burst_counts_as_little_more_than_one_hearing_where_people_chatter(chatter, least, most):
    assert least <= unrepeated(marks(range(50, 55)), chatter).sum() <= most
    assert unrepeated(marks(range(0, 200, 40)), chatter).sum() == 5
