import os
import select
import sys
import termios

import pytest

from cell.body.panel import ButtonPanel
from cell.body.parts import Button
from cell.body.settings import PanelSettings
from tests.body.fakes import mock_pins


def test_buttons_are_taken_in_order_and_the_led_goes_out_at_the_end(monkeypatch):
    pytest.importorskip("gpiozero")
    pins, settings = mock_pins(monkeypatch), PanelSettings("gpio")
    panel = ButtonPanel(settings)
    for pin in (settings.wrong_pin, settings.mode_pin, settings.right_pin):
        pins.pin(pin).drive_low()
        pins.pin(pin).drive_high()
    assert list(iter(panel.pressed, None)) == [Button.WRONG, Button.MODE, Button.RIGHT]
    panel.show_listening(True)
    assert pins.pin(settings.led_pin).state
    panel.close()
    panel.show_listening(True)
    assert not pins.pin(settings.led_pin).state
    assert ButtonPanel(settings).health().ok, "the pins were not freed"


def test_keys_need_no_enter_and_the_terminal_is_put_back(monkeypatch):
    keyboard, terminal = os.openpty()
    with open(terminal) as stdin:  # noqa: PTH123
        monkeypatch.setattr(sys, "stdin", stdin)
        before = termios.tcgetattr(terminal)
        panel = ButtonPanel(PanelSettings())
        assert panel.pressed() is None
        os.write(keyboard, "mxéR".encode())
        assert select.select([terminal], [], [], 30)[0]
        assert list(iter(panel.pressed, None)) == [Button.MODE, Button.RIGHT]
        panel.close()
        assert termios.tcgetattr(terminal) == before
    os.close(keyboard)


def test_a_service_has_no_keys():
    panel = ButtonPanel(PanelSettings())
    assert panel.pressed() is None and panel.health().message == "no buttons"
