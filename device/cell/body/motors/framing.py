"""Frames on the serial line. firmware/frame.c is this file's twin.

A frame is a flag, the body and its CRC-16 with any flag or escape byte escaped, and a flag. Since a flag appears
nowhere else, damage costs only the frame that it falls in.
"""

from binascii import crc_hqx

FLAG, ESCAPE, FLIP = 0x7E, 0x7D, 0x20
MAX_BODY_BYTES = 24
CRC_BYTES = 2
CRC_START = 0xFFFF


def encode(body: bytes) -> bytes:
    checked = body + crc_hqx(body, CRC_START).to_bytes(CRC_BYTES, "big")
    for special in (ESCAPE, FLAG):
        checked = checked.replace(bytes([special]), bytes([ESCAPE, special ^ FLIP]))
    return bytes([FLAG, *checked, FLAG])


class Deframer:
    """Finds the sound frames in a stream, however it is cut up."""

    def __init__(self) -> None:
        self._bytes = bytearray()
        self._escaped = False

    def feed(self, chunk: bytes) -> list[bytes]:
        """The bodies of the frames that end in `chunk`."""
        bodies = []
        longest = MAX_BODY_BYTES + CRC_BYTES
        for byte in chunk:
            if byte == FLAG:
                whole = CRC_BYTES < len(self._bytes) <= longest and not self._escaped
                if whole and crc_hqx(self._bytes, CRC_START) == 0:
                    bodies.append(bytes(self._bytes[:-CRC_BYTES]))
                self._bytes.clear()
            elif (self._escaped or byte != ESCAPE) and len(self._bytes) <= longest:
                self._bytes.append(byte ^ FLIP if self._escaped else byte)
            self._escaped = byte == ESCAPE and not self._escaped
        return bodies
