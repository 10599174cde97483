#!/usr/bin/env bash
# Runs the Pi installer and a lesson on Debian's arm64 Python, under qemu, as a Pi 4's processor.
# It needs qemu-user-static and mmdebstrap, and takes minutes.
set -euo pipefail

if (($# != 3)); then
    echo "Usage: tools/check-aarch64.sh bookworm|trixie LESSON.jsonl SCRATCH_FOLDER" >&2
    exit 2
fi
release=$1
lesson=$(realpath "$2")
scratch=$(realpath -m "$3")/$release
root=$scratch/root
tools=$(dirname "$(realpath "$0")")

# The packages are only unpacked, so what their own scripts would have done is done here.
make_root() {
    local packages library core
    packages=$("$tools/install-pi.sh" --packages)
    mkdir -p "$scratch"
    mmdebstrap --variant=extract --arch=arm64 --include="$packages" "$release" "$root"
    [[ -e $root/lib ]] || ln -s usr/lib "$root/lib"
    for library in blas lapack; do
        ln -s "$library/lib$library.so.3" "$root/usr/lib/aarch64-linux-gnu/"
    done
    # qemu looks in the root for a file that is opened, but not for one whose attributes are copied.
    sed -i --follow-symlinks "s|'/usr/share/python-wheels|'$root/usr/share/python-wheels|" \
        "$root"/usr/lib/python3.*/_sysconfigdata__aarch64-linux-gnu.py
    # onnxruntime reads the processor's features here, and crashes on those of the host.
    mkdir -p "$root/proc"
    for ((core = 0; core < $(nproc --all); core++)); do
        printf '%s\t: %s\n' processor "$core" Features "fp asimd evtstrm crc32 cpuid" "CPU implementer" 0x41 \
            "CPU architecture" 8 "CPU variant" 0x0 "CPU part" 0xd08 "CPU revision" 3
        echo
    done >"$root/proc/cpuinfo"
    # Python starts itself again through this script, so the kernel need not know how to run arm64 programs.
    local python
    python=$(realpath "$root/usr/bin/python3")
    mv "$python" "$python.arm64"
    # shellcheck disable=SC2016
    printf '#!/bin/bash\nexec qemu-aarch64-static -cpu cortex-a72 -L %q -0 "$0" %q "$@"\n' "$root" "$python.arm64" >"$python"
    chmod +x "$python"
}

[[ -d $root ]] || make_root
export HOME=$scratch/home CELL_HOME=$scratch/home/cell PYTHON=$root/usr/bin/python3
bin=$HOME/.local/lib/cell/bin
mkdir -p "$HOME"
"$tools/install-pi.sh" --no-system

system_numpy=$("$PYTHON" -c 'import numpy; print(numpy.__version__)')
"$bin/python" - "$system_numpy" <<'PYTHON'
import platform, sys
import cv2, gpiozero, numpy, onnxruntime, pyaudio, serial, smbus2
print(platform.machine(), "Python", platform.python_version())
print(*(f"{each.__name__} {each.__version__}" for each in (numpy, cv2, onnxruntime)), sep=", ")
assert platform.machine() == "aarch64" and numpy.__version__ == sys.argv[1]
PYTHON
memory=$(mktemp -d -p "$scratch")/memory.db
"$bin/cell" doctor --sim
"$bin/cell" learn "$lesson" --memory "$memory"
"$bin/cell" lexicon --memory "$memory"
"$bin/cell" lexicon --memory "$memory" --json >"$scratch/lexicon.jsonl"
[[ -s $scratch/lexicon.jsonl ]] || { echo "No word was learned." >&2 && exit 1; }
echo "Passed on $release."
