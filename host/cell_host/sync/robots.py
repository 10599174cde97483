"""Where robots are, and running `cell` on them: over the user's own ssh, or on a folder of theirs."""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from cell.errors import CellError

# A robot that is off, or whose network goes in mid-transfer, is given up within half a minute.
PATIENCE = ("-o", "ConnectTimeout=10", "-o", "ServerAliveInterval=10", "-o", "ServerAliveCountMax=3")
LONGEST_S = 1800  # a full memory over a poor wireless link takes minutes
SSH_FAILED, NOT_FOUND = 255, 127
LOCAL_CELL = (sys.executable, "-c", "import sys; from cell.cli.main import main; sys.exit(main())")
SSH_ADDRESS = re.compile(r"(ssh://)?(\w[\w.\\-]*@)?(?P<host>\w[\w.-]*|\[[0-9a-fA-F:.%]+\])(?P<port>:\d+)?")
HOME_MARKS = ("settings.toml", "robot.lock", "memory.db.lock", "memory.db.backups", "models/lock")


@dataclass(frozen=True)
class Ssh:
    """How to reach robots."""

    program: Sequence[str] = ("ssh",)
    cell: str = "cell"  # as the robot's shell reads it
    may_prompt: bool = True


@dataclass(frozen=True)
class Robot:
    name: str  # fit to be a file's
    address: str  # for ssh; empty for a folder
    folder: Path | None = None

    @property
    def is_drop(self) -> bool:
        """A folder that only carries files, such as a USB stick, and is not a robot's own."""
        return self.folder is not None and not any((self.folder / mark).exists() for mark in HOME_MARKS)

    def run(self, ssh: Ssh, words: Sequence[str], send: bytes = b"", into: IO[bytes] | None = None) -> str:
        """Run `cell WORDS` there, and give what it printed as one line, unless that goes `into` a file."""
        if self.folder:
            command, settings = [*LOCAL_CELL, *words], os.environ | {"CELL_HOME": str(self.folder)}
        else:
            options = (*PATIENCE, "-T", *(() if ssh.may_prompt else ("-o", "BatchMode=yes")))
            command, settings = [*ssh.program, *options, "--", self.address, f"{ssh.cell} {shlex.join(words)}"], None
        try:
            done = subprocess.run(
                command,
                input=send,
                stdout=into or subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=settings,
                timeout=LONGEST_S,
            )
        except subprocess.TimeoutExpired as error:
            raise CellError(f"it did not finish in {LONGEST_S // 60} minutes") from error
        if done.returncode:
            raise CellError(_cause(done.returncode, _lines(done.stderr)[-1], ssh))
        return " ".join(_lines(done.stdout or b""))


def _lines(output: bytes) -> list[str]:
    """Without control characters, which would act on this terminal."""
    lines = output.decode(errors="replace").strip().splitlines() or [""]
    return ["".join(filter(str.isprintable, line)) for line in lines]


def _cause(status: int, said: str, ssh: Ssh) -> str:
    if status == NOT_FOUND:
        return f"{said}; give the robot's command with --cell"
    if status == SSH_FAILED and not ssh.may_prompt and re.search("Permission denied|Host key verification", said):
        return f"{said.rstrip('.')}; to be asked for a password or about a new host, add --jobs 1"
    return said.removeprefix("cell: ") or f"the connection was cut (status {status})"


def parse_robots(texts: Sequence[str]) -> list[Robot]:
    """Each is `[NAME=]ADDRESS` or `[NAME=]FOLDER`."""
    robots: dict[str, Robot] = {}
    for text in dict.fromkeys(texts):
        robot = _robot(text)
        if robots.setdefault(robot.name.casefold(), robot) != robot:
            raise CellError(f"{text}: another robot is also called {robot.name}; name one of them, as in anna={text}")
    return list(robots.values())


def _robot(text: str) -> Robot:
    named = None if Path(text).exists() else re.fullmatch(r"(\w[\w.-]*)=(.+)", text)
    name, place = named.groups() if named else ("", text)
    if SSH_ADDRESS.fullmatch(place) and "@" not in place and Path(place).is_dir():
        raise CellError(f"{place} could be a folder or a host; write ./{place} or ssh://{place}")
    # A folder that is not mounted fails later, and alone.
    if not SSH_ADDRESS.fullmatch(place) and (Path(place).is_dir() or re.fullmatch(r"(\w:)?[^:@]*[/\\].*", place)):
        folder = Path(os.path.abspath(Path(place).expanduser()))  # noqa: PTH100  (a link keeps its name)
        return Robot(name or folder.name or "robot", "", folder)
    if not (match := SSH_ADDRESS.fullmatch(place)):
        raise CellError(f"{text!r} is neither a folder nor an address such as pi@robot.local or pi@robot:2222")
    address = f"ssh://{place}" if (match["port"] or "[" in place) and not place.startswith("ssh://") else place
    plain = re.sub(r"[^\w.-]+", "-", match["host"].removesuffix(".local") + (match["port"] or "")).strip("-")
    return Robot(name or plain, address)
