"""What is plugged into this machine."""

from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from cell.body.cameras.pi_camera import pi_cameras
from cell.body.cameras.webcam import Webcam
from cell.body.parts import Health, PartError
from cell.body.settings import CameraSettings

MODEL_FILE = Path("/proc/device-tree/model")
MONITORS = Path("/sys/class/hwmon")
WEBCAM_NUMBERS = range(5)  # on Linux each webcam takes two


def is_pi() -> bool:
    return MODEL_FILE.exists() and b"Raspberry Pi" in MODEL_FILE.read_bytes()


def supply_health() -> Health | None:
    """Of a Pi's own supply, as its kernel sees it."""
    for name in MONITORS.glob("*/name"):
        if name.read_text().strip() == "rpi_volt":
            if name.with_name("in0_lcrit_alarm").read_text().strip() == "0":
                return Health(True, "the Pi's supply is strong enough")
            return Health(
                False,
                "the Pi's supply is too weak, which can ruin its card",
                "use the official supply, and feed the motors from another",
            )
    return None


def cameras(settings: CameraSettings) -> list[CameraSettings]:
    """`settings`, pointed at each camera that there is. A Pi's own hide any webcams, whose numbers they share."""
    with suppress(PartError):
        if numbers := pi_cameras():
            return [replace(settings, driver="picamera2", index=number) for number in numbers]
    found = []
    for number in WEBCAM_NUMBERS:
        with suppress(PartError), closing(Webcam(replace(settings, driver="webcam", index=number))) as webcam:
            webcam.grab(0)
            found.append(webcam.settings)
    return found


def likeliest_sound_device(names: list[str]) -> str:
    """Empty for the system's default. A Pi's service starts outside any desktop, where only the cards' names work."""
    if is_pi():
        for hint in ("usb", "headphones", ":"):
            for name in names:
                if hint in name.lower():
                    return name
    return ""
