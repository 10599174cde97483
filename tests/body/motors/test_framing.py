from hypothesis import given
from hypothesis import strategies as st

from cell.body.motors.framing import ESCAPE, FLAG, MAX_BODY_BYTES, Deframer, encode

awkward_bytes = st.one_of(st.sampled_from([FLAG, ESCAPE, 0x5E, 0x5D, 0]), st.integers(0, 255))
bodies = st.lists(awkward_bytes, min_size=1, max_size=MAX_BODY_BYTES).map(bytes)


def test_a_frame_carries_the_published_check_value_of_its_crc():
    assert encode(b"123456789") == b"\x7e123456789\x29\xb1\x7e"


@given(st.lists(bodies), st.integers(1, 60))
def test_frames_survive_however_the_stream_is_cut(sent, size):
    stream, deframer = b"".join(map(encode, sent)), Deframer()
    assert [body for at in range(0, len(stream), size) for body in deframer.feed(stream[at : at + size])] == sent


@given(st.lists(awkward_bytes, max_size=200).map(bytes), bodies)
def test_the_first_frame_after_any_noise_is_read(noise, body):
    assert Deframer().feed(noise + encode(body))[-1] == body


@given(bodies)
def test_no_flipped_bit_passes_or_harms_the_next_frame(body):
    frame = encode(body)
    for bit in range(8 * len(frame)):
        damaged = (int.from_bytes(frame) ^ 1 << bit).to_bytes(len(frame))
        assert Deframer().feed(damaged + encode(b"next")) == [b"next"]


def test_an_empty_or_overlong_frame_is_refused():
    assert Deframer().feed(encode(b"") + encode(bytes(MAX_BODY_BYTES + 1))) == []
