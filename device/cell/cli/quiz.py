"""`cell quiz`: name objects, and find the ones asked for. Nothing is learned."""

import argparse
import json
from pathlib import Path

from cell import Learner
from cell.cli.options import add_memory
from cell.files.labels import label_to_json
from cell.files.lesson import naming, read_quiz
from cell.files.pictures import read_picture
from cell.files.sound import read_sound


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("quiz", type=Path, metavar="QUIZ", help="JSON Lines, one question a line")
    add_memory(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON line an answer")


def run(args: argparse.Namespace) -> None:
    questions = read_quiz(args.quiz)
    with Learner(args.memory, read_only=True) as learner:
        for question in questions:
            with naming(question.place):
                objects = [[read_picture(path) for path in paths] for paths in question.objects]
                answer: dict[str, object] = {"id": label_to_json(question.id)}
                if question.audio:
                    answer["choice"] = learner.find(read_sound(question.audio), objects)
                else:
                    answer["items"] = [item.id for item in learner.name(objects[0])]
            print(json.dumps(answer))
