"""What the commands that work on a memory share."""

import argparse
from pathlib import Path

from cell.files import places


def add_memory(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--memory", type=Path, default=places.default_memory(), metavar="FILE", help="default: %(default)s"
    )
