import json
import shutil
import subprocess
import time

import numpy as np
import pytest
import soundfile
from PIL import Image

from cell import Learner
from cell.files import places
from cell.files.lesson import read_lesson
from cell.teaching import teach
from tests.lessons import CELL, EVENTS, cell, contents, count, lesson, lines, refusal, taught, words, write_lines


@pytest.fixture
def learn(tmp_path, capsys):
    def run(records, *options, expect=cell):
        return expect(capsys, "learn", write_lines(tmp_path / "lesson.jsonl", records), *options)

    return run


def test_two_halves_in_two_runs_give_the_lexicon_of_one(learn):
    learn(lines()[:11])
    assert f"Learned 13 events. {places.default_memory()} knows" in learn(lines()[11:]).out
    assert words(places.default_memory()) == words()


@pytest.mark.parametrize("workers", [1, 3])
def test_threads_do_not_change_the_result(workers):
    with Learner() as learner:
        teach(learner, read_lesson(lesson()), workers=workers)
        assert words(learner) == words()


def test_a_lesson_is_not_counted_twice_even_under_other_file_names(learn, tmp_path):
    memory, records = taught(tmp_path), lines()
    records[0]["audio"] = str(shutil.copy(records[0]["audio"], tmp_path / "renamed.flac"))
    before = memory.read_bytes()
    counts = json.loads(learn(records, "--memory", memory, "--json").out)
    assert (counts["learned"], counts["known"], counts["events"]) == (0, EVENTS, EVENTS)
    assert memory.read_bytes() == before


def test_a_lesson_that_reuses_ids_and_file_names_is_learned(learn, tmp_path):
    first, second = lines()[:2]
    for source in (first, second):
        shutil.copy(source["audio"], tmp_path / "a.flac")
        learn([{**first, "audio": "a.flac"}])
    assert count(places.default_memory()) == 2


def test_a_line_that_is_repeated_is_learned_each_time_but_in_one_run_only(learn):
    for times in (2, 3, 3):
        learn(lines()[:1] * times)
        assert count(places.default_memory()) == times


def test_ids_that_are_numbers_come_back_as_numbers(learn, capsys):
    learn([{**line, "id": at} for at, line in enumerate(lines())])
    items = [json.loads(line) for line in cell(capsys, "lexicon", "--json").out.splitlines()]
    ids = [line["id"] for line in lines()]
    for field in ("speech", "sight"):
        assert [item[field]["event"] for item in items] == [ids.index(item[field]["event"]) for item in words()]


def test_a_killed_run_goes_on_and_ends_with_the_same_lexicon(learn):
    memory = places.default_memory()
    with subprocess.Popen([*CELL, "learn", lesson()], stdout=subprocess.DEVNULL) as run:
        while run.poll() is None and not (memory.exists() and count(memory)):
            time.sleep(0.02)
        run.kill()
    held = count(memory)
    assert json.loads(learn(lines(), "--json").out)["known"] == held > 0
    assert count(memory) == EVENTS and words(memory) == words()
    assert not list(memory.parent.glob(".*")), "the killed run's scratch copy was left behind"


def test_ctrl_c_keeps_what_was_learned(tmp_path):
    def interrupt(events):
        if events:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), Learner(tmp_path / "memory.db") as learner:
        teach(learner, read_lesson(lesson()), interrupt)
    assert 0 < count(tmp_path / "memory.db") < EVENTS


@pytest.mark.parametrize(
    ("field", "content", "cause"),
    [
        ("audio", None, "No such file"),
        ("images", b"", "the file is empty"),
        ("audio", b"RIFF and then nothing of use", "cannot be read"),
        ("images", b"\x89PNG and then nothing of use", "damaged"),
    ],
)
@pytest.mark.parametrize("existed", [True, False])
def test_a_bad_file_late_in_a_lesson_leaves_the_memory_as_it_was(learn, tmp_path, field, content, cause, existed):
    memory, records = places.default_memory(), lines()[:12]
    if existed:
        learn(lines()[-2:])
    if content is not None:
        (tmp_path / "bad").write_bytes(content)
    records[-1][field] = "bad"
    before = contents(memory.parent)
    message = learn(records, expect=refusal)
    assert "lesson.jsonl, line 12" in message and f"{tmp_path / 'bad'}: " in message and cause in message
    assert contents(memory.parent) == before
    assert existed or not list(memory.parent.iterdir())


def test_events_with_no_speech_or_no_object_are_named_and_left_out(learn, tmp_path):
    soundfile.write(tmp_path / "silent.wav", np.zeros(16_000), 16_000)
    Image.new("RGB", (160, 120), "grey").save(tmp_path / "bare.png")
    good = lines()[0]
    useless = [{**good, "id": "hush", "audio": "silent.wav"}, {**good, "id": "mat", "images": ["bare.png"]}]
    assert "no event of the lesson has both" in learn(useless, expect=refusal)
    assert not places.default_memory().exists()
    silent, bare = learn([*useless, good]).err.splitlines()
    assert "line 1 (id 'hush'): no speech" in silent and "line 2 (id 'mat'): no object" in bare
    assert count(places.default_memory()) == 1


def test_an_hour_of_sound_is_refused_by_its_header(learn, tmp_path):
    soundfile.write(tmp_path / "hour.wav", np.zeros(3600 * 4000, np.int16), 4000, "PCM_U8")
    message = learn([{**lines()[0], "audio": "hour.wav"}], expect=refusal)
    assert "hour.wav: it lasts 3600 s, but the limit is 120 s" in message


def test_a_missing_lesson_makes_no_memory(capsys, tmp_path):
    assert "nowhere.jsonl: No such file" in refusal(capsys, "learn", tmp_path / "nowhere.jsonl")
    assert not list(places.home().iterdir())


@pytest.mark.parametrize(
    ("flags", "name"), [(["--profile", "paper"], "paper"), (["--acoustic-only"], "paper-acoustic")]
)
def test_a_memory_keeps_its_profile(learn, flags, name):
    learn(lines()[:1], *flags)
    learn(lines()[1:2])
    assert f"profile is {name}, not default" in learn(lines(), "--profile", "default", expect=refusal)
    assert count(places.default_memory()) == 2
