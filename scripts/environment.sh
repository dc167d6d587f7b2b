# shellcheck shell=sh
# Sourced by the other scripts. It keeps a virtual environment in .venv up to date.
root=$(cd "$(dirname "$0")/.." && pwd)
venv=$root/.venv
unset PYTHONDONTWRITEBYTECODE # the tests start Python hundreds of times
export OPENBLAS_NUM_THREADS=1 # as `twintouch` sets it, or one test's idle threads spin on another's core

# All that decides what is installed and compiled, and what is there now.
state() (
    cd "$root" || exit
    cat pyproject.toml setup.py kernels/*.c*
    for types in tracker/*/*.pxd; do cat "$types" "${types%.pxd}.py"; done
    echo tracker/*/*.so tracker/*.stamp "$(command -v gcc)" /usr/include/python3*/Python.h
)

# provide [EXTRA...]: install twintouch, with these extras of pyproject.toml.
provide() {
    missing=""
    for extra in base "$@"; do state | cmp -s - "$venv/installed-$extra" || missing=$extra; done
    [ -n "$missing" ] || return 0
    echo "Installing into $venv. This is needed once, and when what is compiled changes." >&2
    python=${PYTHON:-$(command -v python3.11 || echo python3)}
    if ! "$python" -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        echo "twintouch needs Python 3.11 or later, with venv. On Debian: sudo apt install python3-venv" >&2
        exit 2
    fi
    # A 32-bit system has no wheels: see docs/boards.md. Its kernel may have 64 bits, so uname cannot tell.
    if "$python" -c 'import sys; sys.exit(sys.maxsize > 2**32)'; then
        "$python" -m venv --system-site-packages "$venv"
    else
        "$python" -m venv "$venv"
    fi
    "$venv/bin/pip" install --quiet --disable-pip-version-check --editable "$root${1:+[$(echo "$@" | tr ' ' ,)]}" >&2
    for extra in base "$@"; do state >"$venv/installed-$extra"; done
}

# apt_install PACKAGE...: install those of Debian's packages that are missing.
apt_install() {
    [ "$(dpkg-query -Wf '${db:Status-Status}\n' "$@" 2>&1 | sort -u)" != installed ] || return 0
    [ "$(id -u)" -eq 0 ] && sudo="" || sudo=sudo
    $sudo apt-get update -qq >&2
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
}

apt_install_for_system_tests() {
    apt_install binutils busybox-static chromium chromium-driver cpio debhelper dh-python ffmpeg firefox-esr fonts-dejavu-core \
        gcc gcc-aarch64-linux-gnu gcc-arm-linux-gnueabihf gir1.2-gst-rtsp-server-1.0 git gstreamer1.0-plugins-good kmod \
        libc6-dev libc6-dev-arm64-cross libc6-dev-armhf-cross libinput-tools libturbojpeg0 lintian mmdebstrap oclgrind \
        pocl-opencl-icd procps python3-gi python3-numpy python3-opencv python3-pip python3-pyopencl \
        python3-pyside2.qtwidgets python3-scipy python3-venv qemu-system-x86 qemu-user-static shellcheck systemd \
        systemd-container udev
    command -v npm >/dev/null || apt_install npm
}
