import pytest

from cell.hearing.phonemes import PHONEMES, to_ipa, to_spelling


@pytest.mark.parametrize(
    ("phonemes", "spelling"),
    [
        ("Y EH L OW", "yeh-loh"),
        ("SIL R EH D SIL", "red"),
        ("Z IY B R AH", "zee-bruh"),
        ("M AH NG K IY", "mung-kee"),
        ("L AY AH N", "ligh-un"),
        ("SH", "sh"),
        ("", ""),
    ],
)
def test_a_respelling_reads_in_syllables(phonemes, spelling):
    assert to_spelling(phonemes.split()) == spelling


def test_ipa_leaves_out_pauses_and_tells_every_phoneme_apart():
    assert to_ipa(["SIL", "CH", "EH", "R", "IY"]) == "tʃɛɹi"
    assert len({to_ipa([name]) for name in PHONEMES}) == len(PHONEMES)
