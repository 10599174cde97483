import os
import threading
from types import SimpleNamespace

import pytest

from cell.body.motors import framing, link
from cell.body.motors.protocol import Command
from cell.body.parts import PartError
from cell.body.settings import ArmSettings

pytest.importorskip("serial")


@pytest.fixture
def line():
    """The far end of a pty, and a link to its near end."""
    far, near = os.openpty()
    yield far, link.Link(os.ttyname(near), ArmSettings().joints)
    os.close(far)
    os.close(near)


def test_a_board_without_the_firmware_is_told_how_to_get_it(line, monkeypatch):
    monkeypatch.setattr(link, "PATIENCE_S", 0.2)
    with pytest.raises(PartError, match=r"does not answer.*make -C firmware flash"):
        line[1].request(Command.STATUS)


def test_firmware_of_another_release_is_named(line):
    def answer():
        os.read(line[0], 64)
        os.write(line[0], framing.encode(bytes([1, 99, 0])))

    threading.Thread(target=answer).start()
    with pytest.raises(PartError, match="another release"):
        line[1].request(Command.STATUS)


@pytest.mark.parametrize(("count", "message"), [(0, "no motor board is plugged in"), (2, "2 USB serial ports")])
def test_a_port_is_guessed_only_when_there_is_just_one(monkeypatch, tmp_path, count, message):
    ports = [SimpleNamespace(device=str(tmp_path / f"usb{number}"), vid=1) for number in range(count)]
    built_in = SimpleNamespace(device=str(tmp_path / "uart"), vid=None)
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda: [built_in, *ports])
    with pytest.raises(PartError, match=message):
        link.Link("", ArmSettings().joints).prepare()
