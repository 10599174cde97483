"""The firmware's commands and its reply, as docs/firmware.md lists them."""

import struct
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

VERSION = 1
BAUD = 115_200


class Command(IntEnum):
    STATUS = 0
    LIMITS = 1
    WAKE = 2
    MOVE = 3
    TURN = 4
    STOP_ARM = 5
    STOP_TABLE = 6
    RELAX = 7


class Result(IntEnum):
    DONE = 0
    MALFORMED = 1
    OUT_OF_RANGE = 2
    NO_LIMITS = 3
    NO_POWER = 4
    ASLEEP = 5


ARGUMENTS = {Command.LIMITS: "8H", Command.WAKE: "BH", Command.MOVE: "5H", Command.TURN: "iH"}
REPLY = struct.Struct("<5B4Hi")


def command_body(sequence: int, command: Command, *arguments: int) -> bytes:
    return struct.pack("<BB" + ARGUMENTS.get(command, ""), sequence, command, *arguments)


@dataclass(frozen=True)
class Status:
    """Every command is answered with the board's whole state."""

    result: int
    limited: bool  # False from a reset until the limits are sent
    powered: bool
    moving: bool
    turning: bool
    asleep: tuple[int, ...]  # the joints that get no pulses
    pulses_us: tuple[int, ...]  # the last sent to each joint; 0 if the board knows of none
    steps_left: int

    @classmethod
    def unpack(cls, body: bytes) -> Self:
        _, _, result, flags, awake, *pulses_us, steps_left = REPLY.unpack(body)
        limited, powered, moving, turning = (bool(flags >> bit & 1) for bit in range(4))
        asleep = tuple(joint for joint in range(len(pulses_us)) if not awake >> joint & 1)
        return cls(result, limited, powered, moving, turning, asleep, tuple(pulses_us), steps_left)
