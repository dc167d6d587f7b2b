"""The one place that knows the operating system. `tests/test_system.py` keeps it so."""

import os
import sys

from tracker.errors import InputError

NAME = {"win32": "Windows", "darwin": "macOS"}.get(sys.platform, "Linux")
IS_LINUX = NAME == "Linux"


def has_desktop() -> bool:
    """With none, a browser would open in the terminal."""
    return not IS_LINUX or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def lack(what: str, instead: str) -> str | None:
    """Return what to say of something that only Linux has, unless this is Linux."""
    return None if IS_LINUX else f"{what} needs Linux. On {NAME}, {instead}."


def require_linux(what: str, instead: str) -> None:
    if text := lack(what, instead):
        raise InputError(text)
