"""A loop with its settings and its cameras: what the page sets up."""

import contextlib
import functools
import os
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from tracker.calibration.adjustments import Adjustments, adjustments_path, save_adjustments
from tracker.calibration.exam_file import exams_path
from tracker.calibration.file import Calibration, load_calibration
from tracker.calibration.lesson_file import Lesson
from tracker.capture.feed import Feed
from tracker.capture.live import LiveCameras, devices_of
from tracker.data.conditions import CameraState
from tracker.errors import InputError
from tracker.geometry.rig import Rig
from tracker.runtime.health import NO_OUTPUT, conditions_of, health_of
from tracker.runtime.loop import Loop
from tracker.settings import CALIBRATION, LESSON, Settings, lesson_place
from tracker.support.health_words import Health
from tracker.support.writing import write_atomically
from tracker.types import Size

Ranges = Mapping[str, tuple[float, float]]
Rehearsed = Literal["rest", "move", "knock"]  # what a simulated table's hands may be told to do

UNCALIBRATED = "There is no calibration, so the touches are not in their places."


class Installation:
    """Change it on the loop's thread. With no path for a calibration, nothing is stored."""

    no_output, is_simulated, hands_rest = NO_OUTPUT, False, False

    def __init__(self, loop: Loop, calibration_path: Path | None, cameras: LiveCameras | None = None) -> None:
        self.loop, self._path, self._cameras = loop, calibration_path, cameras
        self.calibrated_at, self._inputs = self._calibration_time(), self._rig.inputs
        loop.subscribe(self._follow_cables)

    @property
    def settings(self) -> Settings:
        return self.loop.snapshot.settings

    @property
    def feeds(self) -> Sequence[Feed]:
        """By camera, whatever input each is on."""
        return self._rig.by_camera(self._cameras.feeds) if self._cameras else ()

    @property
    def _rig(self) -> Rig:
        return self.loop.snapshot.judgement.rig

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
            self._apply(replace(self.settings.with_light_noted(), adjustments=adjustments))

    def adjust(self, adjustments: Adjustments) -> None:
        """Store them first, so that what is in use is what a restart finds."""
        if self._path:
            self._note_light(self._path, replace(self.settings.with_light_noted(), adjustments=adjustments))
            save_adjustments(adjustments, self._path)
        self.try_out(adjustments)

    def use_calibration(self, calibration: Calibration) -> None:
        self._apply(self.settings.with_calibration(calibration, self._path))
        self.calibrated_at = self._calibration_time()

    def use_lesson(self, lesson: Lesson | None) -> None:
        self._apply(replace(self.settings, lesson=lesson))

    @property
    def lesson_path(self) -> Path:
        return lesson_place(self.settings.written, self._path) or Path(self._scratch.name, LESSON)

    @property
    def exams_path(self) -> Path:
        return exams_path(self._path or Path(self._scratch.name, CALIBRATION))

    def rehearse(self, event: Rehearsed) -> None:
        raise InputError("This table is a real one.")

    @functools.cached_property
    def _scratch(self) -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory(prefix="twintouch-")

    def relearn(self) -> None:
        """Take what the cameras see now as empty."""
        names = " or ".join(f'"{self.settings.config.camera_name(n)}"' for n in self.without_picture())
        self.loop.relearn()
        if names:
            raise InputError(f"No picture comes from camera {names}, so its background is not relearnt.")

    def without_picture(self) -> list[int]:
        """Return the cameras that are absent, and not just waiting for their first frame after a change."""
        conditions = conditions_of(self.loop.snapshot, self.feeds)
        return [index for index, each in enumerate(conditions) if each.state is CameraState.ABSENT]

    def _calibration_time(self) -> float | None:
        with contextlib.suppress(OSError):
            if self.settings.calibration and self._path:
                return self._path.stat().st_mtime
        return None

    @staticmethod
    def _note_light(path: Path, settings: Settings) -> None:
        """Put the light into a calibration that lacks it, before it changes. Its age stays."""
        if settings.rig().in_other_light and settings.calibration and path.exists():
            stored, before = load_calibration(path), path.stat()
            mappings = [[each.mapping for each in one.cameras] for one in (stored, settings.calibration)]
            if not all(each.knows_its_light for each in stored.cameras) and mappings[0] == mappings[1]:
                write_atomically(path, settings.calibration.to_json())
                os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def _judged(self) -> Health:
        uncalibrated = None if self.settings.calibration else UNCALIBRATED
        return health_of(
            self.loop,
            self.feeds,
            [uncalibrated, None if self.settings.config.output.targets else self.no_output],
        )

    def _apply(self, settings: Settings) -> None:
        self.loop.use(settings)
        self._set_cameras()

    def _follow_cables(self, *_: object) -> None:
        if self._rig.inputs != self._inputs:
            self._set_cameras()

    def _set_cameras(self) -> None:
        self._inputs = self._rig.inputs
        if self._cameras:
            self._cameras.use(self._rig.config_by_input(), self._sizes_to_hold())

    def _sizes_to_hold(self) -> Sequence[Size]:
        """A table that is being set up may change them."""
        return ()
