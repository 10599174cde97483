"""A memory on disk: one SQLite file, in which each event commits whole or not at all."""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import astuple
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from cell.errors import CellError
from cell.files.atomic import replacing
from cell.memory import schema
from cell.memory.av_event import AVPrototype, Note
from cell.memory.evidence import Evidence
from cell.memory.lexical_item import LexicalItem, WordOrder
from cell.sight.view_set import CHANNELS, ViewSet

if TYPE_CHECKING:
    from cell.memory.ltm import Change


class Store:
    """`path` None is a memory in RAM. One thread at a time may use it."""

    def __init__(self, path: Path | None, profile: str | None, read_only: bool = False) -> None:
        self.path = path
        if path and read_only and not path.exists():
            raise CellError(f"{path}: there is no memory here yet; `cell learn` or `cell run` makes one")
        if path and not read_only:
            path.parent.mkdir(parents=True, exist_ok=True)
        with self._naming_errors():
            self._db = sqlite3.connect(path or ":memory:", isolation_level=None, check_same_thread=False)
            if not read_only and not self._one("SELECT count(*) FROM sqlite_master"):
                self._create(profile or "default")
            if self._one("PRAGMA application_id") != schema.APPLICATION_ID:
                raise CellError(f"{path}: not a CELL memory")
            if (version := self._one("PRAGMA user_version")) > schema.FORMAT_VERSION:
                raise CellError(f"{path}: made by a newer release of CELL (format {version}); upgrade to open it")
            self._db.execute("PRAGMA synchronous = FULL")
            self.profile: str = self._fact("profile")
        if profile not in (None, self.profile):
            raise CellError(f"{path}: this memory has the profile {self.profile}, not {profile}; use another file")

    def _create(self, profile: str) -> None:
        with self._transaction():
            self._db.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
            self._db.execute(f"PRAGMA user_version = {schema.FORMAT_VERSION}")
            for table in schema.TABLES:
                self._db.execute(table)
            self._set_fact("profile", profile)

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def _naming_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, zlib.error) as error:
            raise CellError(f"{self.path}: {error}") from error

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._naming_errors(), self._db:
            self._db.execute("BEGIN")
            yield

    def _one(self, query: str, *values: object) -> Any:
        row = self._db.execute(query, values).fetchone()
        return row and row[0]

    def _fact(self, name: str) -> Any:
        return self._one("SELECT value FROM facts WHERE name = ?", name)

    def _set_fact(self, name: str, value: object) -> None:
        self._put("facts", (name, value))

    def _put(self, table: str, row: schema.Row) -> None:
        self._db.execute(f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)

    def _outdate_items(self) -> None:
        self._db.execute("DELETE FROM items")
        self._db.execute("DELETE FROM facts WHERE name = 'order'")

    @property
    def event_count(self) -> int:
        with self._naming_errors():
            return int(self._one("SELECT max(serial) FROM taught") or 0)

    def has_learned(self, fingerprint: bytes) -> bool:
        with self._naming_errors():
            return bool(self._one("SELECT 1 FROM taught WHERE fingerprint = ?", fingerprint))

    def load(self) -> tuple[Evidence, dict[int, AVPrototype], dict[int, Note], int]:
        """The evidence, the prototypes, the notes, and the last prototype id that was given out."""
        with self._transaction():
            evidence = Evidence()
            for row in self._db.execute("SELECT * FROM events JOIN distances USING (serial) ORDER BY serial"):
                ages, *levels = row[-3:]
                earlier = row[0] - np.frombuffer(zlib.decompress(ages), "<i4").cumsum()[::-1]
                kept = np.searchsorted(earlier, evidence.serials)
                distances = (np.frombuffer(blob, np.uint8)[kept] for blob in levels)
                evidence.add(schema.event_from(row[:-3]), dict(zip(CHANNELS, distances, strict=True)))
            prototypes = map(schema.prototype_from, self._db.execute("SELECT * FROM prototypes ORDER BY id"))
            notes = {number: Note(*note) for number, *note in self._db.execute("SELECT * FROM notes")}
            return evidence, {each.id: each for each in prototypes}, notes, self._fact("last_prototype") or 0

    def commit(
        self, change: "Change", clips: Mapping[int, bytes], last_prototype: int, fingerprint: bytes | None
    ) -> None:
        serial = change.event.serial
        ages = np.diff(serial - change.earlier[::-1], prepend=0).astype("<i4")  # mostly ones, which pack well
        with self._transaction():
            self._db.execute("INSERT INTO taught VALUES (?, ?)", (serial, fingerprint))
            self._put("events", schema.event_row(change.event))
            levels = (change.levels[channel].tobytes() for channel in CHANNELS)
            self._put("distances", (serial, zlib.compress(ages.tobytes(), 1), *levels))
            for prototype in change.prototypes:
                self._put("prototypes", schema.prototype_row(prototype))
            for clip in clips.items():
                self._put("clips", clip)
            for table, key, values in (
                ("events", "serial", change.garbage.events),
                ("distances", "serial", change.garbage.events),
                ("prototypes", "id", change.garbage.prototypes),
                ("clips", "prototype", change.garbage.prototypes),
            ):
                self._db.executemany(f"DELETE FROM {table} WHERE {key} = ?", [(value,) for value in values])
            self._set_fact("last_prototype", last_prototype)
            self._outdate_items()

    def save_notes(self, notes: Mapping[int, Note]) -> None:
        with self._transaction():
            for number, note in notes.items():
                self._put("notes", (number, *astuple(note)))
            self._outdate_items()

    def save_items(self, items: Sequence[LexicalItem], order: WordOrder) -> None:
        with self._transaction():
            self._outdate_items()
            for place, item in enumerate(items):
                self._put("items", (place, *schema.item_row(item)))
            self._set_fact("order", json.dumps(astuple(order)))

    def load_items(self) -> tuple[list[LexicalItem], WordOrder] | None:
        """None if the memory has changed since they were saved."""
        with self._transaction():
            if (order := self._fact("order")) is None:
                return None
            rows = self._db.execute("SELECT fields, template, surface FROM items ORDER BY place").fetchall()
            return [schema.item_from(row, self._view_set) for row in rows], WordOrder(*json.loads(order))

    def _view_set(self, serial: int) -> ViewSet:
        query = "SELECT views, shape, colour, thumbnail FROM events WHERE serial = ?"
        return schema.view_set_from(self._db.execute(query, (serial,)).fetchone())

    def clip(self, prototype: int) -> tuple[int, bytes] | None:
        """The frame of its event at which a prototype's clip starts, and the clip."""
        query = "SELECT clip_start, flac FROM clips JOIN prototypes ON id = prototype WHERE id = ?"
        with self._naming_errors():
            row: tuple[int, bytes] | None = self._db.execute(query, (prototype,)).fetchone()
        return row

    def copy_to(self, path: Path) -> None:
        with self._naming_errors(), replacing(path) as scratch:
            self._db.execute("VACUUM INTO ?", (str(scratch),))

    def erase(self) -> None:
        """Empty every table, and leave nothing of them in the file."""
        with self._transaction():
            for table in ("taught", "events", "distances", "prototypes", "clips", "notes"):
                self._db.execute(f"DELETE FROM {table}")
            self._outdate_items()
        with self._naming_errors():
            self._db.execute("VACUUM")
