"""Input past a limit is refused in one line, by a process that may use little memory and little time."""

import json
import os
import resource
import struct
import subprocess
import sys
import zipfile
import zlib

import numpy as np
import openpyxl
import pytest
import soundfile
from PIL import Image

from cell.files.sound import wav_bytes

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")

MOST_BYTES = 400 * 10**6  # of heap; each input would need more if it were read whole
MOST_PROCESSOR_S = 10  # a refusal takes under a second, and the first run may have to compile


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_PROCESSOR_S, MOST_PROCESSOR_S))


def refusal(folder, program, *arguments):
    main = f"import sys; from {program.replace('-', '_')}.cli.main import main; sys.exit(main())"
    # Each thread's stack counts against the cap, and a large machine would start many.
    threads = {"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}
    done = subprocess.run(
        [sys.executable, "-c", main, *arguments],
        cwd=folder,
        env=os.environ | threads,
        preexec_fn=cap,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
    return done.stderr


def hollow(path, start=b"", size=10**9):
    """A huge file that takes no room on the disk."""
    with path.open("wb") as file:
        file.write(start)
        file.truncate(size)


def long_wav(path, seconds):
    size = 16_000 * 2 * seconds
    header = bytearray(wav_bytes(np.zeros(1, np.float32))[:44])
    header[4:8], header[40:44] = struct.pack("<I", size + 36), struct.pack("<I", size)
    hollow(path, header, size + 44)


def png_bomb(path, side):
    """A true picture of a few hundred kB, which is all one colour."""

    def chunk(kind, content):
        return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))

    header, rows = struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0), zlib.compress(bytes(side // 8 + 1) * side, 1)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b""))


def huge_jpeg(path):
    Image.new("RGB", (8, 8)).save(path)
    content = bytearray(path.read_bytes())
    struct.pack_into(">HH", content, content.index(b"\xff\xc0") + 5, 12_000, 12_000)
    path.write_bytes(content)


def lesson_refusal(folder, audio="short.wav", images=("small.png",)):
    (folder / "short.wav").write_bytes(wav_bytes(np.zeros(1600, np.float32)))
    Image.new("RGB", (32, 32)).save(folder / "small.png")
    (folder / "lesson.jsonl").write_text(json.dumps({"id": "e1", "audio": audio, "images": images}))
    line = refusal(folder, "cell", "learn", "lesson.jsonl", "--memory", "memory.db")
    assert not (folder / "memory.db").exists()
    return line


def test_a_recording_of_more_than_a_day(tmp_path):
    long_wav(tmp_path / "days.wav", 25 * 3600)
    assert "days.wav: it lasts 90000 s, but the limit is 86400 s" in refusal(tmp_path, "cell", "hear", "days.wav")


def test_an_utterance_of_hours(tmp_path):
    long_wav(tmp_path / "hours.wav", 4 * 3600)
    assert "hours.wav: it lasts 14400 s, but the limit is 120 s" in lesson_refusal(tmp_path, "hours.wav")


def test_a_sample_rate_that_would_be_stretched_to_hours(tmp_path):
    soundfile.write(tmp_path / "slow.wav", np.zeros(50_000), 1)
    assert "a sample rate of 1 Hz is outside" in refusal(tmp_path, "cell", "hear", "slow.wav")


@pytest.mark.parametrize("side", [12_000, 24_000])
def test_a_decompression_bomb(tmp_path, side):
    png_bomb(tmp_path / "bomb.png", side)
    line = lesson_refusal(tmp_path, images=["bomb.png"])
    assert "bomb.png" in line and "megapixels" in line


def test_a_jpeg_past_the_limit(tmp_path):
    huge_jpeg(tmp_path / "huge.jpg")
    assert "12000 x 12000; the limit is 128 megapixels" in lesson_refusal(tmp_path, images=["huge.jpg"])


def test_an_event_with_too_many_pictures(tmp_path):
    assert "lists 100000, but the limit is 1000" in lesson_refusal(tmp_path, images=["small.png"] * 100_000)


def test_a_question_with_too_many_choices(tmp_path):
    (tmp_path / "quiz").write_text(json.dumps({"id": 1, "ask": "find", "audio": "a", "choices": [["b"]] * 100_000}))
    assert "lists 100000, but the limit is 100" in refusal(tmp_path, "cell", "quiz", "quiz")


@pytest.mark.parametrize(
    ("command", "name", "limit"),
    [
        ("cell learn", "lesson.jsonl", "64 MB"),
        ("cell quiz", "quiz.jsonl", "64 MB"),
        ("cell run --settings", "settings.toml", "100,000 bytes"),
        ("cell-host recurrence", "talk.TextGrid", "500 MB"),
        ("cell-host recurrence", "talk.csv", "500 MB"),
        ("cell-host recurrence", "talk.xlsx", "50 MB"),
    ],
)
def test_a_file_of_a_gigabyte(tmp_path, command, name, limit):
    hollow(tmp_path / name)
    line = refusal(tmp_path, *command.split(), name)
    assert name in line and limit in line


def test_a_small_workbook_that_unpacks_to_a_huge_one(tmp_path):
    openpyxl.Workbook().save(tmp_path / "bomb.xlsx")
    with zipfile.ZipFile(tmp_path / "bomb.xlsx", "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", b"<si/>" * 11_000_000)
    assert "50 MB at most, unpacked" in refusal(tmp_path, "cell-host", "recurrence", "bomb.xlsx")


def test_a_workbook_with_a_stray_cell_in_its_far_corner(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active["XFD1048576"] = "text", "a ball", "stray"
    book.save(tmp_path / "far.xlsx")
    assert "line 1048576: more cells than headings" in refusal(tmp_path, "cell-host", "recurrence", "far.xlsx")


def test_running_out_of_memory_within_the_limits_is_one_line_too(tmp_path):
    (tmp_path / "lesson.jsonl").write_text("[" + "{}," * 10**7 + "{}]")
    assert "out of memory" in refusal(tmp_path, "cell", "learn", "lesson.jsonl")
