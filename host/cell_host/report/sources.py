"""What the report reads beyond the memory: a lesson's sound and pictures, and labelled speech."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cell.arrays import Floats, Picture
from cell.errors import CellError
from cell.files.lesson import LessonEvent, naming
from cell.files.pictures import read_picture
from cell.files.sound import read_sound
from cell.files.text import read_text
from cell.hearing.ear import Ear
from cell.hearing.sentences import sentences
from cell.learner import LONGEST_UTTERANCE_S, Learner, NothingToLearn
from cell.memory.av_event import AVEvent
from cell.profiles import Profile
from cell.sight.figure import Figure
from cell.sight.mask import find_object
from cell.teaching.lesson import PictureFiles
from cell_host.corpora.layouts import read_corpus
from cell_host.corpora.recording import Recording, Timing, phoneme_code

MOST_VIEWS = 15  # that are looked through for one to show
MOST_CHECKED = 500  # recordings: about an hour of speech, which settles every cell of the matrix


def lesson_events(lesson: Sequence[LessonEvent], profile: Profile) -> Iterator[AVEvent]:
    """Those with speech and an object, as the learner takes them in."""
    serials = count(1)
    with Learner(None, profile.name) as senses:
        for event in lesson:
            with naming(event.place), suppress(NothingToLearn):
                percept = senses.perceive(read_sound(event.audio, LONGEST_UTTERANCE_S), PictureFiles(event.images))
                for sentence in sentences(percept.utterance):
                    yield AVEvent(next(serials), event.id, profile.trace(sentence), percept.things)


def fullest_view(event: LessonEvent) -> tuple[Picture, Figure] | None:
    with naming(event.place):
        pictures = [read_picture(path) for path in event.images[:MOST_VIEWS]]
    views = [(picture, figure) for picture in pictures if (figure := find_object(picture))]
    return max(views, key=lambda view: view[1].area_share, default=None)


def read_check(path: Path) -> list[Recording]:
    """Speech with phoneme times: a corpus that `cell-host train` takes, or a folder with a `truth.json`."""
    recordings = _from_json(path / "truth.json") if (path / "truth.json").is_file() else read_corpus(path)
    timed = [each for each in recordings if each.timing is not None]
    if not timed:
        raise CellError(f"{path}: it has no phoneme times; `cell-host align` finds them")
    return timed[:: -(-len(timed) // MOST_CHECKED)]


def _from_json(path: Path) -> list[Recording]:
    def timing(spans: Sequence[tuple[str, float, float]]) -> Timing:
        return Timing.from_seconds([(a, b, phoneme_code(name, str(path))) for name, a, b in spans], [], str(path))

    try:
        listed = json.loads(read_text(path)).items()
        return [Recording(path.parent / name, "", timing=timing(fields["phonemes"])) for name, fields in listed]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CellError(f'{path}: expected {{"FILE": {{"phonemes": [[PHONEME, START, END]]}}}}') from error


def labels_and_posteriors(recording: Recording, ear: Ear) -> tuple[NDArray[np.uint8], Floats]:
    assert recording.timing is not None
    labels = np.repeat(recording.timing.phonemes, recording.timing.frames)
    return labels, ear.hear(read_sound(recording.audio)).posteriors
