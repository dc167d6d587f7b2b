"""The demo's table, whose cameras obey the page."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tracker.config import Camera
from tracker.runtime.installation import Installation, Ranges, Rehearsed
from tracker.runtime.loop import Loop
from tracker.simulator.faults import Knock
from tracker.simulator.room import Reflections
from tracker.simulator.sensor import Exposure
from tracker.simulator.table import EXPOSURE_S, Simulator, config_text
from tracker.support.writing import make_parent, write_atomically
from tracker.tools.plan.layout import Layout
from tracker.tools.plan.table import PlannedTable
from tracker.types import Array

GAIN_STEPS = 32  # for each doubling
KNOCK_PX = 6 - 4j  # about a degree
LAMP_MM, LAMP_RADIUS_MM, LAMP_GREY = 100 + 85j, 11, 1320  # between the targets of the usual grids
UNSET_CAMERAS = "".join(f'\n[[camera]]\nname = "{name}"\nexposure_ms = 0.2\n' for name in ("left", "right"))


class DemoInstallation(Installation):
    """Its cameras have a webcam's controls."""

    is_simulated = True

    def __init__(self, loop: Loop, calibration_path: Path | None, table: "DemoTable") -> None:
        super().__init__(loop, calibration_path)
        self.table = table

    def rehearse(self, event: Rehearsed) -> None:
        if event != "knock":
            self.hands_rest = event == "rest"
            return
        sensor = self.table.world.sensors[0]  # the next knock turns it back
        sensor.knock = None if sensor.knock else Knock(0, KNOCK_PX, stays=True, shakes=False)

    def ranges(self, camera: int) -> Ranges:
        return {"exposure_ms": (0.1, 16), "gain": (0, 100)}


class DemoTable(PlannedTable):
    """With `lamp`, one is mirrored in the surface, and flickers."""

    def __init__(self, lamp: bool, layout: Layout | None = None, diffuse: bool = False) -> None:
        super().__init__(layout, 60 if not layout or layout.cameras <= 2 else 30, diffuse)  # to keep the pace
        if lamp:
            room = self.world.room
            off_centre = np.hypot(*room.canvas.turned(LAMP_MM, 1)) / LAMP_RADIUS_MM
            grey = LAMP_GREY * np.exp2(-np.minimum(off_centre**2, 20))
            room.reflections = Reflections(grey, ripple=0.2, radians_s=math.tau * 7)

    def frames_by(self, settings: Sequence[Camera], t: float) -> list[Array]:
        exposures = [
            Exposure(
                gain=each.exposure_ms / 1000 / EXPOSURE_S if each.exposure_ms else 1,
                amplified=2 ** ((each.gain or 0) / GAIN_STEPS),
            )
            for each in settings
        ]
        return self.world.frames(self._body(t), t, exposures=exposures)


def unset_config(folder: Path) -> Path:
    """Return the config of a table that is still to be set up. It is written once."""
    if not (path := folder / "config.toml").exists():
        make_parent(path)
        write_atomically(path, (config_text(Simulator()) + UNSET_CAMERAS).encode())
    return path
