"""Sound from files and arrays, as the mono 16 kHz samples that hearing takes, and back to bytes.

PyAV is imported where it is first needed, since sound that comes as an array has no use for it.
"""

import io
import wave
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

import numpy as np
import soxr
from numpy.typing import ArrayLike, NDArray

from cell.arrays import SAMPLE_RATE, Floats
from cell.errors import CellError
from cell.files.mixing import Mixer

LOWEST_RATE = 4_000  # half a telephone's
HIGHEST_RATE = 384_000
MOST_CHANNELS = 32  # a large microphone array
LONGEST_S = 2 * 3600.0  # for sound that is held whole, at 230 MB an hour
LONGEST_STREAM_S = 24 * 3600.0  # a day-long home recording
LARGEST_SAMPLE = 1e10  # above 32-bit PCM saved as floats; far larger ones overflow the spectra
CLIP_PEAKS = (0.25, 0.99)  # loud enough to hear and to fill 16 bits, yet not clipped


def as_samples(sound: ArrayLike, rate: float) -> Floats:
    """Mix frames, or frames x channels, down to one channel at 16 kHz. Whole numbers are read as PCM."""
    try:
        values = np.asarray(sound)
    except ValueError as error:
        raise CellError("sound: its rows differ in length") from error
    if values.dtype.kind not in "iuf":
        raise CellError(f"sound: expected an array of numbers, not {type(sound).__name__} ({values.dtype})")
    if values.ndim not in (1, 2):
        raise CellError(f"sound: expected frames, or frames x channels, not an array of shape {values.shape}")
    if not values.size:
        raise CellError("sound: it holds no samples")
    _check_rate("sound", rate)
    if len(values) > LONGEST_S * rate:
        raise CellError(f"sound: it lasts {len(values) / rate:.0f} s, but the limit is {LONGEST_S:.0f} s")
    samples = Mixer().mix(_floats("sound", values.reshape(len(values), -1)))
    return samples if rate == SAMPLE_RATE else np.asarray(soxr.resample(samples, rate, SAMPLE_RATE), np.float32)


def read_sound(path: Path, longest_s: float = LONGEST_S) -> Floats:
    """The whole of a sound file, or of a video's sound track."""
    return _joined(read_blocks(path, longest_s))


def read_blocks(path: Path, longest_s: float = LONGEST_STREAM_S) -> Iterator[Floats]:
    """The same a few seconds at a time, so that its length costs no memory."""
    return _blocks(Path(path), str(path), longest_s)


def _blocks(source: Path | bytes, name: str, longest_s: float) -> Iterator[Floats]:
    from cell.files.sound_track import decoded_blocks

    mixer = Mixer()
    for rate, blocks in groupby(decoded_blocks(source, name, longest_s), key=lambda block: block[1]):
        _check_rate(name, rate)
        mixed = (mixer.mix(_floats(name, values)) for values, _ in blocks)
        if rate == SAMPLE_RATE:
            yield from mixed
        else:
            resampler = soxr.ResampleStream(rate, SAMPLE_RATE, 1)
            yield from map(resampler.resample_chunk, mixed)
            yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)


def _joined(blocks: Iterable[Floats]) -> Floats:
    content = bytearray()  # grows in place, where concatenating the blocks would hold them twice
    for block in blocks:
        content += block.tobytes()
    return np.frombuffer(content, np.float32)


def _check_rate(name: str, rate: float) -> None:
    if not LOWEST_RATE <= rate <= HIGHEST_RATE:
        raise CellError(f"{name}: a sample rate of {rate:g} Hz is outside {LOWEST_RATE} to {HIGHEST_RATE} Hz")


def _floats(name: str, values: NDArray[np.generic]) -> Floats:
    frames, channels = values.shape
    if channels > MOST_CHANNELS:
        raise CellError(f"{name}: {frames} frames x {channels} channels, but the limit is {MOST_CHANNELS} channels")
    sound = values.astype(np.float32, copy=False)
    if values.dtype.kind != "f":
        # A list of Python's integers has no width of its own, and 16 bits is the usual one.
        half = np.float32(2 ** (8 * values.itemsize - 1 if values.itemsize < 8 else 15))
        return np.asarray(sound / half - np.float32(values.dtype.kind == "u"))
    if not -LARGEST_SAMPLE <= sound.min() <= sound.max() <= LARGEST_SAMPLE:
        raise CellError(f"{name}: some samples are NaN, infinite or beyond {LARGEST_SAMPLE:g}")
    return sound


def encode_clip(samples: Floats) -> bytes:
    """A short sound as FLAC, at a level fit to listen to. The same samples give the same bytes."""
    peak = float(np.abs(samples).max(initial=0))
    return flac_bytes(samples * np.float32(np.clip(peak, *CLIP_PEAKS) / peak) if peak else samples)


def decode_clip(clip: bytes) -> Floats:
    """The samples of what `encode_clip`, `flac_bytes` or `wav_bytes` gave."""
    return _joined(_blocks(clip, "a stored sound clip", LONGEST_S))


def flac_bytes(samples: Floats) -> bytes:
    """A 16-bit FLAC file. Samples that came from 16 bits come back exactly."""
    import av

    buffer = io.BytesIO()
    with av.open(buffer, "w", "flac", {"fflags": "bitexact", "metadata_header_padding": "0"}) as container:
        stream = container.add_stream("flac", SAMPLE_RATE, layout="mono", format="s16")
        if len(samples):
            frame = av.AudioFrame.from_ndarray(_pcm(samples)[None], "s16", "mono")
            frame.sample_rate, frame.pts = SAMPLE_RATE, 0
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return buffer.getvalue()


def wav_bytes(samples: Floats) -> bytes:
    """The same as a WAV file."""
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, len(samples), "NONE", ""))
        file.writeframes(_pcm(samples).tobytes())
    return buffer.getvalue()


def _pcm(samples: Floats) -> NDArray[np.int16]:
    return np.asarray(np.clip(np.rint(samples * 32_768), -32_768, 32_767), np.int16)
