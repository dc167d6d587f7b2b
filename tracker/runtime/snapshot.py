"""What the loop shows of itself. All of it is read-only, and any thread may keep it."""

from collections.abc import Mapping
from typing import NamedTuple

from tracker.calibration.file import Calibration
from tracker.config import Config
from tracker.detect.binarize.contract import Backend
from tracker.output.contract import Update
from tracker.settings import Settings
from tracker.types import Frame, Standing

Percentiles = dict[str, float]


class Snapshot(NamedTuple):
    """The loop's state between two frame sets."""

    settings: Settings  # with the corrections that have been made since they were loaded
    config: Config  # theirs, on the calibration's surface
    cameras: int
    backend: Backend
    update: Update  # the latest
    frames: Mapping[int, Frame]  # the latest whole one of each camera
    standing: Standing
    starts: int  # how often it has started afresh
    turned_at: float  # by time.monotonic
    diverted: bool  # frames go to a calibration

    @property
    def calibration(self) -> Calibration | None:
        return self.settings.calibration


class OutputFigures(NamedTuple):
    """How one output has done."""

    name: str
    problem: str | None
    bytes_sent: int
    clients: int | None  # of a server
    latency_ms: Percentiles | None  # from a frame to its last byte, for a line


class Damage(NamedTuple):
    """How many of a camera's JPEGs were not whole."""

    total: int = 0
    in_a_row: int = 0


class Figures(NamedTuple):
    """What the loop has measured."""

    frames: int
    fps: float
    capture_ms: Percentiles
    tracking_ms: Percentiles
    outputs: list[OutputFigures]
    damaged: Mapping[int, Damage]  # by camera
    crowded_at: Mapping[int, float]  # by camera and time.monotonic: when it last had too many spots
    slow_hz: float  # see `Pulse`

    @property
    def lines(self) -> list[OutputFigures]:
        return [output for output in self.outputs if output.latency_ms is not None]
