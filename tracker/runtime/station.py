"""A loop with its settings and its cameras: what the page sets up."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from tracker.calibration.adjustments import Adjustments, adjustments_path, save_adjustments
from tracker.calibration.file import Calibration
from tracker.capture.feed import Feed
from tracker.capture.live import LiveCameras, devices_of
from tracker.runtime.health import NO_OUTPUT, Health, health_of
from tracker.runtime.loop import Loop
from tracker.runtime.settings import Settings

Ranges = Mapping[str, tuple[float, float]]

UNCALIBRATED = "There is no calibration, so the touches are not in their places."


class Station:
    """Change it on the loop's thread. With no path for a calibration, nothing is stored."""

    no_output = NO_OUTPUT

    def __init__(
        self,
        loop: Loop,
        settings: Settings,
        calibration_path: Path | None,
        cameras: LiveCameras | None = None,
    ) -> None:
        self.loop, self.settings, self._path, self._cameras = loop, settings, calibration_path, cameras

    @property
    def feeds(self) -> Sequence[Feed]:
        return self._cameras.feeds if self._cameras else ()

    def ranges(self, camera: int) -> Ranges:
        """Return the limits of each control that this camera has."""
        grabber = self.feeds[camera].grabber if camera < len(self.feeds) else None
        return grabber.ranges if grabber else {}

    def sharing(self, camera: int) -> list[int]:
        """Return the cameras that have this one's controls: the halves of a stereo module do."""
        return next(group for group, _ in devices_of(self.settings.config) if camera in group)

    def health(self) -> Health:
        overrides = self.settings.overrides
        return self._judged() | {
            "adjustments": overrides,
            "adjustments_file": str(adjustments_path(self._path).absolute())
            if overrides and self._path
            else None,
        }

    def try_out(self, adjustments: Adjustments) -> None:
        if adjustments != self.settings.adjustments:
            self._apply(replace(self.settings, adjustments=adjustments))

    def adjust(self, adjustments: Adjustments) -> None:
        """Store them first, so that what is in use is what a restart finds."""
        if self._path:
            save_adjustments(adjustments, self._path)
        self.try_out(adjustments)

    def use_calibration(self, calibration: Calibration) -> None:
        self._apply(replace(self.settings, calibration=calibration))

    def _judged(self) -> Health:
        uncalibrated = None if self.settings.calibration else UNCALIBRATED
        return health_of(
            self.loop,
            self.feeds,
            [uncalibrated, None if self.settings.config.output.targets else self.no_output],
        )

    def _apply(self, settings: Settings) -> None:
        self.loop.use(settings.config, settings.calibration)
        if self._cameras:
            self._cameras.use(settings.config, ())
        self.settings = settings
