"""The memory file's tables, and how records become rows. Numbers in blobs are little-endian."""

import json
import zlib
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from cell.hearing.phonemes import PHONEMES
from cell.hearing.trace import Trace
from cell.memory.av_event import AVEvent, AVPrototype
from cell.memory.lexical_item import Counts, LexicalItem, Stretch, Surface
from cell.sight.view_set import ViewSet

Row = tuple[Any, ...]

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"CELL")
TABLES = (
    "CREATE TABLE facts (name TEXT PRIMARY KEY, value) WITHOUT ROWID",
    # Every event ever learned, so that none is counted twice.
    "CREATE TABLE taught (serial INTEGER PRIMARY KEY, fingerprint BLOB UNIQUE)",
    """CREATE TABLE events (serial INTEGER PRIMARY KEY, label TEXT,
        sounds BLOB, word_edges BLOB, frames BLOB, decoded BLOB, bounds BLOB,
        views INTEGER, shape BLOB, colour BLOB, thumbnail BLOB)""",
    # From an event to those that were remembered when it came.
    "CREATE TABLE distances (serial INTEGER PRIMARY KEY, ages BLOB, shape BLOB, colour BLOB)",
    """CREATE TABLE prototypes (id INTEGER PRIMARY KEY, serial INTEGER, start INTEGER, end INTEGER, promise REAL,
        clip_start INTEGER, clip_end INTEGER, state TEXT)""",
    "CREATE TABLE clips (prototype INTEGER PRIMARY KEY, flac BLOB)",
    "CREATE TABLE notes (prototype INTEGER PRIMARY KEY, praise INTEGER, caption TEXT, forgotten_after INTEGER)",
    # The last consolidation. It follows from the other tables, and is emptied when they change.
    "CREATE TABLE items (place INTEGER PRIMARY KEY, fields TEXT, template BLOB, surface BLOB)",
)


def event_row(event: AVEvent) -> Row:
    trace, seen = event.trace, event.view_set
    return (
        event.serial,
        event.label,
        zlib.compress(trace.sounds.tobytes(), 1),
        trace.word_edges.tobytes(),
        trace.frames.astype("<i4").tobytes(),
        trace.decoded.tobytes(),
        trace.bounds.astype("<i4").tobytes(),
        len(seen.shape),
        seen.shape.tobytes(),
        seen.colour.tobytes(),
        seen.thumbnail,
    )


def view_set_from(row: Row) -> ViewSet:
    views, shape, colour, thumbnail = row
    shapes, colours = (np.frombuffer(blob, np.uint8).reshape(views, -1) for blob in (shape, colour))
    return ViewSet(shapes, colours, thumbnail)


def event_from(row: Row) -> AVEvent:
    serial, label, sounds, word_edges, frames, decoded, bounds = row[:7]
    trace = Trace(
        np.frombuffer(zlib.decompress(sounds), np.uint8).reshape(-1, len(PHONEMES)),
        np.frombuffer(word_edges, np.uint8),
        np.frombuffer(frames, "<i4"),
        np.frombuffer(decoded, np.uint8),
        np.frombuffer(bounds, "<i4"),
    )
    return AVEvent(serial, label, trace, view_set_from(row[7:]))


def prototype_row(each: AVPrototype) -> Row:
    return (
        each.id,
        each.serial,
        each.start,
        each.end,
        each.promise,
        *(each.clip or (None, None)),
        json.dumps(each.state),
    )


def prototype_from(row: Row) -> AVPrototype:
    number, serial, start, end, promise, clip_start, clip_end, state = row
    clip = None if clip_start is None else (clip_start, clip_end)
    return AVPrototype(number, serial, start, end, promise, clip, json.loads(state))


def item_row(item: LexicalItem) -> Row:
    fields = {name: value for name, value in vars(item).items() if name != "template"}
    fields |= {
        "speech": asdict(item.speech),
        "counts": asdict(item.counts),
        "exemplars": list(item.exemplars),
        "surface": [item.surface.acoustic_radii.tolist(), item.surface.visual_radii.tolist()],
    }
    return json.dumps(fields), item.template.tobytes(), item.surface.bits.astype("<f4").tobytes()


def item_from(row: Row, view_set: Callable[[int], ViewSet]) -> LexicalItem:
    fields: Mapping[str, Any] = json.loads(row[0])
    acoustic, visual = (np.array(radii, np.float32) for radii in fields["surface"])
    return LexicalItem(
        **{
            **fields,
            "phonemes": tuple(fields["phonemes"]),
            "prototypes": tuple(fields["prototypes"]),
            "speech": Stretch(**fields["speech"]),
            "counts": Counts(**fields["counts"]),
            "exemplars": {serial: view_set(serial) for serial in fields["exemplars"]},
            "template": np.frombuffer(row[1], np.uint8).reshape(-1, len(PHONEMES)),
            "surface": Surface(acoustic, visual, np.frombuffer(row[2], "<f4").reshape(len(acoustic), len(visual))),
        }
    )
