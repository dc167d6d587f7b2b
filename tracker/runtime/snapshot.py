"""What the loop shows of itself. All of it is read-only, and any thread may keep it."""

from collections.abc import Mapping
from typing import NamedTuple

from tracker.calibration.file import Calibration
from tracker.config import Config
from tracker.data.conditions import Judgement
from tracker.detect.binarize.binarizer import Backend
from tracker.output.contract import Update
from tracker.settings import Settings

Percentiles = dict[str, float]


class Snapshot(NamedTuple):
    """The loop's state between two frame sets."""

    settings: Settings  # with the corrections that have been made since they were loaded
    config: Config  # theirs, on the calibration's surface
    cameras: int
    backend: Backend
    update: Update  # the latest
    judgement: Judgement  # of the cameras
    starts: int  # how often it has started afresh
    updated_at: float  # by time.monotonic
    diverted: bool  # a calibration, a lesson or an exam is running, and no touch is sent
    hint: str | None  # at a setting that seems to hide the fingers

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
    why_unheard: str | None = None


class Figures(NamedTuple):
    """What the loop has measured."""

    frames: int
    fps: float
    capture_ms: Percentiles
    tracking_ms: Percentiles
    outputs: list[OutputFigures]
    damaged: Mapping[int, int]  # by camera: the JPEGs that were not whole
    slow_hz: float  # see `Pulse`
    strokes: dict[str, int]  # by their end: "lift" or "cancel"
    last_touch_age_s: int | None

    @property
    def lines(self) -> list[OutputFigures]:
        return [output for output in self.outputs if output.latency_ms is not None]
