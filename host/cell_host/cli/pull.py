"""`cell-host pull`: copy the memories of robots, running or not."""

import argparse
from functools import partial
from pathlib import Path

from cell_host.cli.fleet import ROBOT_HELP, add_fleet_arguments, visit
from cell_host.sync.transfers import pull


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("robots", nargs="+", metavar="ROBOT", help=ROBOT_HELP)
    parser.add_argument(
        "--out", type=Path, default=Path("memories"), metavar="FOLDER", help="for each NAME.db (default: %(default)s)"
    )
    add_fleet_arguments(parser)


def run(args: argparse.Namespace) -> int:
    return visit(args, args.robots, partial(pull, out=args.out))
