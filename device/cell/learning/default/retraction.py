""" "That is not its name": taking back the hearings in which a word was said of the wrong thing."""

from dataclasses import replace

import numpy as np

from cell.learning.default.consolidation import Consolidation
from cell.learning.default.rivals import said_of
from cell.learning.default.settings import Settings
from cell.memory.av_event import Note
from cell.memory.ltm import LongTermMemory
from cell.sight.view_set import ViewSet


def retract(ltm: LongTermMemory, word_id: int, view_set: ViewSet, settings: Settings) -> bool:
    """False if the word was never said of anything that looks like this, so that there is nothing to take back."""
    word, note = ltm.words[word_id], ltm.notes.get(word_id, Note())
    evidence, channel = ltm.evidence, word.meaning.channel
    things = said_of(word, evidence)
    serials = evidence.serials[np.searchsorted(evidence.first_things, things, side="right") - 1]
    distances = evidence.vision.distances(channel, view_set, [evidence.view_sets[thing] for thing in things])
    wrong = set(serials[distances < word.meaning.reach].tolist())
    if not wrong:
        return False
    ltm.notes[word_id] = replace(note, retracted=tuple(sorted({*note.retracted, *wrong})))
    if len(wrong) == len(things):
        ltm.words[word_id] = replace(word, accepted=False)
        return True
    right = tuple(each for each in word.meaning.referents if each[0] not in wrong)
    ltm.words[word_id] = replace(word, meaning=replace(word.meaning, referents=right or word.meaning.referents))
    Consolidation(ltm, settings).revise(word_id)
    return True
