"""The installer's own logic. Programs that would change this machine are replaced by ones that keep a log."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

INSTALLER = Path(__file__).parents[2] / "tools/install-pi.sh"
LOG = 'echo "${0##*/} $*" >> "$HOME/log"\n'
STAND_INS = {
    "sudo": LOG + 'if [ "$1" = tee ]; then cat > "$HOME/${2##*/}"; fi',
    "apt-cache": '[ "$2" != python3-lgpio ]',
    "getent": '[ "$2" != render ]',
    "getconf": 'echo "${BITS:-64}"',
    "id": 'if [ "$1" = -u ]; then echo "${NUMBER:-1000}"; else echo ada; fi',
    "raspi-config": "",
    "python": LOG
    + """case "$*" in
        *numpy.__version__*) echo 1.24.2 ;;
        "-m venv"*) mkdir -p "$4/bin"; cp "$0" "$4/bin/python"; cp "$0" "$4/bin/cell" ;;
        "-c import picamera2") exit "${BROKEN_CAMERA:-0}" ;;
    esac""",
}


@pytest.fixture
def install(tmp_path):
    folder = tmp_path / "bin"
    folder.mkdir()
    for name, script in STAND_INS.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    (tmp_path / "log").touch()

    def run(*options, **machine):
        machine |= {"HOME": str(tmp_path), "PATH": f"{folder}:{os.defpath}", "PYTHON": str(folder / "python")}
        done = subprocess.run([INSTALLER, *options], env=machine, cwd=tmp_path, capture_output=True, text=True)
        return done, (tmp_path / "log").read_text()

    return run


def test_it_keeps_the_systems_numpy_and_starts_an_unprivileged_service(install, tmp_path):
    done, log = install()
    assert done.returncode == 0, done.stderr
    assert "venv --system-site-packages" in log
    assert f"numpy==1.24.2 {INSTALLER.parents[1]}[pi]" in log
    assert "python3-picamera2" in log and "python3-lgpio" not in log
    assert "--groups dialout ada" in log and "render" not in log
    assert log.index("cell setup --yes") < log.index("systemctl enable cell")
    unit = (tmp_path / "cell.service").read_text()
    assert "\nUser=ada\n" in unit and f"\nExecStart={tmp_path}/.local/lib/cell/bin/cell run\n" in unit


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_accepts_the_service(install, tmp_path):
    install()
    done = subprocess.run(["systemd-analyze", "verify", tmp_path / "cell.service"], capture_output=True, text=True)
    assert done.returncode == 0 and "cell.service" not in done.stderr, done.stderr


def test_an_upgrade_leaves_the_settings_alone(install, tmp_path):
    (home := tmp_path / ".local/share/cell").mkdir(parents=True)
    (home / "settings.toml").touch()
    done, log = install("--no-service")
    assert done.returncode == 0 and "pip install" in log
    assert "cell setup" not in log and "systemctl" not in log


@pytest.mark.parametrize(("machine", "message"), [({"BITS": "32"}, "32-bit"), ({"NUMBER": "0"}, "without sudo")])
def test_a_wrong_system_or_user_is_refused_before_any_change(install, machine, message):
    done, log = install(**machine)
    assert done.returncode == 1 and message in done.stderr and "sudo" not in log


def test_a_broken_picamera2_stops_it_before_the_service_starts(install):
    done, log = install(BROKEN_CAMERA="1")
    assert done.returncode == 1 and "picamera2" in done.stderr and "systemctl" not in log
