import pytest

from cell.errors import CellError
from cell_host.corpora.layouts import read_corpus
from cell_host.corpora.recording import Passage


def make(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    return root


def summary(recordings):
    return [(each.audio.name, each.speaker, each.timing and str(each.timing)) for each in recordings]


def test_a_manifest_takes_its_times_from_the_file_beside_it(tmp_path):
    manifest = "Path,Client ID,Sentence\na.wav,ann,Hi\nb.wav,,Bye\n"
    times = "audio\tphoneme:frames\n./a.wav\tsil:5 | HH:4 ay1:9\n"
    first, second = read_corpus(
        make(tmp_path, {"a.wav": "", "b.wav": "", "Manifest.csv": manifest, "phonemes.tsv": times})
    )
    assert summary([first, second]) == [("a.wav", "ann", "SIL:5 | HH:4 AY:9"), ("b.wav", "", None)]
    assert second.passages == (Passage("Bye"),)


def test_a_librispeech_tree_gives_text_and_speakers(tmp_path):
    files = {"dev/19/198/19-198-0001.flac": "", "dev/19/198/19-198.trans.txt": "19-198-0001 A  BALL\r\n\r\n"}
    (recording,) = read_corpus(make(tmp_path, files | {"dev/19/198/._19-198.trans.txt": "junk"}))
    assert (recording.speaker, recording.passages) == ("19", (Passage("A BALL"),))


def test_timit_is_folded_and_its_test_speakers_and_shared_sentences_are_left_out(tmp_path):
    names = ["h#", "dcl", "jh", "ix", "tcl", "q", "ax-h", "bcl", "b", "el", "pau", "h#"]
    phones = "".join(f"{800 * place} {800 * place + 800} {name}\n" for place, name in enumerate(names))
    files = {"TRAIN/DR1/FAB0/SX1.WRD": "800 4000 jit\n4000 8000 able\n"}
    for stem in ("TRAIN/DR1/FAB0/SX1", "TRAIN/DR1/FAB0/SA1", "TEST/DR1/MCD0/SX2"):
        files |= {f"{stem}.PHN": phones, f"{stem}.WAV": ""}
    assert summary(read_corpus(make(tmp_path, files))) == [
        ("SX1.WAV", "FAB0", "SIL:5 | JH:10 IH:5 T:5 | AH:10 B:10 L:5 | SIL:10")
    ]


def test_textgrids_give_times_where_they_have_phones_and_text_where_not(tmp_path, write_textgrid):
    folder = make(tmp_path, {"Zoë/a b.WAV": "", "Zoë/c.flac": "", "Zoë/d.ogg": ""}) / "Zoë"
    phones = [(0.1, 0.2, "AH0"), (0.2, 0.3, "b"), (0.3, 0.5, "IY1"), (0.5, 0.6, "sp"), (0.7, 0.9, "spn")]
    write_textgrid(folder / "a b.TextGrid", 1, words=[(0.1, 0.21, "a"), (0.21, 0.5, "bee")], Phones=phones)
    write_textgrid(folder / "c.textgrid", 1, phones=phones)
    write_textgrid(folder / "d.TextGrid", 1, Mary=[(0.2, 0.8, "a bee")])
    with_words, without, untimed = read_corpus(tmp_path)
    assert summary([with_words]) == [("a b.WAV", "Zoë", "SIL:10 | AH:10 | B:10 IY:20 | SIL:20 | ?:20")]
    assert without.timing.starts_word is None
    assert (untimed.timing, untimed.passages) == (None, (Passage("a bee", 0.2, 0.8),))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.wav": ""}, "found no recordings"),
        ({"manifest.tsv": "audio\ttext\na.wav\thi\n"}, r"line 2: 'a\.wav' does not exist"),
        ({"a.wav": "", "manifest.tsv": "audio\ttxet\na.wav\thi\n"}, "no row has `text`"),
        ({"a.wav": "", "manifest.tsv": "audio\tphoneme:frames\na.wav\tQQ:4\n"}, "line 2: 'QQ' is not one of"),
        ({"a.wav": "", "manifest.tsv": "audio\tphoneme:frames\na.wav\tAH:-4\n"}, "line 2: 'AH:-4' should be"),
        ({"manifest.tsv": "", "manifest.csv": ""}, "name one of them"),
        ({"1-2.trans.txt": "1-2-3 HI"}, "line 1: there is no sound file named 1-2-3"),
        ({"a.wav": "", "a.phn": "0 10 h#\n10 x aa\n"}, r"a\.phn, line 2"),
    ],
)
def test_a_bad_corpus_is_refused_with_the_place_and_the_cause(tmp_path, files, message):
    with pytest.raises(CellError, match=message):
        read_corpus(make(tmp_path, files))
