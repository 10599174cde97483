"""`cell backup`: copy a memory whole, even while the robot is writing to it."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from cell import Learner
from cell.cli.options import add_memory


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="where the copy goes; - is standard output")
    add_memory(parser)


def run(args: argparse.Namespace) -> None:
    with Learner(args.memory, read_only=True) as learner, tempfile.TemporaryDirectory() as folder:
        learner.copy_to(copy := Path(folder, "memory.db") if args.file == "-" else Path(args.file))
        if args.file == "-":
            with copy.open("rb") as file:
                shutil.copyfileobj(file, sys.stdout.buffer)
