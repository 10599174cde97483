import json

from cell import Learner
from cell.body.sim.teacher import Teacher
from cell.files.sound import wav_bytes
from cell.hearing.ear import Ear
from cell.hearing.phonemes import FRAMES_PER_S, SILENCE
from cell.robot.recorder import Recorder, storable
from cell_host.corpora.layouts import read_corpus
from tests import lessons
from tests.hosting import host, host_json, shown


def word_times(recording):
    """From the aligner, which knows the text; the learner never does."""
    timing, spans, at = recording.timing, [], 0
    for phoneme, frames, starts in zip(timing.phonemes, timing.frames.tolist(), timing.starts_word, strict=True):
        if phoneme != SILENCE:
            spans += [[at / FRAMES_PER_S, 0]] * bool(starts)
            spans[-1][1] = (at + frames) / FRAMES_PER_S
        at += frames
    return [[word, *span] for word, span in zip(recording.passages[0].text.split(), spans, strict=True)]


def test_align_train_export_push_teach_pull_score_report(fleet, tmp_path, capsys, monkeypatch):
    (desk := tmp_path / "workstation").mkdir()
    monkeypatch.chdir(desk)
    old_words = lessons.words(lessons.taught(fleet.anna))

    teacher, recorder, manifest, toys = Teacher(seed=2), Recorder(desk), ["audio,speaker,text"], {}
    for number, showing in enumerate(teacher.lesson(lessons.TOYS, lessons.EVENTS, per_toy=1, views=2)):
        recorder.add(label := recorder.next_id(), storable(showing.sound), showing.pictures)
        manifest.append(f"audio/{label}.flac,{'teacher' if number else 'guest'},{showing.text}")
        toys[label] = showing.toy
    (desk / "manifest.csv").write_text("\n".join(manifest))
    host(capsys, "align", "manifest.csv", "--out", "aligned.tsv")
    training = "--fine-tune shipped --steps 3 --batch-seconds 4 --threads 1 --out tuned.pt"
    host(capsys, "train", "aligned.tsv", *training.split())
    host(capsys, "export", "tuned.pt", "--out", "model")
    host(capsys, "push", "model", "anna", "ben", *fleet.ssh)
    host(capsys, "push", "--sight", "anna", "ben", *fleet.ssh)  # they have no network

    installed = fleet.anna / "models/0001"
    assert {"default.onnx", "default.tflite"} <= {path.name for path in installed.iterdir()}
    assert Ear.load(folder=installed).fingerprint == Ear.load(folder=desk / "model").fingerprint
    assert Ear.load(folder=installed).fingerprint != Ear.load().fingerprint

    # The words that the first robot learned with the shipped network are found in new sentences by the new one.
    assert lessons.words(fleet.anna / "memory.db") == old_words
    known = list(dict.fromkeys(shown()[word["sight"]["event"]] for word in old_words))
    pictures = {toys[line["id"]]: line["images"] for line in map(json.loads, recorder.path.read_text().splitlines())}
    questions = []
    for number, toy in enumerate(known * 2):
        (desk / f"{number}.wav").write_bytes(wav_bytes(teacher.say(teacher.question(toy))))
        questions.append(
            {"id": number, "ask": "find", "audio": f"{number}.wav", "choices": [*map(pictures.get, known)]}
        )
    quiz = lessons.write_lines(desk / "quiz.jsonl", questions)
    answers = [json.loads(line)["choice"] for line in fleet.cell("anna", "quiz", quiz, "--json").splitlines()]
    right = sum(choice == number % len(known) for number, choice in enumerate(answers))
    assert right >= 2 * len(known) - 1, answers

    fleet.cell("ben", "learn", recorder.path)
    host(capsys, "pull", "ben", *fleet.ssh)
    events = {
        each.audio.stem: {"object": {"shape": toys[each.audio.stem].shape}, "words": word_times(each)}
        for each in read_corpus(desk / "aligned.tsv")
    }
    names = {toy.shape: ["shape", toy.shape] for toy in lessons.TOYS}
    (desk / "truth.json").write_text(json.dumps({"names": names, "events": events}))
    (scores,) = host_json(capsys, "score", "memories/ben.db", "--truth", "truth.json", "--items")
    assert sum(any(name in mark["said"] for name in names) for mark in scores["marks"]) >= 2, scores
    assert scores["terms"] > 0

    monkeypatch.setattr("cell_host.report.measurements.CURVE_POINTS", 2)  # each one is a consolidation
    options = "--truth truth.json --lesson lesson.jsonl --check aligned.tsv"
    host(capsys, "report", "memories/ben.db", *options.split())
    page = (desk / "memories/ben.html").read_text("utf-8")
    assert f"<b>{scores['M3']:.0f}%</b>" in page and page.count("data:image/svg+xml") == 6
    assert "labelled phoneme, in 24 recordings" in page and "no whole pictures" not in page
    with Learner("memories/ben.db", read_only=True) as learner:
        assert page.count("<audio") == len(learner.lexicon())
