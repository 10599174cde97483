"""What one event does to the words: it revises those that it touches, and tries what the recurrence filter proposes."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from cell.arrays import Indices
from cell.hearing.spotting import fits_of_each
from cell.learning.default.association import MOST_REFERENTS, category
from cell.learning.default.counting import NEARLY_HEARD, Count, count, explained_away
from cell.learning.default.records import Records
from cell.learning.default.recurrence import recurring
from cell.learning.default.rivals import border, named_otherwise, near_meanings, rivals
from cell.learning.default.scope import Scope, Window, spread_out
from cell.learning.default.score import cost
from cell.learning.default.settings import Settings
from cell.learning.default.word_form import reshape
from cell.learning.default.word_order import always_precedes
from cell.memory.av_event import Note
from cell.memory.lexical_item import nearness
from cell.memory.ltm import LongTermMemory
from cell.memory.word import Sound, Span, Word

# These bound the work of an event. A young memory is quick to search and has much to find, so more is tried in it.
YOUNG_EVENTS = 60
REHEARSAL_EVENTS = 8  # its events are filtered again this much later, when there is more to set them against
MOST_TOUCHED, MOST_REVISITS = 6, 3
GROWTH = 1.25  # a word is counted again when the events have grown by this, and formed again when its hearings have
SETTLED_HEARINGS = 12  # after so many, a word's channel is in question only when it is formed again
PROMISING_SHARE = 0.5  # of a word's cost; one hearing is a poorer template than the mean of many
TYPICAL = 1.2  # a thing this near to a word's referents, beside how near they are to each other, is one of its own
MOST_STRAYS = 48  # a sound that is heard more often than this without its thing is just talk
ONE_KIND = 1.1  # a word whose things are further apart than this has none that are plainly its own
FEW_EVENTS = 12  # with fewer, nothing can be promising yet, and people still want to see what is coming


class Consolidation:
    """The work of the newest event."""

    def __init__(self, ltm: LongTermMemory, settings: Settings) -> None:
        self._ltm, self._settings = ltm, settings
        self._window = ltm.workings = ltm.workings or Window(settings)
        self._window.follow(ltm.evidence, ltm.words.values())
        self._serial = int(ltm.evidence.serials[-1])
        self._records = Records(ltm, settings)
        self._retracted = [serial for note in ltm.notes.values() for serial in note.retracted]
        self._young = len(ltm.evidence) <= YOUNG_EVENTS

    def run(self) -> None:
        words, scope = self._ltm.words, self._window.scope()
        for word in self._touched():
            self.revise(word.id)
        if self._serial <= GROWTH * self._settings.window_events:
            stale = (
                word for word in words.values() if self._serial >= max(word.revised + 1, int(GROWTH * word.revised))
            )
            for word in sorted(stale, key=lambda word: (word.revised, -word.meaning.nats, word.id))[:MOST_REVISITS]:
                self.revise(word.id)
        self.propose(len(scope) - 1)
        if self._young and len(scope) > 2:
            self.propose(max(len(scope) - REHEARSAL_EVENTS, len(scope) // 2 - 1))
        for event in scope.places(self._records.freed[:1]):
            self.propose(event)
        for word in [word for word in words.values() if word.revised == self._serial and word.accepted]:
            words[word.id] = replace(word, rivals=rivals(word, self._ltm))
        for word in [word for word in words.values() if word.revised == self._serial and word.rivals]:
            self.join(word)

    def join(self, word: Word) -> None:
        """Two names of one thing that always come together, in one order, may be the halves of one word."""
        words = self._ltm.words
        others = (words[number] for number in word.rivals if number in words and word.id in words)
        pairs = (pair for other in others for pair in ((word, other), (other, word)) if always_precedes(*pair))
        if pair := next(pairs, None):
            scope = self._window.scope({serial for serial, _ in word.meaning.referents})
            seed = Sound(np.concatenate([each.sound.template for each in pair]), -np.inf, {}, 0, 0)
            evidence = count(scope, seed, scope.things_at(word.meaning.referents), self._counted(scope))
            if (whole := self._reshaped(evidence, {}, final=True)).sound is not seed:
                self._records.write(None, whole)

    def _touched(self) -> list[Word]:
        """The words that the event may hold, and the accepted ones whose meanings it shows. The best go first."""
        words, evidence = list(self._ltm.words.values()), self._ltm.evidence
        fits = fits_of_each([word.sound.template for word in words], evidence.events[-1].trace)
        margins = ((word, fit - word.meaning.least_fit) for word, fit in zip(words, fits.tolist(), strict=True))
        touched = {
            word: margin
            for word, margin in margins
            if margin > -NEARLY_HEARD / 2 and (word.accepted or self._due(word, word.meaning.counts.only_heard))
        }
        for channel in evidence.channels:
            for word, distances in near_meanings(self._ltm, np.arange(*evidence.first_things[-2:]), channel):
                if distances.min() < word.meaning.reach:
                    if word in touched:
                        touched[word] += 1
                    elif self._due(word, word.meaning.counts.only_seen):
                        touched[word] = 0
        likeliest = sorted(touched, key=lambda word: (-touched[word], word.id))[:MOST_TOUCHED]
        return sorted(likeliest, key=lambda word: (-word.meaning.nats, word.id))

    def _due(self, word: Word, further: int) -> bool:
        """One more event changes little for a word that has been counted in many."""
        return self._serial - word.revised > (GROWTH - 1) * (word.meaning.counts.both + further)

    def _promising(self, evidence: Count) -> bool:
        needed = (
            PROMISING_SHARE * cost(self._settings, evidence.counts) if len(evidence.scope) > FEW_EVENTS else -np.inf
        )
        return len(evidence.found.hearings) >= 2 and evidence.found.nats > needed

    def _counted(self, scope: Scope) -> Indices:
        return np.setdiff1d(np.arange(len(scope)), scope.places(self._retracted), assume_unique=True)

    def propose(self, event: int) -> None:
        """Try the stretches of an event in the window that recur, and that no word or good candidate accounts for."""
        scope = self._window.scope()
        counted, serial = self._counted(scope), int(scope.serials[event])
        known = [word.meaning.hearings[serial] for word in self._ltm.words.values() if self._accounts_for(word, serial)]
        stm = counted[(counted != event) & (abs(counted - event) < self._settings.stm_events)]
        for (start, end), thing in recurring(scope, event, stm, known, 1 + self._young):
            seed = Sound(self._ltm.evidence.event(serial).trace.sounds[start:end], -np.inf, {}, 0, 0)
            if self._promising(evidence := self._counted_fairly(scope, seed, np.array([thing]), counted)):
                evidence = self._reformed(evidence)
                if evidence.sound is not seed and self._promising(evidence):
                    self._records.write(None, evidence)

    def _accounts_for(self, word: Word, serial: int) -> bool:
        """A young word that may be two is no reason not to try its parts."""
        if serial not in word.meaning.hearings or (
            word.sound.may_be_two and word.meaning.counts.both <= SETTLED_HEARINGS
        ):
            return False
        return word.meaning.nats > PROMISING_SHARE * cost(self._settings, word.meaning.counts)

    def revise(self, word_id: int) -> None:
        """Count a word's evidence again, and make its template again if that is due."""
        if not (word := self._ltm.words.get(word_id)):
            return
        self._records.claims.remove(word)
        sound, meaning = word.sound, word.meaning
        scope = self._window.scope({word.prototype.serial, *(serial for serial, _ in meaning.referents)})
        referents, counted = scope.things_at(meaning.referents), self._counted(scope)
        if word.accepted and meaning.gap[0] < ONE_KIND:
            counted = np.setdiff1d(counted, self._excused(word, scope, referents), assume_unique=True)
        settled = meaning if word.accepted and meaning.counts.both > SETTLED_HEARINGS else None
        evidence = count(scope, sound, referents, counted, settled)
        if word.accepted and len(evidence.found.hearings) > meaning.counts.both + 1:  # they may be those of a rhyme
            evidence = explained_away(evidence, self._records.claims)
        if since := max(word.since, self._ltm.notes.get(word.id, Note()).forgotten_after):
            afresh = self._afresh(evidence, since)
            if afresh and (since == word.since or afresh.found.nats > cost(self._settings, afresh.counts)):
                evidence, word = afresh, replace(word, since=since)
        if (
            len(evidence.found.hearings) >= GROWTH * sound.hearing_count
            or min(self._serial, self._settings.window_events) >= GROWTH**2 * sound.event_count
            or (self._young and word.rivals)  # they may be the halves of one word
            or self._records.claims.encroach_on(meaning.hearings, evidence.hold)
        ):
            evidence = self._reformed(evidence)
        self._records.write(word, evidence)

    def _excused(self, word: Word, scope: Scope, referents: Indices) -> Indices:
        """The events without a word that are not held against it, though they seem to show its meaning.

        Its own thing was talked about in other words, as when teaching its colour; or the thing was one with another
        name, as a horse is beside cows.
        """
        meaning = word.meaning
        distances = nearness(scope.distances(meaning.channel, referents).T)
        unheard = scope.fits(word.sound.template) < meaning.least_fit - NEARLY_HEARD
        own = np.flatnonzero(scope.shows(distances <= min(border(meaning), TYPICAL * meaning.gap[0])) & unheard)
        own = own[[bool(self._records.claims.on(serial)) for serial in scope.serials[own].tolist()]]
        near = category(scope.distances(meaning.channel, referents), referents) <= meaning.reach
        theirs = np.zeros(len(distances), bool)
        theirs[near] = named_otherwise(word, self._ltm, scope.things[near]) < distances[near]
        return np.union1d(own, np.flatnonzero(scope.shows(theirs) & ~scope.shows(near & ~theirs) & unheard))

    def _afresh(self, evidence: Count, since: int) -> Count | None:
        """The evidence without what was heard and seen of a word before it was forgotten."""
        scope, found = evidence.scope, evidence.found
        heard = np.flatnonzero((found.heard > 0.5) & (scope.serials > since))
        if len(heard) < 2:
            return None
        bygones = np.flatnonzero((scope.serials <= since) & (np.maximum(found.heard, found.seen) > 0))
        things = scope.first_things[spread_out(heard, MOST_REFERENTS)]
        return count(scope, evidence.sound, things, np.setdiff1d(evidence.counted, bygones))

    def _reformed(self, before: Count) -> Count:
        """The evidence for a template made afresh from the hearings, less any part that is a better word."""
        evidence, claims = self._reshaped(before, {}, final=False), self._records.claims
        if not self._promising(evidence):
            return evidence
        if claims.encroach_on(evidence.hearings, evidence.hold):
            return self._reshaped(evidence, {at: claims.on(at, evidence.hold) for at in evidence.hearings}, final=True)
        if abs(len(evidence.sound.template) - len(before.sound.template)) > 1:
            return self._reshaped(evidence, {}, final=True)
        return evidence

    def _reshaped(self, evidence: Count, claims: Mapping[int, list[Span]], *, final: bool) -> Count:
        if len(evidence.found.hearings) < 2:
            return evidence
        sound = reshape(evidence.sound.template, evidence.fits, evidence.found, evidence.scope, claims, final=final)
        referents = spread_out(evidence.referents, MOST_REFERENTS)
        return self._counted_fairly(evidence.scope, sound, referents, evidence.counted) if sound else evidence

    def _counted_fairly(self, scope: Scope, sound: Sound, referents: Indices, counted: Indices) -> Count:
        """A sound is not given up for being heard in a known word, as "car" is in "carpet"."""
        evidence = count(scope, sound, referents, counted)
        strays = 0 < (evidence.found.heard > 0.5).sum() - len(evidence.found.hearings) <= MOST_STRAYS
        return explained_away(evidence, self._records.claims) if strays and not self._promising(evidence) else evidence
