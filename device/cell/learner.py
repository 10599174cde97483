"""The one learner, which lessons, the simulator and the real robot all feed."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from numpy.typing import ArrayLike

from cell.errors import CellError
from cell.hearing.features import Floats
from cell.hearing.phonemes import HOP, SAMPLE_RATE
from cell.hearing.trace import Trace
from cell.hearing.utterance import Utterance
from cell.language.lexicon import Lexicon
from cell.language.word_order import RECENT_EVENTS, word_order
from cell.memory.av_event import AVEvent, Note
from cell.memory.lexical_item import LexicalItem, WordOrder, reinforced
from cell.memory.ltm import LongTermMemory
from cell.memory.store import Store
from cell.profiles import profile_named
from cell.sight.view_set import ViewSet

if TYPE_CHECKING:
    from cell.hearing.ear import Ear
    from cell.sight.vision import Vision

Sound = ArrayLike | Utterance
Pictures = Sequence[ArrayLike] | ViewSet


class Learner:
    """Learns words from sound and pictures. Any thread may call any method.

    with Learner("memory.db") as learner:
        learner.learn(samples, [picture, another], rate=44_100)
        print([item.phonemes for item in learner.name([picture])])
    """

    def __init__(
        self,
        memory: str | PathLike[str] | None = None,
        profile: str | None = None,
        *,
        read_only: bool = False,
        recover: bool = False,
    ) -> None:
        """Open a memory file, or make it. None keeps the memory in RAM."""
        if profile:
            profile_named(profile)
        self._store = Store(None if memory is None else Path(memory), profile, read_only)
        self.profile = profile_named(self._store.profile)
        self.notice = ""
        self._read_only = read_only
        self._lock = threading.RLock()
        self._loaded: LongTermMemory | None = None
        self._known: Lexicon | None = None
        self._stale, self._unsaved = True, False
        if saved := self._store.load_items():
            self._remember(*saved)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            try:
                if self._unsaved and not self._stale and not self._read_only and (known := self._known):
                    self._store.save_items([*known.items, *known.candidates], known.order)
            finally:
                self._unsaved = False
                self._store.close()

    @cached_property
    def ear(self) -> Ear:
        from cell.hearing.ear import Ear

        return Ear.load(self.profile.network)

    @property
    def vision(self) -> Vision:
        return self.profile.vision

    @property
    def event_count(self) -> int:
        with self._lock:
            return self._store.event_count

    @property
    def _ltm(self) -> LongTermMemory:
        if self._loaded is None:
            self._loaded = LongTermMemory(self.profile.method, self.vision, *self._store.load())
        return self._loaded

    def hear(self, sound: Sound, rate: float = SAMPLE_RATE) -> Utterance:
        """`sound` is frames, or frames x channels."""
        from cell.files.sound import as_samples

        return sound if isinstance(sound, Utterance) else self.ear.hear(as_samples(sound, rate))

    def see(self, pictures: Pictures) -> ViewSet | None:
        """`pictures` are RGB or grey views of one object. None if there is no object in any."""
        from cell.files.pictures import as_picture

        return pictures if isinstance(pictures, ViewSet) else self.vision.see([as_picture(each) for each in pictures])

    def has_learned(self, fingerprint: bytes) -> bool:
        with self._lock:
            return self._store.has_learned(fingerprint)

    def learn(
        self,
        sound: Sound,
        pictures: Pictures,
        *,
        rate: float = SAMPLE_RATE,
        label: str | None = None,
        fingerprint: bytes | None = None,
    ) -> None:
        """Take in one utterance about one object. When this returns, it is on disk."""
        from cell.files.sound import encode_clip

        utterance, view_set = self.hear(sound, rate), self.see(pictures)
        if view_set is None:
            raise CellError("no object was found in the pictures")
        trace = Trace.of(utterance, self.profile.frames_per_step)
        with self._lock:
            ltm, serial = self._ltm, self._store.event_count + 1
            newest, self._loaded = ltm.last_prototype, None  # if anything fails, the file is what counts
            change = ltm.take(AVEvent(serial, f"e{serial:04}" if label is None else label, trace, view_set))
            clips = {
                each.id: encode_clip(utterance.samples[each.clip[0] * HOP : each.clip[1] * HOP])
                for each in change.prototypes
                if each.clip and each.id > newest
            }
            self._store.commit(change, clips, ltm.last_prototype, fingerprint)
            self._loaded, self._stale = ltm, True

    def _remember(self, items: Sequence[LexicalItem], order: WordOrder) -> None:
        words, others = ([item for item in items if (item.doubt is None) == used] for used in (True, False))
        self._known, self._stale = Lexicon(self.profile, words, others, order), False

    def _current(self) -> Lexicon:
        with self._lock:
            if self._stale:
                ltm, method = self._ltm, self.profile.method
                items = method.consolidate(ltm) if len(ltm.evidence) else []
                words = [item for item in items if item.doubt is None]
                self._remember(items, word_order(words, [event.trace for event in ltm.stm(RECENT_EVENTS)], method))
                self._unsaved = True
            assert self._known is not None
            return self._known

    def known(self) -> Lexicon:
        """The lexicon as last worked out. It does not wait for a thread that is learning."""
        return self._known or self._current()

    def lexicon(self) -> list[LexicalItem]:
        """The words, best first, after all the events so far."""
        return list(self._current().items)

    consolidate = lexicon

    def name(self, pictures: Pictures) -> list[LexicalItem]:
        """What it would say of an object, in spoken order. Empty is "I don't know"."""
        view_set = self.see(pictures)
        return self._current().name(view_set) if view_set else []

    def find(self, sound: Sound, choices: Sequence[Pictures], *, rate: float = SAMPLE_RATE) -> int | None:
        """Which of the objects an utterance asks for. None is "I don't know"."""
        return self._current().find(self.hear(sound, rate), [self.see(choice) for choice in choices])

    def item(self, item_id: int) -> LexicalItem:
        """A word or a candidate, by its id."""
        known = self._current()
        for item in (*known.items, *known.candidates):
            if item_id in item.prototypes:
                return item
        raise CellError(f"there is no word {item_id}; `cell lexicon` lists the ids")

    def clip(self, item: LexicalItem) -> Floats | None:
        """The item's prototype in the teacher's voice, at 16 kHz, if its sound was kept."""
        from cell.files.sound import decode_clip

        with self._lock:
            stored = None if item.clip is None else self._store.clip(item.clip)
        if stored is None:
            return None
        start, end = (round(at * SAMPLE_RATE) - stored[0] * HOP for at in (item.speech.start_s, item.speech.end_s))
        return decode_clip(stored[1])[start:end]

    def _annotate(self, item_id: int, change: Callable[[Note], Note]) -> None:
        """Gather all that was said of a word into one note, and change that."""
        from cell.memory.lexical_item import pooled

        with self._lock:
            item, notes = self.item(item_id), self._ltm.notes
            changed = {each: Note() for each in item.prototypes if each in notes}
            changed[item.id] = change(pooled(notes, item.prototypes))
            self._store.save_notes(changed)
            notes |= changed
            self._stale = True
            self._current()

    def reinforce(self, item_id: int, right: bool) -> None:
        """ "That's right", or "that's wrong": it moves the word's confidence."""
        self._annotate(item_id, lambda note: reinforced(note, right))

    def forget(self, item_id: int) -> None:
        """Remove a word. It comes back only if it is taught afresh."""
        self._annotate(item_id, lambda note: replace(note, forgotten_after=self.event_count, praise=0))

    def undo_forget(self, item_id: int) -> None:
        self._annotate(item_id, lambda note: replace(note, forgotten_after=0))

    def caption(self, item_id: int, text: str) -> None:
        """Give a word a label for people. It plays no part in learning."""
        self._annotate(item_id, lambda note: replace(note, caption=text))

    def copy_to(self, path: str | PathLike[str]) -> None:
        """Write a consistent copy of the memory."""
        with self._lock:
            self._store.copy_to(Path(path))

    def erase(self) -> None:
        """Forget everything."""
        with self._lock:
            self._store.erase()
            self._loaded, self._stale = None, True
            self._current()
