"""The time of each remaining command, on a small memory and a large one, and of the live loop and the dashboard."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from cell.body.sim.teacher import Teacher
from cell.body.sim.toys import COLOURS, SHAPES, toy_box
from tools.benchmarks.inputs import Inputs, write_lesson
from tools.benchmarks.timing import CELL, Row, at_most, run

SMALL_EVENTS = 40
TRANSCRIPT_LINES = 5000


def _row(program: str, *arguments: object, of: str = "") -> Row:
    words = [each for each in arguments if isinstance(each, str) and re.fullmatch(r"[a-z]+|--(undo|sim|list)", each)]
    return Row(f"`{program} {' '.join(words)}`{of and ', '}{of}", str(run(program, *arguments)))


def _dashboard(memory: Path, of: str) -> Row:
    command = [*CELL, "dashboard", "--memory", str(memory), "--port", "0", "--no-browser"]
    began_s, browser = time.perf_counter(), build_opener(ProxyHandler({}))
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            address = next(found[0] for line in process.stdout if (found := re.search(r"http://[^/\s]+", line)))
            for path in ("/", "/news"):
                browser.open(address + path).read()
            return Row(f"`cell dashboard` until it lists the words, {of}", f"{time.perf_counter() - began_s:.2f} s")
        finally:
            process.terminate()


def _on_a_memory(inputs: Inputs, original: Path, of: str) -> Iterator[Row]:
    folder = inputs.scratch / of
    folder.mkdir()
    at = "--memory", (memory := Path(shutil.copy(original, folder)))
    yield _row("cell", "lexicon", *at, of=of)
    yield _row("cell", "quiz", inputs.folder / "quiz.jsonl", *at, of=of)
    for line in run("cell", "lexicon", "--json", *at).output.splitlines()[:1]:
        yield from (_row("cell", verb, json.loads(line)["id"], *at, of=of) for verb in ("right", "wrong", "forget"))
        yield _row("cell", "forget", "--undo", *at, of=of)
    yield _row("cell", "backup", folder / "copy.db", *at, of=of)
    yield _row("cell", "restore", "--from", folder / "copy.db", *at, of=of)
    yield _dashboard(memory, of)
    if find_spec("praatio"):
        yield _row("cell-host", "lexicon", memory, "--out", folder / "words.csv", of=of)
        if (truth := inputs.folder / "truth.json").exists():
            yield _row("cell-host", "score", memory, "--truth", truth, of=of)
        yield _row("cell-host", "report", memory, "--out", folder / "report.html", of=of)


def commands(inputs: Inputs) -> Iterator[Row]:
    scratch = inputs.scratch
    short, small = write_lesson(scratch / "short.jsonl", inputs.events[:SMALL_EVENTS]), scratch / "small.db"
    yield _row("cell", "learn", short, "--memory", small, of=(of := f"{SMALL_EVENTS} events"))
    paper = run("cell", "learn", short, "--memory", scratch / "paper.db", "--profile", "paper")
    yield Row(f"`cell learn --profile paper`, {of}", str(paper))
    yield from _on_a_memory(inputs, small, of)
    if not inputs.quick:
        yield from _on_a_memory(inputs, inputs.taught[0], f"{len(inputs.events):,} events")
    yield _row("cell", "model", "list")
    yield _row("cell", "doctor", "--sim")
    yield _row("cell", "scan", scratch / "scan", "--sim")
    yield _row("cell", "demo")
    if find_spec("praatio"):
        talk, terms = scratch / "talk.txt", scratch / "terms.txt"
        talk.write_text("\n".join(text for _, text in Teacher().plan(toy_box(), TRANSCRIPT_LINES)))
        terms.write_text("\n".join((*SHAPES, *COLOURS)))
        yield _row("cell-host", "recurrence", talk, "--words", terms, of=f"{TRANSCRIPT_LINES:,} utterances")


def _lines(module: str, *arguments: str, cores: set[int]) -> Iterator[tuple[str, str]]:
    """What another benchmark prints, as what was measured and its figures."""
    command = [sys.executable, "-m", f"tools.benchmarks.{module}", *arguments]
    output = subprocess.check_output(command, text=True, preexec_fn=lambda: os.sched_setaffinity(0, cores))
    yield from (line.partition(": ")[::2] for line in output.splitlines())


def loop(inputs: Inputs) -> Iterator[Row]:
    for what, figures in _lines("loop", "--seeds", "0", cores=os.sched_getaffinity(0)):
        if found := re.search(r"listens after ([\d.]+) s.*idle, ([\d.]+)%", figures):
            yield at_most(f"`cell run` until it listens, on a first run, {what}", float(found[1]), 2, "s by the clock")
            yield at_most(f"a quiet room and an empty table, {what}", float(found[2]), 3, "% of a core")
        else:
            yield Row(what, figures)


def dashboard(inputs: Inputs) -> Iterator[Row]:
    """On every core, since its browser stands for other people's devices."""
    if not find_spec("playwright"):
        yield Row("five pages open", "needs Chromium and playwright")
        return
    size = ("--rounds", "1") if inputs.quick else ()
    yield from (
        Row(f"five pages open: {what}", figures)
        for what, figures in _lines("dashboard", *size, cores=set(range(os.cpu_count() or 1)))
    )
