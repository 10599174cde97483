#!/usr/bin/env bash
# Installs CELL in the checkout's .venv, and the system packages that it lacks, on Debian or Ubuntu.
#   tools/install.sh        for a laptop's webcam and microphone, and `cell-host` but for training
#   tools/install.sh dev    for the tests
# For a robot, use tools/install-pi.sh.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(python3-venv python3-dev gcc espeak-ng portaudio19-dev)
case "${1-}" in
"") requirements=(".[laptop,host]") ;;
dev)
    requirements=(--editable ".[dev]")
    packages+=(make gcc-avr avr-libc libsimavr-dev libelf-dev libcap-dev pulseaudio libasound2-plugins
        openssh-server openssh-client chromium flite libosmesa6 libgl1)
    ;;
*) echo "usage: $0 [dev]" >&2 && exit 2 ;;
esac

if ! command -v apt-get >/dev/null; then
    echo "This script needs apt. docs/install.md has the steps for other systems." >&2
    exit 1
fi

missing=()
for package in "${packages[@]}"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
done
if [ ${#missing[@]} -gt 0 ]; then
    echo "Installing ${missing[*]}"
    as_root=(env DEBIAN_FRONTEND=noninteractive)
    [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
    # The tests start their own server on loopback; this machine must not be left open to the network.
    if [[ " ${missing[*]} " = *" openssh-server "* && -d /run/systemd/system ]]; then
        "${as_root[@]}" systemctl disable --now ssh.socket ssh.service
    fi
fi

echo "Installing CELL in $PWD/.venv"
# Python 3.15 has no onnxruntime yet, so the release that .python-version names is taken where there is one.
python=$(command -v "python$(<.python-version)" || command -v python3)
[ -x .venv/bin/python ] || "$python" -m venv .venv
.venv/bin/pip install --quiet --disable-pip-version-check "${requirements[@]}"
.venv/bin/cell see --fetch
