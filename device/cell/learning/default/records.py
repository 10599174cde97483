"""Keeping one lasting record for each word: making it, bringing it up to date, merging it and giving it up."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from cell.learning.default.claims import Claims, overlap
from cell.learning.default.counting import Count, explained_away, meaning_of
from cell.learning.default.prototype_choice import clearest_first
from cell.learning.default.recurrence import SHORTEST_STEPS
from cell.learning.default.score import FEWEST_OTHERS, cost, merit, preference
from cell.learning.default.settings import Settings
from cell.memory.ltm import LongTermMemory
from cell.memory.word import Prototype, Word

FEWEST_ALONE, ALONE_SHARE = 6, 0.3  # of its hearings; fewer may be those in which the longer word was missed
SAME_STRETCH = 0.6  # the share that two hearings overlap by
WORD_CLIPS, CANDIDATE_CLIPS = 3, 1
REFERENTS, FEWEST_REFERENTS, MOST_REFERENTS = 2500, 5, 12  # kept in all, and for each word


def _same_word(evidence: Count, other: Word) -> bool:
    """Whether they are heard on the same stretches. On one channel, it is enough for one to lie within the other."""
    mine, theirs = evidence.hearings, other.meaning.hearings
    part = min if evidence.found.channel == other.meaning.channel else max
    shared = sum(
        overlap(mine[at], theirs[at]) > SAME_STRETCH * part(mine[at][1] - mine[at][0], theirs[at][1] - theirs[at][0])
        for at in mine.keys() & theirs.keys()
    )
    return 2 * shared > min(len(mine), len(theirs))


def _also_said_alone(evidence: Count, longer: Word) -> bool:
    """Whether a sound that lies in a better word is often heard without it too, as "pig" is beside "piggy"."""
    alone = len(evidence.hearings.keys() - longer.meaning.hearings.keys())
    within = (
        len(evidence.sound.template) < len(longer.sound.template)
        and merit(longer.sound, longer.meaning.nats) >= evidence.merit
    )
    return within and longer.accepted and alone >= max(FEWEST_ALONE, ALONE_SHARE * len(evidence.hearings))


def _preference(word: Word) -> float:
    return preference(word.sound, word.meaning.nats, len(word.meaning.hearings))


class Records:
    """The words, during one event."""

    def __init__(self, ltm: LongTermMemory, settings: Settings) -> None:
        self._ltm, self._settings, self._serial = ltm, settings, int(ltm.evidence.serials[-1])
        self.claims = Claims(ltm.words.values())
        self.freed: list[int] = []  # the serials of events in which a word has let go of what may be another
        accepted = sum(word.accepted for word in ltm.words.values())
        self._most_referents = int(np.clip(REFERENTS // max(1, accepted), FEWEST_REFERENTS, MOST_REFERENTS))

    def write(self, old: Word | None, evidence: Count) -> None:
        """Make the record of a new or revised word, unless a better record is of the same word."""
        others = (each for each in self._ltm.words.values() if not old or each.id != old.id)
        heard = evidence.hearings.keys()
        twins = [each for each in others if not heard.isdisjoint(each.meaning.hearings) and _same_word(evidence, each)]
        twins = [each for each in twins if not _also_said_alone(evidence, each)]
        if twins and _preference(best := max(twins, key=_preference)) >= evidence.preference:
            if old:
                heir = self._merged([best, old], len(best.sound.template))
                self._put(replace(best, id=heir.id, since=heir.since))
            return
        records = [*twins, old] if old else twins
        if self._better_apart(records, evidence):
            if old:
                self._put(replace(old, revised=self._serial))
            return
        if records:
            old = self._merged(records, len(evidence.sound.template))
        evidence = explained_away(evidence, self.claims)
        if len(evidence.hearings) >= 2:
            self._put(self._word(old, evidence))
        elif old:
            self._give_up(old)

    def _better_apart(self, records: Sequence[Word], evidence: Count) -> bool:
        """Whether one loose sound would replace words of different events that tell more, as "tiger" and "laker" do."""
        words = [each.meaning for each in records if each.accepted and each.meaning.channel == evidence.found.channel]
        return any(
            one.hearings.keys().isdisjoint(other.hearings)
            and one.nats + other.nats - cost(self._settings, evidence.counts) > evidence.found.nats
            for one, other in combinations(words, 2)
        )

    def _word(self, old: Word | None, evidence: Count) -> Word:
        meaning, sound = meaning_of(evidence, self._most_referents), evidence.sound
        paid = old is not None and old.accepted and old.meaning.channel == meaning.channel and meaning.counts.both > 2
        share = self._settings.keeping_share if paid else 1
        accepted = meaning.nats > share * cost(self._settings, meaning.counts, sound.wholeness)
        accepted &= meaning.counts.only_heard + meaning.counts.neither >= FEWEST_OTHERS
        number = old.id if old else self._ltm.new_id()
        prototype = self._prototype(number, old, evidence, WORD_CLIPS if accepted else CANDIDATE_CLIPS)
        return Word(number, sound, meaning, prototype, self._serial, accepted, old.since if old else 0)

    def _put(self, word: Word) -> None:
        self._ltm.words[word.id] = word
        self.claims.add(word)

    def _give_up(self, word: Word) -> None:
        """What people have said of a word keeps its record alive."""
        if word.id in self._ltm.notes:
            self._ltm.words[word.id] = replace(word, accepted=False, revised=self._serial)
        else:
            self._ltm.drop([word.id])

    def _merged(self, records: Sequence[Word], steps: int) -> Word:
        """Of the records of one word, which is now so many steps long, keep the one whose id people know."""
        ltm = self._ltm
        heir, *others = sorted(records, key=lambda each: (each.id not in ltm.notes, not each.accepted, each.id))
        if gone := {each.id for each in others if each.id not in ltm.notes}:
            ltm.clips |= {key: replace(clip, owner=heir.id) for key, clip in ltm.clips.items() if clip.owner in gone}
        for each in records:
            self.claims.remove(each)
            if each.accepted and len(each.sound.template) >= steps + SHORTEST_STEPS:
                self.freed.append(each.prototype.serial)
        for each in others:
            self._give_up(each)
        return heir

    def _prototype(self, number: int, old: Word | None, evidence: Count, most_clips: int) -> Prototype:
        """Choose the hearing that stands for a word, and keep the clips of the few best."""
        ltm, heard = self._ltm, evidence.hearings
        recorded = [clip.serial for clip in ltm.clips.values() if clip.owner == number]
        fresh = self._serial in heard and self._serial not in recorded
        wanted = fresh and len(recorded) < most_clips
        if old and old.sound is evidence.sound and old.prototype.serial in heard and not wanted:
            return old.prototype
        if fresh:
            ltm.keep_sound(number, heard[self._serial])
        clips = {key: clip for key, clip in ltm.clips.items() if clip.owner == number}
        fits = evidence.fits[evidence.found.hearings].tolist()
        hearings = [(ltm.evidence.event(at), span, fit) for (at, span), fit in zip(heard.items(), fits, strict=True)]
        takes = clearest_first(evidence.sound.template, hearings, list(clips.values()))
        needed = [key for take in takes for key, clip in clips.items() if clip.holds(*take.frames)][:most_clips]
        for key in clips.keys() - needed:
            del ltm.clips[key]
        return takes[0]
