"""The set of cameras: checks their frames against the calibration, and makes each one's view."""

import math
from collections.abc import Sequence

from tracker.binarize.contract import Backend
from tracker.calibration.file import Calibration, CameraCalibration
from tracker.config import Config
from tracker.errors import InputError
from tracker.frames import grey, size_of
from tracker.geometry.mapping import tiled
from tracker.types import MAX_CAMERAS, Array, Size
from tracker.view import View


class Rig:
    def __init__(self, config: Config, calibration: Calibration | None, backend: Backend) -> None:
        self.config = calibration.applied_to(config) if calibration else config
        self.calibration, self.backend = calibration, backend
        self.count = len(calibration.cameras) if calibration else 0
        self.views: dict[int, View] = {}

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
                view = self.views[index] = View(
                    index, size, self._fitted(index, size), self.config, self.backend
                )
            elif size != view.frame_size:
                raise InputError(
                    f'Camera "{self.config.camera_name(index)}" changed from {_text(view.frame_size)} to '
                    f"{_text(size)} pixels. All its frames must have one size."
                )
            shots.append((view, frame))
        return shots

    def expect(self, count: int) -> None:
        if not 1 <= count <= MAX_CAMERAS:
            raise InputError(f"twintouch takes 1 to {MAX_CAMERAS} cameras, not {count}.")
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

    def _fitted(self, index: int, size: Size) -> CameraCalibration:
        settings = self.config.camera_at(index)
        whole = self.calibration.cameras[index].mapping.size if self.calibration else settings.size
        if size != tuple(
            math.ceil(side / (settings.shrink or 1)) for side in whole
        ):  # as a JPEG decoder shrinks
            if self.calibration and size != whole:
                raise InputError(
                    f'Camera "{self.config.camera_name(index)}" was calibrated at {_text(whole)} pixels, and its '
                    f"frames are {_text(size)}. Check the order and size of the cameras, or calibrate again."
                )
            whole = size
        if self.calibration:
            return self.calibration.cameras[index]
        return CameraCalibration(mapping=tiled(self.config.surface, settings, whole, index, self.count))


def _text(size: Size) -> str:
    return f"{size[0]}x{size[1]}"
