import numpy as np
import pytest
import soundfile

from cell.hearing.phonemes import INDEX, SILENCE
from cell.hearing.phonotactics import log_chances
from cell_host.cli.main import main


def corpus(folder, times):
    soundfile.write(folder / "a.wav", np.zeros(16_000), 16_000)
    (folder / "manifest.tsv").write_text(f"audio\tphoneme:frames\na.wav\t{times}\n")
    return str(folder)


def test_it_counts_runs_within_words_and_a_common_word_counts_for_little_more(tmp_path):
    times = "SIL:9 | " + "DH:3 AH:4 | " * 7 + "D:6 AO:9 G:8 | ?:5 | SIL:9"
    out = tmp_path / "counts.npz"
    assert main(["phonotactics", corpus(tmp_path, times), "--out", str(out)]) == 0
    counts = np.load(out)["counts"]
    dh, ah, d, ao, g = (INDEX[name] for name in ("DH", "AH", "D", "AO", "G"))
    assert (counts[SILENCE, dh, ah], counts[d, ao, g], counts[ao, g, SILENCE], counts[dh, ah, d]) == (3, 1, 1, 0)
    assert counts.sum() == 3 * 3 + 4
    chances = np.exp(log_chances(counts.astype(np.float32)))
    assert chances.sum(axis=-1) == pytest.approx(np.ones(counts.shape[:2]), abs=1e-5)
    assert chances[d, ao].argmax() == g and chances.min() > 0


def test_it_needs_word_times_and_replaces_nothing(tmp_path, capsys):
    command = ["phonotactics", corpus(tmp_path, "D:6 AO:9 G:8"), "--out", str(out := tmp_path / "counts.npz")]
    assert main(command) == 1 and "times of its words" in capsys.readouterr().err
    out.write_text("mine")
    assert main(command) == 1 and out.read_text() == "mine"
