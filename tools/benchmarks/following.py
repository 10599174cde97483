"""What following things costs: in a still room, in a video, and in a long video.

    python -m tools.benchmarks.following [VIDEO] [--minutes N]

The long video is of the simulator's room, with another toy and another sentence every 10 s.
"""

import argparse
import tempfile
from fractions import Fraction
from itertools import cycle
from pathlib import Path

import av
import numpy as np

from cell import Learner
from cell.arrays import SAMPLE_RATE
from cell.body.sim.simulator import FIXED_CAMERA
from cell.body.sim.teacher import HISS, Teacher
from cell.body.sim.toys import Surroundings, Toy, render, toy_box
from cell.files.video import duration_s
from cell.sight.following.follower import LOOK_EVERY_S, Follower
from cell.simulation.scripted_teacher import CLUTTER
from cell.thrift import be_thrifty
from tools.benchmarks.timing import run, timed

ROOM = Surroundings("wood", CLUTTER)
LOOKS = 200
TURN_S = 10


def still_room() -> str:
    be_thrifty()
    pictures = [render([Toy("red", "star")], FIXED_CAMERA, ROOM, size=(640, 480), seed=seed) for seed in range(10)]
    follower = Follower(Learner().vision)
    costs_ms = [timed(follower.look, pictures[at % len(pictures)], at * LOOK_EVERY_S)[1] for at in range(LOOKS)]
    return f"{np.mean(costs_ms[1:]) / 1000 / LOOK_EVERY_S:.1%} of a core"


def learned(video: Path, folder: Path) -> str:
    cost = run("cell", "learn", video, "--memory", folder / f"{video.stem}.db", "--json")
    return f"{(duration_s(video) or 0) / cost.processor_s:.1f} times its speed; {cost}; {cost.output.strip()}"


def film(path: Path, minutes: int) -> Path:
    teacher = Teacher()
    turns = [(render([toy], FIXED_CAMERA, ROOM), teacher.say(text)) for toy, text in teacher.plan(toy_box(), 32, 1)]
    with av.open(str(path), "w") as container:
        pictures, sound = container.add_stream("libx264", 1), container.add_stream("flac", SAMPLE_RATE, layout="mono")
        pictures.codec_context.height, pictures.codec_context.width = turns[0][0].shape[:2]
        for at_s, (picture, speech) in zip(range(0, 60 * minutes, TURN_S), cycle(turns), strict=False):
            samples = teacher.rng.normal(0, HISS, TURN_S * SAMPLE_RATE).astype(np.float32)
            samples[SAMPLE_RATE : SAMPLE_RATE + len(speech)] = speech
            frame, block = av.VideoFrame.from_ndarray(picture), av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
            frame.pts, frame.time_base = at_s, Fraction(1)
            block.pts, block.time_base, block.sample_rate = at_s * SAMPLE_RATE, Fraction(1, SAMPLE_RATE), SAMPLE_RATE
            container.mux([*pictures.encode(frame), *sound.encode(block)])
        container.mux([*pictures.encode(None), *sound.encode(None)])
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path, nargs="?")
    parser.add_argument("--minutes", type=int, default=0, help="of the long video, which is also tried at a tenth")
    args = parser.parse_args()
    print("an unchanged room at 640 x 480:", still_room(), flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        if args.video:
            print(f"{args.video.name}:", learned(args.video, Path(scratch)), flush=True)
        for minutes in (max(args.minutes // 10, 1), args.minutes) if args.minutes else ():
            print(
                f"{minutes} minutes:",
                learned(film(Path(scratch, f"{minutes}.mkv"), minutes), Path(scratch)),
                flush=True,
            )


if __name__ == "__main__":
    main()
