"""Running `cell-host`, and the truth of the small lesson in `tests.lessons`."""

import json
from functools import cache

from cell.body.sim.teacher import Teacher
from cell.files.lesson import read_lesson
from cell_host.cli.main import main
from tests import lessons


def host(capsys, *arguments, status=0):
    capsys.readouterr()
    got = main(list(map(str, arguments)))
    output = capsys.readouterr()
    assert got == status, output
    return output


def host_json(capsys, *arguments, status=0):
    return [json.loads(line) for line in host(capsys, *arguments, "--json", status=status).out.splitlines()]


def refused(capsys, *arguments):
    """Run a command that should fail, and give its one line."""
    output = host(capsys, *arguments, status=1)
    assert not output.out and output.err.count("\n") == 1, output
    return output.err


@cache
def shown():
    """The toy of each event, by id."""
    showings = Teacher(seed=1).lesson(lessons.TOYS, lessons.EVENTS, per_toy=1, views=2)
    return {event.id: each.toy for event, each in zip(read_lesson(lessons.lesson()), showings, strict=True)}


def agreeable_truth():
    """A truth by which each of the lesson's words is right: it is said just where the lexicon has it."""
    events = {label: {"object": {"shape": toy.shape}, "words": []} for label, toy in shown().items()}
    for item in lessons.words():
        speech, name = item["speech"], events[item["sight"]["event"]]["object"]["shape"]
        events[speech["event"]]["words"].append([name, speech["start"], speech["end"]])
    return {"names": {toy.shape: ["shape", toy.shape] for toy in lessons.TOYS}, "events": events}
