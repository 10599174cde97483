"""Writing Praat's TextGrids, in its long text format."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from cell.files.atomic import write_atomically

Interval = tuple[float, float, str]  # start_s, end_s, text


def write_textgrid(path: Path, duration_s: float, tiers: Mapping[str, Iterable[Interval]]) -> None:
    """Write one interval tier for each name.

    Gaps become empty intervals. Praat allows no overlap, so an interval that overlaps another goes on a
    further tier, "NAME 2".
    """
    end_s = round(float(duration_s), 6)
    lanes = [
        (name if number == 1 else f"{name} {number}", lane)
        for name, intervals in tiers.items()
        for number, lane in enumerate(_lanes(intervals, end_s), 1)
    ]
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", "xmin = 0", f"xmax = {end_s}"]
    lines += ["tiers? <exists>", f"size = {len(lanes)}", "item []:"]
    for number, (name, lane) in enumerate(lanes, 1):
        fields = ['class = "IntervalTier"', f"name = {_quote(name)}", "xmin = 0", f"xmax = {end_s}"]
        fields.append(f"intervals: size = {len(lane)}")
        for index, (start, end, text) in enumerate(lane, 1):
            fields += [f"intervals [{index}]:", f"    xmin = {start:.6f}", f"    xmax = {end:.6f}"]
            fields.append(f"    text = {_quote(text)}")
        lines += [f"    item [{number}]:", *(f"        {field}" for field in fields)]
    write_atomically(path, "".join(f"{line}\n" for line in lines).encode())


def _lanes(intervals: Iterable[Interval], duration_s: float) -> list[list[Interval]]:
    """Deal the intervals into as few lanes as they need, each filled from 0 to the end."""

    def reached(lane: list[Interval]) -> float:
        return lane[-1][1] if lane else 0

    def fill(lane: list[Interval], until_s: float) -> None:
        if reached(lane) < until_s:
            lane.append((reached(lane), until_s, ""))

    lanes: list[list[Interval]] = [[]]
    for start, end, text in sorted(intervals):
        start, end = max(round(start, 6), 0), min(round(end, 6), duration_s)
        if start < end:
            if all(reached(lane) > start for lane in lanes):
                lanes.append([])
            free = next(lane for lane in lanes if reached(lane) <= start)
            fill(free, start)
            free.append((start, end, text))
    for lane in lanes:
        fill(lane, duration_s)
    return lanes


def _quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
