"""Each transfer to or from one robot. It gives a line that says what was done, or raises `CellError`."""

import filecmp
import sqlite3
import tempfile
from contextlib import closing
from itertools import count
from pathlib import Path

from cell import Learner
from cell.errors import CellError
from cell.files.atomic import replacing, write_atomically
from cell.hearing.shelf import ARCHIVE_NAME
from cell_host.sync.robots import Robot, Ssh

MEMORY_NAME = "memory.db"
RESTORE_NAME = "restore.db"  # so that a push never replaces a backup that is waiting on the same stick


def push_model(robot: Robot, ssh: Ssh, archive: bytes, force: bool) -> str:
    if robot.folder and robot.is_drop:
        _drop(robot.folder / ARCHIVE_NAME, archive)
        return f"wrote {robot.folder / ARCHIVE_NAME}; on the robot, run: cell model install FOLDER/{ARCHIVE_NAME}"
    return robot.run(ssh, ["model", "install", "-", *["--force"] * force], archive)


def roll_back(robot: Robot, ssh: Ssh) -> str:
    if robot.is_drop:
        raise CellError(f"{robot.folder} is not a robot's own folder; on the robot, run: cell model rollback")
    return robot.run(ssh, ["model", "rollback"])


def push_memory(robot: Robot, ssh: Ssh, memory: bytes) -> str:
    if robot.folder and robot.is_drop:
        _drop(robot.folder / RESTORE_NAME, memory)
        return f"wrote {robot.folder / RESTORE_NAME}; on the robot, run: cell restore --from FOLDER/{RESTORE_NAME}"
    return robot.run(ssh, ["restore", "--from", "-"], memory) or "restored"


def _drop(path: Path, content: bytes) -> None:
    if not path.parent.is_dir():  # a stick that is not mounted must not become a folder on this disk
        raise CellError(f"{path.parent}: there is no such folder")
    write_atomically(path, content)


def snapshot(memory: Path) -> bytes:
    """A consistent copy of a memory on this machine, checked."""
    with Learner(memory, read_only=True) as learner, tempfile.TemporaryDirectory() as folder:
        learner.copy_to(copy := Path(folder, MEMORY_NAME))
        return copy.read_bytes()


def pull(robot: Robot, ssh: Ssh, out: Path) -> str:
    """An earlier copy is kept, since the robot may have been erased since."""
    target = out / f"{robot.name}.db"
    with replacing(target) as scratch:
        with scratch.open("wb") as file:
            source = ["--memory", str(_memory_in(robot.folder))] if robot.folder else []
            robot.run(ssh, ["backup", "-", *source], into=file)
        events = _checked_events(scratch)
        kept = ""
        if target.exists() and not filecmp.cmp(scratch, target, shallow=False):
            names = (out / "earlier" / f"{robot.name}-{number}.db" for number in count(1))
            write_atomically(earlier := next(name for name in names if not name.exists()), target.read_bytes())
            kept = f"; the copy before is now {earlier}"
    return f"{events} events in {target}{kept}"


def _memory_in(folder: Path) -> Path:
    if not folder.is_dir():
        raise CellError(f"{folder}: there is no such folder")
    if not (folder / MEMORY_NAME).is_file():
        raise CellError(f"{folder} has no {MEMORY_NAME}; on the robot, run: cell backup FOLDER/{MEMORY_NAME}")
    return folder / MEMORY_NAME


def _checked_events(copy: Path) -> int:
    try:
        with closing(sqlite3.connect(copy)) as db:
            (pages,), (page_bytes,), (verdict,) = (
                db.execute(f"PRAGMA {name}").fetchone() for name in ("page_count", "page_size", "integrity_check")
            )
        if verdict != "ok" or not 0 < pages * page_bytes == copy.stat().st_size:
            raise sqlite3.DatabaseError("it is cut short or damaged")
    except sqlite3.Error as error:
        raise CellError(
            f"what arrived is not a whole memory ({error}); try again, and see that logging in prints nothing"
        ) from error
    try:
        with Learner(copy, read_only=True) as learner:
            return learner.event_count
    except CellError as error:
        raise CellError(str(error).removeprefix(f"{copy}: ")) from error
