import shutil
import subprocess

import numpy as np
import pytest
import soundfile

from cell.errors import CellError
from cell.files.sound import read_sound
from cell.hearing.phonemes import SILENCE
from cell_host.cli.main import main
from cell_host.corpora import aligner
from cell_host.corpora.dictionary import Dictionary
from cell_host.corpora.layouts import read_corpus

WORDS_S = [(0.5, "sunshine"), (2.0, "banana"), (3.5, "machine")]


@pytest.fixture(scope="module")
def speech(tmp_path_factory):
    """Three words at known times."""
    if not shutil.which("espeak-ng"):
        pytest.skip("needs espeak-ng")
    path = tmp_path_factory.mktemp("speech") / "three words.wav"
    samples = np.random.default_rng(0).normal(0, 3e-4, 5 * 16_000)
    for start_s, word in WORDS_S:
        subprocess.run(["espeak-ng", "-v", "en-us", "-s", "150", "-w", path, word], check=True)
        said = read_sound(path)
        said = said[np.argmax(np.abs(said) > 0.003) :]
        samples[int(start_s * 16_000) :][: len(said)] += said
    soundfile.write(path, samples, 16_000)
    return path


def align(source, *options):
    out = source.parent / "results" / "aligned.tsv"
    assert main(["align", str(source), "--out", str(out), *map(str, options)]) == 0
    return read_corpus(out)


def manifest(folder, speech, *texts):
    (folder / "list.tsv").write_text("audio\ttext\n" + "".join(f"{speech}\t{text}\n" for text in texts), "utf-8")
    return folder / "list.tsv"


def word_starts_s(timing):
    return (np.cumsum(timing.frames) - timing.frames)[timing.starts_word & (timing.phonemes != SILENCE)] / 100


def test_words_are_found_where_they_were_said_and_a_wrong_transcript_is_left_out(tmp_path, speech, capsys):
    texts = "“Sunshine,” [laughs] banana-machine!", "Look at the big red dog, could you, for a little while"
    (recording,) = align(manifest(tmp_path, speech, *texts))
    assert word_starts_s(recording.timing) == pytest.approx([start_s for start_s, _ in WORDS_S], abs=0.08)
    assert recording.timing.frames.sum() == 500
    assert recording.audio.samefile(speech)
    assert "three words.wav: the text does not match the sound" in capsys.readouterr().err


def test_an_unknown_word_is_named_and_skipped_until_the_users_dictionary_has_it(tmp_path, speech, capsys):
    source = manifest(tmp_path, speech, "sunshine bnanah machine")
    assert "?:" in str(align(source)[0].timing)
    assert "bnanah" in capsys.readouterr().err
    shutil.rmtree(tmp_path / "results")
    (tmp_path / "mine.txt").write_text(";;; mine\nBNANAH\t0.9  b ah0 n ae1 n ah0\n")
    timing = str(align(source, "--dictionary", tmp_path / "mine.txt")[0].timing)
    assert "?:" not in timing
    assert "| B:" in timing


def test_a_textgrids_utterances_are_aligned_each_in_its_interval(tmp_path, speech, write_textgrid):
    (tmp_path / "ann").mkdir()
    shutil.copy(speech, tmp_path / "ann" / "a.wav")
    write_textgrid(tmp_path / "ann/a.TextGrid", 5, utterances=[(0.3, 1.7, "sunshine"), (1.8, 4.9, "banana machine")])
    (recording,) = align(tmp_path / "ann")
    assert word_starts_s(recording.timing) == pytest.approx([0.5, 2, 3.5], abs=0.08)
    assert recording.speaker == "ann"


def test_text_past_the_limit_is_refused_and_nothing_is_written(tmp_path, speech, capsys):
    source = manifest(tmp_path, speech, "ball " * (aligner.MOST_PASSAGE_WORDS + 1))
    assert main(["align", str(source), "--out", str(tmp_path / "out.tsv")]) == 1
    assert "words at most" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [source]


def test_an_existing_file_is_never_overwritten(tmp_path, capsys):
    source = manifest(tmp_path, "a.wav", "ball")
    assert main(["align", str(source), "--out", str(source)]) == 1
    assert "it exists" in capsys.readouterr().err
    assert "ball" in source.read_text()


def test_a_bad_dictionary_line_is_named(tmp_path):
    (tmp_path / "mine.txt").write_text("\nblicket B L X\n")
    with pytest.raises(CellError, match="line 2: 'X' is not one of"):
        Dictionary(tmp_path / "mine.txt")
