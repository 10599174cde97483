"""`cell backup`: copy a memory whole, even while the robot is writing to it."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from cell import Learner
from cell.cli.options import add_memory
from cell.errors import CellError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="where the copy goes; - is standard output")
    parser.add_argument("--force", action="store_true", help="replace FILE if it is there")
    add_memory(parser)


def run(args: argparse.Namespace) -> None:
    if args.file == "-" and sys.stdout.isatty():
        raise CellError("a memory is not text; name a file, or send the output to one")
    if args.file != "-" and Path(args.file).is_dir():
        raise CellError(f"{args.file}: a folder; name the copy, such as {Path(args.file, args.memory.name)}")
    if args.file != "-" and Path(args.file).exists() and not args.force:
        raise CellError(f"{args.file}: already there; add --force to replace it")
    with Learner(args.memory, read_only=True) as learner:
        if args.file != "-":
            learner.copy_to(args.file)
            print(f"Copied {args.memory} to {args.file}.")
            return
        with tempfile.TemporaryDirectory() as folder:  # a slow reader must not keep the robot waiting
            learner.copy_to(copy := Path(folder, "memory.db"))
            with copy.open("rb") as file:
                shutil.copyfileobj(file, sys.stdout.buffer)
