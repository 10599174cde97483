"""`cell learn`: feed a lesson's events to the learner."""

import argparse
from pathlib import Path

from tqdm import tqdm

from cell import Learner
from cell.cli.options import add_memory
from cell.files.lesson import naming, read_lesson
from cell.files.pictures import read_picture
from cell.files.sound import read_sound


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lesson", type=Path, metavar="LESSON", help="JSON Lines, one event a line")
    add_memory(parser)
    parser.add_argument("--profile", choices=("default", "paper"), help="for a new memory")
    parser.add_argument("--acoustic-only", action="store_true", help="the paper's baseline: recurrence without sight")


def run(args: argparse.Namespace) -> None:
    events = read_lesson(args.lesson)
    with Learner(args.memory, "paper-acoustic" if args.acoustic_only else args.profile) as learner:
        for event in tqdm(events, unit="event", leave=False, disable=None):
            with naming(event.place):
                learner.learn(read_sound(event.audio), [read_picture(each) for each in event.images], label=event.id)
        learner.lexicon()
