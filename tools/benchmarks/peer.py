"""PocketSphinx, for comparison. Loading its models and decoding the files are not counted against it."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from cell.files.sound import read_sound
from tools.benchmarks.timing import Row, timed

MISSING = None if find_spec("pocketsphinx") else Row("PocketSphinx", 'not installed: pip install ".[bench]"')


def _decoding_s(files: Sequence[Path], **options: object) -> float:
    from pocketsphinx import Decoder

    decoder = Decoder(loglevel="FATAL", **options)

    def decode(pcm: bytes) -> None:
        decoder.start_utt()
        decoder.process_raw(pcm, full_utt=True)
        decoder.end_utt()

    sounds = ((read_sound(file).clip(-1, 1) * 32_767).astype(np.int16).tobytes() for file in files)
    return sum(timed(decode, pcm)[1] for pcm in sounds) / 1000


def phonemes_s(files: Sequence[Path]) -> float:
    """The processor time of its fastest phoneme decoder."""
    from pocketsphinx import get_model_path

    return _decoding_s(files, lm=None, allphone=get_model_path("en-us/en-us-phone.lm.bin"), allphone_ci=True)


def words_s(files: Sequence[Path]) -> float:
    """The processor time of its word recogniser, with its own settings."""
    return _decoding_s(files)
