"""`cell right`: "that's right", which raises a word's confidence."""

import argparse

from cell.cli.words import add_verdict_arguments, give_verdict

add_arguments = add_verdict_arguments


def run(args: argparse.Namespace) -> None:
    give_verdict(args, right=True)
