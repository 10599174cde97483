import shutil

import numpy as np
import pytest

from cell.body import espeak
from cell.body.parts import PartError
from cell.body.settings import VoiceSettings
from cell.body.sound import voice as driver
from tests.body.fakes import FakeSoundCard

pytestmark = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
BALL = [["B", "AO", "L"]]


def test_a_stereo_48_khz_loudspeaker_gets_the_whole_word_and_then_silence(monkeypatch):
    card = FakeSoundCard(monkeypatch, [48000], [2], feed=True)
    driver.EspeakVoice(VoiceSettings(volume=0.5)).say(BALL)
    word = espeak.synthesise_phonemes(BALL)
    played = np.frombuffer(card.streams[0].played, np.int16)[::6] / 32768
    assert played[: len(word)] == pytest.approx(word / 2, abs=0.02)
    assert len(played) > len(word) + 0.2 * 16000 and not played[len(word) + 1 :].any()
    assert card.users == 0


def test_a_loudspeaker_that_hangs_is_named(monkeypatch):
    FakeSoundCard(monkeypatch)
    monkeypatch.setattr(driver, "STALL_S", 0.05)
    voice = driver.EspeakVoice(VoiceSettings())
    with pytest.raises(PartError, match="stopped taking sound"):
        voice.say(BALL)
    assert not voice.health().ok
