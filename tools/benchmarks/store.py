"""What `cell learn` and the memory cost, in CPU time: `python -m tools.benchmarks.store LESSON`. Linux only."""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from cell import Learner
from cell.files.lesson import LessonEvent, read_lesson
from cell.files.pictures import read_picture
from cell.files.sound import read_sound
from cell.teaching import fingerprints

CELL = [sys.executable, "-c", "import sys; from cell.cli.main import main; sys.exit(main())"]
LIVE_EVENTS = 20

T = TypeVar("T")


def command_s(*arguments: str | Path) -> float:
    """On one core, start-up included."""
    core = {min(os.sched_getaffinity(0))}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(
        [*CELL, *arguments], check=True, capture_output=True, preexec_fn=lambda: os.sched_setaffinity(0, core)
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def written_bytes() -> int:
    return int(dict(line.split(": ") for line in Path("/proc/self/io").read_text().splitlines())["wchar"])


def live(learner: Learner, events: Sequence[LessonEvent]) -> None:
    """Go on as the robot does: one event at a time, with the lexicon worked out and saved after each."""
    spent_s: dict[str, float] = defaultdict(float)

    def timed(stage: str, work: Callable[..., T], *arguments: Any) -> T:
        start_s = time.process_time()
        result = work(*arguments)
        spent_s[stage] += time.process_time() - start_s
        return result

    _ = learner.ear
    written = []
    for event in events:
        timed("fingerprint", fingerprints, [event])
        utterance = timed("hear", learner.hear, timed("decode sound", read_sound, event.audio))
        pictures = timed("decode pictures", lambda paths: [*map(read_picture, paths)], event.images)
        view_set, before = timed("see", learner.see, pictures), written_bytes()
        if view_set and utterance.phonemes:
            learner.learn(utterance, view_set)
            learner.lexicon()
            written.append(written_bytes() - before)
    print(", ".join(f"{stage} {1000 * total_s / len(events):.1f}" for stage, total_s in spent_s.items()), "ms an event")
    print(f"written by the robot, journal included: {sorted(written)[len(written) // 2] / 1000:.0f} kB an event")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lesson", type=Path)
    lesson = parser.parse_args().lesson
    events = read_lesson(lesson)
    with tempfile.TemporaryDirectory() as folder:
        memory, unplugged = Path(folder, "memory.db"), Path(folder, "unplugged.db")
        learn_s = command_s("learn", lesson, "--memory", memory)
        print(f"cell learn: {1000 * learn_s / len(events):.1f} ms an event; {memory.stat().st_size / 1e6:.1f} MB")
        print(f"cell learn again, with nothing new: {command_s('learn', lesson, '--memory', memory):.2f} s")
        print(f"cell lexicon: {command_s('lexicon', '--memory', memory):.2f} s")
        with Learner(memory) as learner:
            live(learner, events[:LIVE_EVENTS])
            shutil.copy(memory, unplugged)
        print(f"cell lexicon after a power cut: {command_s('lexicon', '--memory', unplugged):.2f} s")
        start_s = time.process_time()
        with Learner(unplugged, recover=True) as learner:
            learner.known()
            print(f"Learner(...).known() after a power cut: {time.process_time() - start_s:.3f} s")


if __name__ == "__main__":
    main()
