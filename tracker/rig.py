"""The set of cameras: checks their frames against the calibration, and makes each one's view."""

import logging
from collections.abc import Sequence

from tracker.binarize.contract import Backend
from tracker.binarize.opencv import OpenCVBackend
from tracker.calibration.file import Calibration, CameraCalibration
from tracker.config import Config
from tracker.errors import DeviceError, InputError
from tracker.frames import full_size, grey, misfit_text, size_of, size_text
from tracker.geometry.mapping import tiled
from tracker.types import MAX_CAMERAS, Array, Size
from tracker.view import View

log = logging.getLogger(__name__)


class Rig:
    def __init__(self, config: Config, calibration: Calibration | None, backend: Backend) -> None:
        self.config = calibration.applied_to(config) if calibration else config
        self.calibration, self.backend = calibration, backend
        self.count = len(calibration.cameras) if calibration else 0
        self.views: dict[int, View] = {}
        self.fault: str | None = None

    def admit(self, frames: Sequence[Array | None]) -> list[tuple[View, Array]]:
        """Return each new frame, in grey, with its camera's view."""
        if len(frames) != self.count or not self.count:
            self.expect(len(frames))
        shots = []
        for index, frame in enumerate(frames):
            if frame is None:
                continue
            frame = grey(frame)
            size, view = size_of(frame), self.views.get(index)
            if view is None:
                view = self.views[index] = self.new_view(index, size)
            elif size != view.frame_size:
                raise InputError(
                    f'Camera "{self.config.camera_name(index)}" changed from {size_text(view.frame_size)} '
                    f"to {size_text(size)} pixels. All its frames must have one size."
                )
            shots.append((view, frame))
        return shots

    def expect(self, count: int) -> None:
        if not 1 <= count <= MAX_CAMERAS:
            raise InputError(
                f"twintouch takes 1 to {MAX_CAMERAS} cameras, not {count}. Give a list, with one for each."
            )
        if self.count in (0, count):
            self.count = count
        elif self.calibration:
            raise InputError(
                f"The calibration is for {self.count} camera(s), and there are {count}. "
                "Give one source for each camera, or calibrate again."
            )
        else:
            raise InputError(
                f"There were {self.count} camera(s), and now {count}. Pass None for a missing frame."
            )

    def new_view(self, index: int, size: Size) -> View:
        return View(index, size, self._fitted(index, size), self.config, self.backend)

    def renewed(self, calibration: Calibration | None) -> "Rig":
        """Return this rig with nothing learnt yet."""
        rig = Rig(self.config, calibration, self.backend)
        rig.count, rig.fault = self.count, self.fault
        return rig

    def _fitted(self, index: int, size: Size) -> CameraCalibration:
        """Return the calibration for frames of this size, or a guess where there is none."""
        settings = self.config.camera_at(index)
        if not self.calibration:
            whole = full_size(size, settings.size, settings.shrink)
            return CameraCalibration(mapping=tiled(self.config.surface, settings, whole, index, self.count))
        whole = self.calibration.cameras[index].mapping.size
        if full_size(size, whole, settings.shrink) != whole:
            raise InputError(f'Camera "{self.config.camera_name(index)}" {misfit_text(size, whole)}')
        return self.calibration.cameras[index]

    def give_up_device(self, error: DeviceError) -> None:
        """Start afresh on OpenCV, unless OpenCL was demanded."""
        if self.config.detection.backend == "opencl":
            raise error
        log.error("%s. The touches are cancelled, and tracking goes on with OpenCV.", error)
        self.backend, self.fault = OpenCVBackend(), f"{error}. Tracking with OpenCV."
        self.close()

    def close(self) -> None:
        """Free the buffers now. A view and its blobs hold each other, and the collector seldom comes."""
        while self.views:
            self.views.popitem()[1].blobs.clear()
