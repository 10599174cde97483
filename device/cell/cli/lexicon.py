"""`cell lexicon`: the words that have been learned."""

import argparse
import json
from collections.abc import Sequence

from cell import Learner, LexicalItem
from cell.cli.options import add_memory, counted, print_table
from cell.hearing.phonemes import to_spelling
from cell.language.listing import item_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_memory(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON line a word")
    parser.add_argument("--candidates", action="store_true", help="list instead what it doubts, and why")


def run(args: argparse.Namespace) -> None:
    with Learner(args.memory, read_only=True) as learner:
        words = learner.lexicon()
        items, events = learner.known().candidates if args.candidates else words, learner.event_count
    if args.json:
        for item in items:
            print(json.dumps(item_json(item) | ({"doubt": item.doubt} if item.doubt else {})))
        return
    if items:
        _print(items)
    print(f"{counted(len(items), 'candidate' if args.candidates else 'word')} from {counted(events, 'event')}.")


def _print(items: Sequence[LexicalItem]) -> None:
    rows = [["id", "sounds like", "phonemes", "names a", "sure", "bits", "heard in", "seen in", "doubt", "caption"]]
    for item in items:
        heard = f"{item.speech.event} {item.speech.start_s:.2f}-{item.speech.end_s:.2f} s"
        word = [str(item.id), to_spelling(item.phonemes), " ".join(item.phonemes), item.channel]
        standing = [f"{item.confidence:.0%}", f"{item.score:.2f}"]
        rows.append([*word, *standing, heard, item.sight, item.doubt or "", item.caption])
    print_table(list(zip(*(column for column in zip(*rows, strict=True) if any(column[1:])), strict=True)))
