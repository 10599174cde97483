"""The phoneme inventory and the time base that all of hearing shares."""

SAMPLE_RATE = 16_000
FRAMES_PER_S = 100
HOP = SAMPLE_RATE // FRAMES_PER_S

# In the order of the network's outputs: silence, 15 vowels, 24 consonants.
VOWELS = ("AA", "AE", "AH", "AO", "AW", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "OY", "UH", "UW")
CONSONANTS = (
    *("B", "CH", "D", "DH", "F", "G", "HH", "JH", "K", "L", "M", "N"),
    *("NG", "P", "R", "S", "SH", "T", "TH", "V", "W", "Y", "Z", "ZH"),
)
PHONEMES = ("SIL", *VOWELS, *CONSONANTS)
INDEX = {name: index for index, name in enumerate(PHONEMES)}
SILENCE = INDEX["SIL"]
