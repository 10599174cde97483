"""What the speed benchmarks share: a row of the table, and the cost of a command or a call. Linux only."""

import multiprocessing
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any, TypeVar

CELL = [sys.executable, "-c", "import sys; from cell.cli.main import main; sys.exit(main())"]
# A process reports its own peak: the one that the kernel gives its parent includes the parent's own.
REPORTING = """import sys
from {}.cli.main import main
status = main()
print(open("/proc/self/status").read(), file=sys.stderr)
sys.exit(status)"""

T = TypeVar("T")


@dataclass(frozen=True)
class Row:
    what: str
    figure: str
    target: str = ""
    met: bool = True

    def __str__(self) -> str:
        verdict = ("met" if self.met else "MISSED") if self.target else ""
        return f"| {self.what} | {self.figure} | {self.target} | {verdict} |"


def at_most(what: str, figure: float, most: float, unit: str) -> Row:
    return Row(what, f"{figure:.3g} {unit}", f"at most {most:g}", figure <= most)


def at_least(what: str, figure: float, least: float, unit: str) -> Row:
    return Row(what, f"{figure:.3g} {unit}", f"at least {least:g}", figure >= least)


@dataclass(frozen=True)
class Cost:
    processor_s: float
    wall_s: float
    peak_mb: float
    output: str

    def __str__(self) -> str:
        return f"{self.processor_s:.2f} s ({self.wall_s:.2f} s by the clock), {self.peak_mb:.0f} MB"


def _peak_mb(status: str) -> float:
    return int(status.rpartition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def peak_mb() -> float:
    """This process's."""
    return _peak_mb(Path("/proc/self/status").read_text())


def run(program: str, *arguments: object) -> Cost:
    """Run `cell` or `cell-host`, start-up included."""
    command = [sys.executable, "-c", REPORTING.format(program.replace("-", "_")), *map(str, arguments)]
    before, began_s = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    after, wall_s = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter() - began_s
    if done.returncode:
        sys.exit(f"{program} {arguments[0]} failed: {done.stderr.partition('Name:')[0]}")
    processor_s = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Cost(processor_s, wall_s, _peak_mb(done.stderr), done.stdout)


def in_new_process(work: Callable[..., T], *arguments: Any) -> T:
    """For work whose peak memory is measured."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def timed(work: Callable[..., T], *arguments: Any) -> tuple[T, float]:
    """The result, and the milliseconds of processor time."""
    began_s = time.process_time()
    result = work(*arguments)
    return result, 1000 * (time.process_time() - began_s)


def median_ms(work: Callable[..., object], *arguments: Any, repeats: int = 25) -> float:
    return median(timed(work, *arguments)[1] for _ in range(repeats))
