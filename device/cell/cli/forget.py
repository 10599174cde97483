"""`cell forget`: remove a word, or bring it back."""

import argparse

from cell.cli.options import add_memory
from cell.cli.words import WORD_HELP, choose, described, open_to_correct, pick, say
from cell.errors import CellError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("word", nargs="*", metavar="WORD", help=WORD_HELP)
    parser.add_argument("--undo", action="store_true", help="bring back WORD, or else the word last forgotten")
    add_memory(parser)


def run(args: argparse.Namespace) -> None:
    if not args.word and not args.undo:
        raise CellError(f"say which word to forget: {WORD_HELP}")
    with open_to_correct(args) as learner:
        if not args.undo:
            item = choose(learner, " ".join(args.word))
            learner.forget(item.id)
            say(f"Forgot {described(item)}. `cell forget --undo` brings it back.")
        elif forgotten := learner.forgotten():
            item = pick(" ".join(args.word), forgotten, missing="forgotten word") if args.word else forgotten[0]
            learner.undo_forget(item.id)
            say(f"Brought back {described(item)}.")
        else:
            raise CellError(f"{args.memory}: no word is forgotten")
