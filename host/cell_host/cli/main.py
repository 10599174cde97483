"""The entry point of `cell-host`."""

from collections.abc import Sequence

from cell.cli.dispatch import dispatch

COMMANDS = {
    "align": "find the phoneme times of transcribed speech",
    "train": "train a phoneme network",
    "detector": "train the network that tells speech from other sound",
    "phonotactics": "count which phonemes follow which within words",
    "export": "turn a trained network into int8 models for the robot",
    "push": "install a model or a memory on robots",
    "pull": "copy the memories of robots",
    "lesson": "make a lesson from a long recording or video, and its annotations",
    "score": "score lexicons against the truth, or against a person's marks",
    "experiment": "teach lessons and mark their quizzes, over profiles, settings and orders",
    "study": "run one of the manual's three studies",
    "rate": "mark a lexicon by ear, in the browser",
    "report": "write an HTML report on a memory",
    "lexicon": "export a lexicon as JSON, CSV, or TextGrids with clips",
    "recurrence": "measure how often words recur in a transcript",
}


def main(argv: Sequence[str] | None = None) -> int:
    return dispatch("cell-host", "cell_host.cli", COMMANDS, argv)
