"""Opening the parts that the settings choose. Each driver's library is imported only if it is chosen."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from cell.body.motors.arm import ServoArm
from cell.body.motors.gpio import GpioPulses, GpioStepper
from cell.body.motors.link import Link
from cell.body.motors.pca9685 import Pca9685
from cell.body.motors.pi_servos import PiServos
from cell.body.motors.serial_board import SerialServos, SerialStepper
from cell.body.motors.turntable import SteppedTurntable
from cell.body.panel import ButtonPanel
from cell.body.parts import PART_NAMES, Body, Camera, Clock, Microphone, Part, RealClock, Voice
from cell.body.settings import (
    ArmSettings,
    CameraSettings,
    MicrophoneSettings,
    Settings,
    TurntableSettings,
    VoiceSettings,
)


def open_body(settings: Settings, simulated: Body | None = None) -> Body:
    """Open each part. Those whose driver is "sim" are taken from `simulated`, and so is the clock.

    Without `simulated` they come from `cell.body.sim.simulated_body(settings, clock)`, in real time.
    A real device that is missing does not stop this: its `health()` says so, and it is tried again when used.
    No motor is touched until it is first asked to move.
    """
    chosen = {name: getattr(settings, name).driver for name in PART_NAMES}
    if simulated is None and "sim" in chosen.values():
        from cell.body.sim import simulated_body

        simulated = simulated_body(settings, RealClock())
    clock = simulated.clock if simulated else RealClock()
    link = Link(settings.serial.port, settings.arm.joints)
    real: dict[str, Callable[[], Part | None]] = {
        "panel": lambda: ButtonPanel(settings.panel),
        "microphone": lambda: open_microphone(settings.microphone, clock),
        "camera": lambda: open_camera(settings.camera),
        "voice": lambda: open_voice(settings.voice),
        "arm": lambda: open_arm(settings.arm, link, clock),
        "turntable": lambda: open_turntable(settings.turntable, link, clock),
    }
    parts: dict[str, Any] = {}
    with ExitStack() as opened:
        for name in PART_NAMES:
            parts[name] = part = getattr(simulated, name) if chosen[name] == "sim" else real[name]()
            if part is not None:
                opened.callback(part.close)
        opened.pop_all()
    return Body(clock, **parts)


def open_microphone(settings: MicrophoneSettings, clock: Clock) -> Microphone:
    from cell.body.sound.microphone import PyAudioMicrophone

    return PyAudioMicrophone(settings, clock)


def open_voice(settings: VoiceSettings) -> Voice:
    from cell.body.sound.voice import EspeakVoice, SilentVoice

    return SilentVoice() if settings.driver == "none" else EspeakVoice(settings)


def open_camera(settings: CameraSettings) -> Camera:
    from cell.body.cameras.camera import ReopeningCamera

    if settings.driver == "picamera2":
        from cell.body.cameras.pi_camera import PiCamera

        return ReopeningCamera(settings, PiCamera(settings).open)
    from cell.body.cameras.webcam import Webcam

    return ReopeningCamera(settings, lambda: Webcam(settings))


def open_arm(settings: ArmSettings, link: Link, clock: Clock) -> ServoArm | None:
    if settings.driver == "none":
        return None
    if settings.driver == "serial":
        return ServoArm(settings, SerialServos(link), clock)
    on_pins = settings.driver == "gpio"
    outputs = GpioPulses(settings.pins) if on_pins else Pca9685(settings.i2c_bus, settings.i2c_address)
    return ServoArm(settings, PiServos(outputs, settings.power_pin, clock), clock)


def open_turntable(settings: TurntableSettings, link: Link, clock: Clock) -> SteppedTurntable | None:
    if settings.driver == "none":
        return None
    stepper = SerialStepper(link) if settings.driver == "serial" else GpioStepper(settings.pins, clock)
    return SteppedTurntable(settings, stepper, clock)
