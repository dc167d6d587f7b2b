"""The demo's table, whose cameras obey the page."""

import math
from collections.abc import Sequence
from pathlib import Path

from tracker.config import Camera
from tracker.runtime.installation import Installation, Ranges
from tracker.support.files import make_parent, write_atomically
from tracker.tools.simulator.camera import Mark
from tracker.tools.simulator.table import EXPOSURE_S, Simulator, config_text
from tracker.types import Array

GAIN_STEPS = 32  # for each doubling
LAMP_MM, LAMP_RADIUS_MM, LAMP_STRENGTH = 100 + 85j, 11, 12  # between the targets of the usual grids
UNSET_CAMERAS = "".join(f'\n[[camera]]\nname = "{name}"\nexposure_ms = 0.2\n' for name in ("left", "right"))


class DemoInstallation(Installation):
    """Its cameras have a webcam's controls."""

    def ranges(self, camera: int) -> Ranges:
        return {"exposure_ms": (0.1, 16), "gain": (0, 100)}


class DemoTable(Simulator):
    """With `lamp`, one is mirrored in the surface, and flickers."""

    def __init__(self, lamp: bool) -> None:
        super().__init__()
        self._lamp = lamp

    def frames_by(self, settings: Sequence[Camera], t: float) -> list[Array]:
        flicker = 1 + 0.2 * math.sin(2 * math.pi * 7 * t)
        marks = [
            *self._marks(t),
            *[Mark(LAMP_MM, LAMP_MM, LAMP_RADIUS_MM, LAMP_STRENGTH * flicker, 2)] * self._lamp,
        ]
        return [
            camera.expose(
                marks,
                ambient_grey=0,
                gain=each.exposure_ms / 1000 / EXPOSURE_S if each.exposure_ms else 1,
                dark=False,
                amplified=2 ** ((each.gain or 0) / GAIN_STEPS),
            )
            for camera, each in zip(self._cameras, settings, strict=True)
        ]


def unset_config(folder: Path) -> Path:
    """Return the config of a table that is still to be set up. It is written once."""
    if not (path := folder / "config.toml").exists():
        make_parent(path)
        write_atomically(path, (config_text(Simulator()) + UNSET_CAMERAS).encode())
    return path
