import pytest

from cell import Learner
from cell.dashboard.app import create_app
from cell.files.sound import decode_clip


@pytest.fixture
def client(learner):
    return create_app(learner).test_client()


def lexicon(client):
    return client.get("/news").json["lexicon"][1]


def test_each_card_has_its_pictures_voices_and_evidence(client, learner):
    cards = {card["id"]: card for card in lexicon(client)["words"]}
    assert set(cards) == {item.id for item in learner.lexicon()}
    for item in learner.lexicon():
        card, details = cards[item.id], client.get(f"/words/{item.id}").json
        assert client.get(card["pictures"][0]).data == next(iter(item.exemplars.values())).thumbnail
        assert details["counts"]["both"] == item.counts.both
        assert max(map(max, details["surface"]["bits"])) == pytest.approx(item.surface.bits.max(), abs=1e-4)
        teacher, clip = client.get(f"/words/{item.id}/teacher.wav"), learner.clip(item)
        assert card["recorded"] == (clip is not None)
        assert teacher.status_code == 404 if clip is None else len(decode_clip(teacher.data)) == len(clip)
        assert decode_clip(client.get("/voice.wav", query_string={"word": " ".join(item.phonemes)}).data).max() > 0.05


def test_a_caption_is_kept_and_changes_nothing_else(client, memory):
    before = lexicon(client)["words"]
    client.post(f"/words/{before[0]['id']}/caption", json={"text": " l'étoile\n👩‍🏫 "})
    with Learner(memory, read_only=True) as reopened:
        assert reopened.item(before[0]["id"]).caption == "l'étoile 👩‍🏫"
    assert [{**card, "caption": ""} for card in lexicon(client)["words"]] == before


def test_a_word_marked_wrong_is_set_aside_until_it_is_marked_right(client):
    word = lexicon(client)["words"][0]["id"]
    for right, place in ((False, "aside"), (True, "words")):
        for _ in range(4):
            client.post(f"/words/{word}/judge", json={"right": right})
        assert word in [card["id"] for card in lexicon(client)[place]]


def test_the_download_is_a_memory_with_the_same_words(client, learner, tmp_path):
    with client.get("/memory.db") as download:
        (tmp_path / "download.db").write_bytes(download.data)
    with Learner(tmp_path / "download.db") as copy:
        assert [item.phonemes for item in copy.lexicon()] == [item.phonemes for item in learner.lexicon()]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/words/{}/caption", {"text": "x" * 81}, "80 letters"),
        ("/words/{}/caption", {"text": "\x1b[2J"}, "control characters"),
        ("/words/{}/caption", {"text": "\ud800"}, "control characters"),
        ("/words/{}/caption", ["text"], "'text' must be given"),
        ("/words/{}/forget", {"forgotten": "no"}, "'forgotten' must be given"),
        ("/words/999999/forget", {"forgotten": True}, "no word 999999"),
        ("/erase", {"everything": False}, "nothing was erased"),
        ("/voice.wav?word=--help", None, "not an ARPAbet phoneme"),
        ("/voice.wav?word=" + "AA+" * 201, None, "200 phonemes"),
    ],
)
def test_a_bad_request_is_explained_and_changes_nothing(client, path, body, cause):
    before = lexicon(client)
    answer = client.open(path.format(before["words"][0]["id"]), method="POST" if body else "GET", json=body)
    assert answer.status_code == 400 and cause in answer.json["error"]
    assert lexicon(client) == before


def test_nothing_is_changed_by_a_get_a_form_or_a_read_only_page(client, learner):
    assert client.get("/erase").status_code == 405
    assert client.post("/erase", data='{"everything": true}', content_type="text/plain").status_code == 415
    assert (
        create_app(learner, read_only=True).test_client().post("/erase", json={"everything": True}).status_code == 403
    )
    assert learner.lexicon()
