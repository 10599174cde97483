"""Accuracy, speed and memory of `cell hear`, start-up included, for each profile and installed runtime.

    python -m tools.benchmarks.hearing CHECK_FOLDER... [--hour]

Each folder has recordings, and a `truth.json` of {file: {"seconds": s, "phonemes": [[phoneme, start, end]]}}.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soundfile
import soxr

from cell.files.sound import read_sound
from cell.hearing.model import PROFILES
from cell.hearing.phonemes import FRAMES_PER_S, INDEX, SAMPLE_RATE, SILENCE
from cell.hearing.runtimes import RUNTIMES
from cell_host.export.accuracy import Phonemes, count_edits

Spans = Sequence[tuple[str, float, float]]
CELL = [sys.executable, "-c", "import sys; from cell.cli.main import main; sys.exit(main())"]


def hear(files: Sequence[Path], seconds: float, options: Sequence[str]) -> tuple[list[Spans], str]:
    """What it heard, and the table's cells for what that cost."""
    began = time.perf_counter()
    with subprocess.Popen([*CELL, "hear", "--json", *options, *files], stdout=subprocess.PIPE) as process:
        assert process.stdout
        lines = process.stdout.readlines()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("cell hear failed")
    by_clock, by_processor = seconds / (time.perf_counter() - began), seconds / (usage.ru_utime + usage.ru_stime)
    heard: list[Spans] = [[(p["phoneme"], p["start"], p["end"]) for p in json.loads(row)["phonemes"]] for row in lines]
    return heard, f"{by_processor:.0f} | {by_clock:.0f} | {usage.ru_maxrss / 1024:.0f} MB"


def spoken(spans: Spans) -> Phonemes:
    return np.array([INDEX[name] for name, _, _ in spans if name != "SIL"], np.uint8)


def by_frame(spans: Spans, seconds: float) -> Phonemes:
    labels = np.full(round(seconds * FRAMES_PER_S), SILENCE, np.uint8)
    for name, start, end in spans:
        labels[round(start * FRAMES_PER_S) : round(end * FRAMES_PER_S)] = INDEX[name]
    return labels


def measure(folder: Path, options: Sequence[str]) -> str:
    truth = json.loads((folder / "truth.json").read_bytes())
    heard, cost = hear([folder / name for name in truth], sum(row["seconds"] for row in truth.values()), options)
    pairs = [(row["phonemes"], spans, row["seconds"]) for row, spans in zip(truth.values(), heard, strict=True)]
    edits = sum(count_edits(spoken(wanted), spoken(got)) for wanted, got, _ in pairs)
    errors = edits / sum(len(spoken(wanted)) for wanted, _, _ in pairs)
    right = np.concatenate([by_frame(wanted, seconds) == by_frame(got, seconds) for wanted, got, seconds in pairs])
    return f"{errors:.1%} | {right.mean():.1%} | {cost}"


def measure_an_hour(folder: Path, options: Sequence[str]) -> str:
    """One of the folder's recordings, repeated for an hour as 48 kHz stereo."""
    recording = read_sound(folder / next(iter(json.loads((folder / "truth.json").read_bytes()))))
    sound = np.repeat(soxr.resample(recording, SAMPLE_RATE, 48_000)[:, None], 2, axis=1)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "hour.wav"
        with soundfile.SoundFile(path, "w", 48_000, 2) as file:
            while file.frames < 3600 * 48_000:
                file.write(sound[: 3600 * 48_000 - file.frames])
        return hear([path], 3600, options)[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--model", help="a model folder; default: the one in use")
    parser.add_argument("--profile", choices=PROFILES, action="append")
    parser.add_argument("--hour", action="store_true", help="also hear an hour; needs 700 MB of scratch space")
    args = parser.parse_args()
    model = ["--model", args.model] if args.model else []
    print("| profile | runtime | speech | phoneme errors | frames right | speed | by the clock | peak memory |")
    print("|---" * 8 + "|")
    runtimes = [runtime.name for runtime in RUNTIMES if runtime.installed]
    for profile in args.profile or PROFILES:
        for runtime in runtimes:
            for folder in args.folders:
                figures = measure(folder, [*model, "--profile", profile, "--runtime", runtime])
                print(f"| {profile} | {runtime} | {folder.name} | {figures} |", flush=True)
    if args.hour:
        print(f"| default | {runtimes[0]} | an hour, 48 kHz stereo | | | {measure_an_hour(args.folders[0], model)} |")


if __name__ == "__main__":
    main()
