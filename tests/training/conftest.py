import numpy as np
import pytest
import soundfile

TONES_HZ = {"AA": 400, "IY": 1300, "S": 3500}


@pytest.fixture(scope="session")
def tones(tmp_path_factory):
    """A corpus that is learned in a few steps: three speakers, whose phonemes are tones."""
    folder, rng = tmp_path_factory.mktemp("tones"), np.random.default_rng(0)
    lines = ["audio\tspeaker\tphoneme:frames"]
    for number in range(6):
        said = [(name, rng.integers(8, 16)) for _ in range(4) for name in rng.permutation(["SIL", *TONES_HZ])]
        hz = np.concatenate([np.full(160 * frames, TONES_HZ.get(name, 0)) for name, frames in said])
        samples = 0.3 * np.sin(2 * np.pi * hz * np.arange(len(hz)) / 16_000) + rng.normal(0, 0.003, len(hz))
        soundfile.write(folder / f"{number}.wav", samples, 16_000)
        lines.append(f"{number}.wav\tspeaker{number % 3}\t" + " | ".join(f"{name}:{frames}" for name, frames in said))
    (folder / "manifest.tsv").write_text("\n".join(lines))
    for name, samples in (("noise", rng.normal(0, 0.1, 8000)), ("rooms", 0.9 ** np.arange(400))):
        (folder / name).mkdir()
        soundfile.write(folder / name / "a.wav", samples, 16_000)
    return folder
