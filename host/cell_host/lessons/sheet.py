"""The spreadsheet of which object was in play when, and each object's folder of pictures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cell.errors import CellError
from cell_host.scoring.truth import MEANING_COLUMNS, plain
from cell_host.tables import Row, read_table

REQUIRED = {
    "start": ("start time", "begin", "begin time", "onset", "from", "time"),
    "object": ("toy", "object in play", "item", "referent", "folder"),
}
OPTIONAL = {"end": ("end time", "stop", "stop time", "offset", "to", "until"), **MEANING_COLUMNS}
NOTHING = ("", "none", "na", "n/a", "nothing")  # and any dash, which `plain` strips
LEAST_SHARE = 0.75  # of an utterance; coders' times are a little off
MOST_RIVAL_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Spell:
    """A stretch of the recording in which one object was in play."""

    start_s: float
    end_s: float
    pictures: Path
    row: Row


def read_sheet(path: Path, pictures: Path) -> list[Spell]:
    """A row with no end lasts until the next one starts."""
    rows = sorted(read_table(path, REQUIRED, OPTIONAL), key=lambda row: row.seconds("start"))
    spells = []
    for at, row in enumerate(rows):
        start_s = row.seconds("start")
        later_s = (time_s for other in rows[at + 1 :] if (time_s := other.seconds("start")) > start_s)
        end_s = row.seconds("end") if row["end"] else next(later_s, math.inf)
        if end_s < start_s:
            raise CellError(f"{row.where}: it ends at {row['end']}, before it starts at {row['start']}")
        if plain(row["object"]) not in NOTHING:
            spells.append(Spell(start_s, end_s, _folder(row, pictures), row))
    if not spells:
        raise CellError(f"{path}: no row names an object")
    return spells


def _folder(row: Row, pictures: Path) -> Path:
    """People type `Red Ball` for the folder `red_ball`."""

    def key(name: str) -> list[str]:
        return plain(name).replace("_", " ").replace("-", " ").split()

    name = row["object"].replace("\\", "/")
    if (pictures / name).is_dir():
        return (pictures / name).resolve()
    found = [each for each in sorted(pictures.iterdir()) if each.is_dir() and key(each.name) == key(name)]
    if len(found) != 1:
        cause = f"{len(found)} folders that could be" if found else "no folder of pictures named"
        raise CellError(f"{row.where}: {pictures} has {cause} {row['object']!r}; --pictures says where they are")
    return found[0].resolve()


def in_play(spells: Sequence[Spell], start_s: float, end_s: float) -> Spell | None:
    """The one object that an utterance was about. None if there was none, or more than one."""
    shares: dict[Path, float] = {}
    first: dict[Path, Spell] = {}
    for spell in spells:
        if (shared_s := min(end_s, spell.end_s) - max(start_s, spell.start_s)) > 0:
            shares[spell.pictures] = shares.get(spell.pictures, 0) + shared_s / (end_s - start_s)
            first.setdefault(spell.pictures, spell)
    most, rival, *_ = [*sorted(shares.values(), reverse=True), 0, 0]
    return first[max(shares, key=shares.__getitem__)] if most >= LEAST_SHARE and rival <= MOST_RIVAL_SHARE else None
