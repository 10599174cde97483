"""Seeded fuzzing of the firmware's parser and logic under sanitizers, beside the parser's Python twin."""

import random
import shutil
import subprocess
from pathlib import Path

import pytest

from cell.body.motors import framing
from cell.body.motors.protocol import Command, command_body

FIRMWARE = Path(__file__).parents[2] / "firmware"


@pytest.fixture(scope="module")
def fuzz(tmp_path_factory):
    if not shutil.which("gcc"):
        pytest.skip("needs gcc")
    program = tmp_path_factory.mktemp("fuzz") / "fuzz"
    sources = [
        Path(__file__).with_name("fuzz.c"),
        *(FIRMWARE / f"{name}.c" for name in ("frame", "commands", "motion")),
    ]
    flags = ["-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", f"-I{FIRMWARE}"]
    subprocess.run(["gcc", *flags, *sources, "-o", program], check=True)
    return lambda stream: subprocess.run(
        program, input=stream, capture_output=True, env={"ASAN_OPTIONS": "detect_leaks=0"}
    )


def likely_body(chance):
    """Mostly commands that get past the first checks, with values at and around every limit."""

    def pulse():
        return chance.choice([0, 499, 500, 2500, 2501, 65535]) if chance.random() < 0.1 else chance.randint(500, 2500)

    def limits():
        return [edge for _ in range(4) for edge in chance.choice([(500, 2500)] * 9 + [(pulse(), pulse())])]

    command = chance.choice([*Command, *[Command.WAKE] * 12, *[Command.MOVE] * 6, None, None])
    if command is None:
        return chance.randbytes(chance.randint(0, framing.MAX_BODY_BYTES + 3))
    arguments = {
        Command.LIMITS: limits(),
        Command.WAKE: [chance.choice([0, 1, 2, 3, 4, 255]), pulse()],
        Command.MOVE: [pulse(), pulse(), pulse(), pulse(), chance.choice([0, 1, 2, 30, 65535])],
        Command.TURN: [chance.choice([0, 1, -1, 99, 2**31 - 1, -(2**31)]), chance.choice([0, 1, 1000, 1001])],
    }
    return command_body(chance.randrange(256), command, *arguments.get(command, []))


def mutated(frame, chance):
    at, special = chance.randrange(len(frame)), bytes([chance.choice([0x7E, 0x7D, 0x5E, 0x5D, 0x00])])
    head, tail = frame[:at], frame[at:]
    return chance.choice(
        [
            head,
            tail,
            head + tail[1:],
            head + special + tail,
            head + special + tail[1:],
            chance.randbytes(300),
            frame * 2,
        ]
    )


@pytest.mark.parametrize("seed", range(3))
def test_both_parsers_accept_the_same_frames_and_nothing_unsafe_follows(fuzz, seed):
    chance = random.Random(seed)
    frames = (framing.encode(likely_body(chance)) for _ in range(5000))
    stream = b"".join(mutated(frame, chance) if chance.random() < 0.3 else frame for frame in frames)
    done = fuzz(stream)
    assert done.returncode == 0, done.stderr.decode()
    bodies = framing.Deframer().feed(stream)
    assert done.stdout.decode().splitlines() == [f"{body.hex()} {framing.encode(body).hex()}" for body in bodies]
    assert len(bodies) > 3000
    assert int(done.stderr) > 10_000, "the fuzzer seldom got the arm to move"
