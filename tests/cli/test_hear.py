import json
import shutil
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest
import soundfile
from praatio.textgrid import openTextgrid

from cell.cli.main import main

pytestmark = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")


@pytest.fixture(autouse=True)
def recordings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in (("sheep.wav", "see the sheep"), ("my ball.wav", "a yellow ball")):
        subprocess.run(["espeak-ng", "-v", "en-us", "-w", name, text], check=True)


def rows(output):
    return [json.loads(line) for line in output.splitlines()]


def test_json_has_a_line_a_file_whose_phonemes_tile_it(capsys):
    assert main(["hear", "./sheep.wav", "my ball.wav", "--json"]) == 0
    sheep, ball = rows(capsys.readouterr().out)
    assert (sheep["audio"], ball["audio"]) == ("./sheep.wav", "my ball.wav")
    spans = sheep["phonemes"]
    assert "IY" in [span["phoneme"] for span in spans]
    assert spans[0]["start"] == 0
    assert spans[-1]["end"] == pytest.approx(soundfile.info("sheep.wav").duration, abs=1e-3)
    assert all(one["start"] < one["end"] == other["start"] for one, other in pairwise(spans))


def test_the_table_and_the_textgrid_say_the_same(capsys):
    assert main(["hear", "sheep.wav", "--textgrid", "grids"]) == 0
    name, *lines = capsys.readouterr().out.splitlines()
    grid = openTextgrid("grids/sheep.TextGrid", includeEmptyIntervals=False)
    printed = [(float(start), text) for start, _, text in map(str.split, lines) if text != "SIL"]
    assert name == "sheep.wav"
    assert [(entry.start, entry.label) for entry in grid.getTier("phones").entries] == printed
    assert "i" in [entry.label for entry in grid.getTier("ipa").entries]


def test_a_textgrid_is_replaced_only_when_asked(capsys):
    Path("sheep.TextGrid").write_text("corrected by hand")
    assert main(["hear", "sheep.wav", "--textgrid", "."]) == 1
    assert "--force" in capsys.readouterr().err
    assert Path("sheep.TextGrid").read_text() == "corrected by hand"
    assert main(["hear", "sheep.wav", "--textgrid", ".", "--force"]) == 0
    assert "IntervalTier" in Path("sheep.TextGrid").read_text(encoding="utf-8")


def test_two_recordings_never_share_a_textgrid(capsys):
    assert main(["hear", "sheep.wav", "other/sheep.wav", "--textgrid", "grids", "--force"]) == 1
    assert "would both be written" in capsys.readouterr().err


def test_a_bad_file_gets_one_line_and_the_rest_are_heard(capsys):
    assert main(["hear", "missing.wav", "sheep.wav", "--json", "--profile", "paper"]) == 1
    printed = capsys.readouterr()
    assert printed.err == "cell: missing.wav: No such file or directory\n"
    assert [row["audio"] for row in rows(printed.out)] == ["sheep.wav"]
