"""Noticing that two cameras have changed places since calibration."""

import itertools
from collections.abc import Mapping

import cv2
import numpy as np

from tracker.calibration.file import Calibration
from tracker.capture.parts import camera_picture
from tracker.config import Config
from tracker.types import Array, Frame

CLEARLY = 2  # times as unlike its own empty view as the other's


def swapped_cables(
    config: Config, calibration: Calibration | None, frames: Mapping[int, Frame]
) -> str | None:
    """Say which cameras are swapped. Views that look alike are never accused."""
    stored = dict(enumerate(camera.empty_view() for camera in calibration.cameras)) if calibration else {}
    then = {index: _pattern(view) for index, view in stored.items() if view is not None}
    pictures = {
        index: camera_picture(frame, config.camera_at(index))
        for index, frame in frames.items()
        if index in then
    }
    now = {index: _pattern(each) for index, each in pictures.items() if each is not None}
    for a, b in itertools.combinations(sorted(now), 2):
        if all(
            np.linalg.norm(now[i] - then[i]) > CLEARLY * np.linalg.norm(now[i] - then[j]) + 0.1
            for i, j in ((a, b), (b, a))
        ):
            return (
                f'Cameras "{config.camera_name(a)}" and "{config.camera_name(b)}" seem swapped: '
                "each sees what the other saw in calibration. "
                "Swap their cables, their devices in the config, or their videos."
            )
    return None


def _pattern(view: Array) -> Array:
    """Keep what tells views apart: not their brightness, nor the vignetting that they share."""
    picture = cv2.resize(view, (64, 48), interpolation=cv2.INTER_AREA).astype(np.float32)
    detail = cv2.GaussianBlur(picture, (0, 0), 1) - cv2.GaussianBlur(picture, (0, 0), 6)
    return np.asarray(detail / (np.linalg.norm(detail) + 1e-6))
