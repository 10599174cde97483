"""`cell quiz`: name objects, and find the ones asked for. Nothing is learned."""

import argparse
import json
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cell import Learner, LexicalItem, Lexicon
from cell.cli.options import add_memory, print_table, progress_bar, tell
from cell.files.labels import label_to_json
from cell.files.lesson import Question, naming, read_quiz
from cell.files.pictures import read_picture
from cell.files.sound import read_sound
from cell.hearing.phonemes import to_spelling
from cell.learner import LONGEST_UTTERANCE_S
from cell.teaching import in_threads


@dataclass(frozen=True)
class Answer:
    question: Question
    items: list[LexicalItem]
    choice: int | None
    remarks: list[str]

    def as_json(self) -> str:
        given = {"choice": self.choice} if self.question.audio else {"items": [item.id for item in self.items]}
        return json.dumps({"id": label_to_json(self.question.id), **given})

    def as_row(self) -> list[str]:
        said = " ".join(to_spelling(item.phonemes) for item in self.items)
        if self.choice is not None:
            said = f"choice {self.choice} ({self.question.objects[self.choice][0]})"
        return [self.question.id, "find" if self.question.audio else "name", said or "I don't know"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("quiz", type=Path, metavar="QUIZ", help="JSON Lines, one question a line")
    add_memory(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON line an answer")


def run(args: argparse.Namespace) -> None:
    questions, answers = read_quiz(args.quiz), []
    with Learner(args.memory, read_only=True) as learner:
        learner.lexicon()
        if any(question.audio for question in questions):
            _ = learner.ear  # loaded once, before the threads need it
        answering = in_threads(partial(_answer, learner, learner.known()), questions)
        with progress_bar(len(questions), "questions") as advance, closing(answering):
            for answer in answering:
                answers.append(answer)
                advance(1)
    for answer in answers:
        for remark in answer.remarks:
            tell(f"{answer.question.place}: {remark}")
    if args.json:
        print("\n".join(answer.as_json() for answer in answers))
    else:
        print_table([["id", "asked to", "answer"], *(answer.as_row() for answer in answers)])


def _answer(learner: Learner, lexicon: Lexicon, question: Question) -> Answer:
    with naming(question.place):
        seen = [learner.see(map(read_picture, paths)) for paths in question.objects]
        unseen = (paths[0] for paths, view_set in zip(question.objects, seen, strict=True) if view_set is None)
        remarks = [f"no object was found in the pictures ({path})" for path in unseen]
        if question.audio is None:
            return Answer(question, lexicon.name(seen[0]) if seen[0] else [], None, remarks)
        utterance = learner.hear(read_sound(question.audio, LONGEST_UTTERANCE_S))
        if not utterance.phonemes:
            return Answer(question, [], None, [*remarks, f"no speech was heard in the sound ({question.audio})"])
        return Answer(question, [], lexicon.find(utterance, seen), remarks)
