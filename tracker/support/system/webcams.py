"""The webcams that the system lists, and the ways in which OpenCV can open each."""

import functools
import sys
from pathlib import Path
from typing import NamedTuple

DSHOW, MSMF, AVFOUNDATION, V4L2 = 700, 1400, 1200, 200  # OpenCV's numbers for its back ends


class Listed(NamedTuple):
    """One way to one webcam."""

    number: int
    name: str
    backend: int


if sys.platform == "linux":
    REFUSAL = ""

    def listed() -> list[Listed]:
        """The nodes with another index carry metadata."""
        nodes = (
            each
            for each in Path("/sys/class/video4linux").glob("video*")
            if (each / "index").read_text() == "0\n"
        )
        return sorted(
            Listed(int(each.name[5:]), (each / "name").read_text("utf-8", "replace").strip(), V4L2)
            for each in nodes
        )

else:
    SETTINGS = "Settings > Privacy" if sys.platform == "win32" else "System Settings > Privacy & Security"
    REFUSAL = f"Another program may hold it, or {SETTINGS} > Camera may keep it from this terminal."

    def listed() -> list[Listed]:
        """DirectShow comes first: only there does OpenCV choose the camera's own format."""
        from cv2_enumerate_cameras import enumerate_cameras

        backends = (DSHOW, MSMF) if sys.platform == "win32" else (AVFOUNDATION,)
        return [
            Listed(each.index, each.name, backend)
            for backend in backends
            for each in enumerate_cameras(backend)
        ]


@functools.cache
def ask_permission() -> None:
    """Call it on the main thread. From any other, OpenCV cannot have macOS ask the user."""
    if sys.platform == "darwin":
        import cv2

        cv2.VideoCapture(0, AVFOUNDATION).release()
