"""Real PyAudio on a private sound server, where the microphone hears the loudspeaker."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

pytest.importorskip("pyaudio")
pytestmark = pytest.mark.skipif(
    not (shutil.which("pulseaudio") and shutil.which("espeak-ng")),
    reason="needs pulseaudio, libasound2-plugins and espeak-ng",
)


def test_the_voice_is_heard_whole_and_the_microphone_outlives_the_sound_server():
    # ALSA reads its settings once a process, and a socket's path must be short.
    with tempfile.TemporaryDirectory() as folder:
        private = {"HOME": folder, "XDG_RUNTIME_DIR": folder, "PULSE_SERVER": f"unix:{folder}/socket"}
        private["DBUS_SESSION_BUS_ADDRESS"] = private["DBUS_SYSTEM_BUS_ADDRESS"] = f"unix:path={folder}/none"
        done = subprocess.run(
            [sys.executable, __file__], env=os.environ | private, capture_output=True, text=True, timeout=100
        )
    assert done.returncode == 0, done.stderr
    assert "Unknown PCM" not in done.stderr, "ALSA's chatter reached the user"


def main():
    import time

    import numpy as np

    from cell.body import espeak
    from cell.body.parts import RealClock
    from cell.body.settings import MicrophoneSettings, VoiceSettings
    from cell.body.sound.microphone import PyAudioMicrophone
    from cell.body.sound.voice import EspeakVoice

    socket = Path(os.environ["HOME"], "socket")
    modules = [
        "module-null-sink sink_name=room rate=16000 channels=1 norewinds=1",
        f"module-native-protocol-unix socket={socket} auth-anonymous=1",
    ]
    command = ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]

    def start_server():
        socket.unlink(missing_ok=True)
        return subprocess.Popen([*command, *(f"--load={module}" for module in modules)], stderr=subprocess.DEVNULL)

    def read_until(condition):
        blocks, deadline_s = [], time.monotonic() + 30
        while not condition(blocks):
            assert time.monotonic() < deadline_s, microphone.health()
            blocks += filter(None, [microphone.read(0.05)])
        return blocks

    server = start_server()
    try:
        microphone = PyAudioMicrophone(MicrophoneSettings(device="pulse"), RealClock())
        read_until(lambda blocks: blocks)
        words = [["R", "EH", "D"], ["B", "AO", "L"]]
        EspeakVoice(VoiceSettings(device="pulse", volume=1)).say(words)
        ended_s = time.monotonic()
        blocks = read_until(lambda blocks: blocks and blocks[-1].start_s > ended_s + 0.5)
        energy = sum(float(np.square(block.samples).sum()) for block in blocks)
        assert energy == pytest.approx(np.square(espeak.synthesise_phonemes(words)).sum(), rel=0.1)

        server.kill()
        server.wait()
        read_until(lambda _: not microphone.health().ok)
        server = start_server()
        assert read_until(lambda blocks: any(block.gap for block in blocks))
        assert microphone.health().ok
        microphone.close()
    finally:
        server.kill()
        server.wait()


if __name__ == "__main__":
    main()
