"""`cell lexicon`: the words that have been learned."""

import argparse
import json

from cell import Learner
from cell.cli.options import add_memory
from cell.language.listing import item_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_memory(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON line a word")


def run(args: argparse.Namespace) -> None:
    with Learner(args.memory, read_only=True) as learner:
        for line in map(item_json, learner.lexicon()):
            print(json.dumps(line) if args.json else f"{line['id']:5} {line['spelling']:20} {line['channel']}")
