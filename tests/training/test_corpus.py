import shutil

import numpy as np
import pytest
import soundfile

from cell.errors import CellError
from cell.hearing.features import LOG_MEL
from cell.hearing.phonemes import INDEX, SILENCE
from cell_host.corpora.layouts import read_corpus
from cell_host.corpora.recording import UNKNOWN, Recording, Timing
from cell_host.training.augment import Augmenter
from cell_host.training.cache import cached_corpus
from cell_host.training.corpus import ONSET, PHONEME, WORD_EDGE, choose_held_out, frame_labels


def build(folder, cache):
    return cached_corpus(read_corpus(folder), cache, 0, None)


def test_frames_are_labelled_with_phonemes_and_edges_after_the_delay():
    labels = frame_labels(Timing.parse("SIL:1 | B:2 IY:1 | ?:1", "test"), frames=7, delay=1)
    assert labels[:, PHONEME].tolist() == [SILENCE, SILENCE, INDEX["B"], INDEX["B"], INDEX["IY"], UNKNOWN, SILENCE]
    assert labels[:, WORD_EDGE].tolist() == [0, 0, 1, 0, 0, UNKNOWN, 0]
    assert labels[:, ONSET].tolist() == [0, 0, 1, 0, 1, UNKNOWN, 0]


@pytest.mark.parametrize("people", [2, 3, 10, 300])
def test_whole_speakers_are_held_out_and_most_are_not(people):
    speakers = np.array([f"s{place % people}" for place in range(900)])
    held = choose_held_out(speakers.tolist(), [100] * 900)
    assert 0 < held.mean() <= max(0.2, 1 / people) + 1e-9
    assert not set(speakers[held]) & set(speakers[~held])


def test_a_lone_speaker_validates_on_a_recording_and_a_lone_recording_is_refused():
    assert choose_held_out(["ann"] * 3, [300, 100, 200]).tolist() == [False, True, False]
    with pytest.raises(CellError, match="at least two"):
        choose_held_out(["ann"], [300])


def test_statistics_count_the_training_speech_only(tmp_path):
    texts = {"ann": "SIL:10 | B:4 IY:6 | IY:5 | SIL:5", "bo": "SIL:5 | S:5 | SIL:10"}
    recordings = []
    for speaker, text in texts.items():
        timing = Timing.parse(text, "test")
        soundfile.write(tmp_path / f"{speaker}.wav", np.full(160 * timing.frames.sum(), 0.1), 16_000)
        recordings.append(Recording(tmp_path / f"{speaker}.wav", speaker, timing=timing))
    counts = {name: np.array(each) for name, each in cached_corpus(recordings, tmp_path, 0, None).statistics().items()}
    b, iy = INDEX["B"], INDEX["IY"]
    assert np.argwhere(counts["bigrams"]).tolist() == sorted([[SILENCE, b], [b, iy], [iy, iy], [iy, SILENCE]])
    assert (np.flatnonzero(counts["durations"][iy]) + 1).tolist() == [5, 6]
    assert counts["frames"][[SILENCE, b, iy, INDEX["S"]]].tolist() == [15, 4, 11, 0]


def test_speech_is_mapped_from_a_cache_that_is_remade_only_when_the_corpus_changes(tones, tmp_path):
    folder, cache = shutil.copytree(tones, tmp_path / "tones"), tmp_path / "cache"
    first, written = build(folder, cache), (cache / "samples.bin").stat().st_ino
    assert isinstance(first.samples, np.memmap)
    assert build(folder, cache).fingerprint() == first.fingerprint()
    assert (cache / "samples.bin").stat().st_ino == written
    (folder / "manifest.tsv").write_text((folder / "manifest.tsv").read_text().replace("AA", "UW"))
    assert INDEX["UW"] in build(folder, cache).labels[:, PHONEME]


def test_times_that_outlast_their_sound_are_refused(tones, tmp_path):
    recording = Recording(tones / "0.wav", "ann", timing=Timing.parse("AA:900", "test"))
    with pytest.raises(CellError, match=r"0\.wav: it lasts .* which end at 9 s"):
        cached_corpus([recording], tmp_path, 0, None)


def test_excerpts_keep_their_labels_in_step_and_never_use_held_out_speech(tones, tmp_path):
    recordings = read_corpus(tones)
    for place in np.flatnonzero(build(tones, tmp_path).held_out):
        recordings[place].timing.phonemes[:] = INDEX["ZH"]
    data = Augmenter(cached_corpus(recordings, tmp_path, 0, None), LOG_MEL, [], [])
    features, labels = data.batch(np.random.default_rng(0), 4000)
    phonemes, loudest = labels[..., PHONEME], features.argmax(axis=2)
    assert INDEX["ZH"] not in phonemes
    assert np.mean(loudest[phonemes == INDEX["AA"]] < 12) > 0.85
    assert np.mean(loudest[phonemes == INDEX["S"]] > 28) > 0.85
    to_a_tone = (np.diff(phonemes) != 0) & (phonemes[:, 1:] != SILENCE) & (phonemes[:, :-1] != SILENCE)
    assert labels[:, 1:, ONSET][to_a_tone].all()
