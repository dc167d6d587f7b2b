"""The first stage: frames in, candidates out."""

import logging
from collections.abc import Mapping, Sequence

from tracker.detect.binarize.contract import Backend, Pictures
from tracker.detect.binarize.opencv import OpenCVBackend
from tracker.detect.camera import CameraDetector
from tracker.errors import DeviceError
from tracker.geometry.rig import Rig
from tracker.types import Array, Detection, KeepOut, Learnt

log = logging.getLogger(__name__)


class Detector:
    """Finds the candidates of all the cameras, side by side on one back end."""

    def __init__(self, rig: Rig, backend: Backend, learnt: Mapping[int, Learnt] = {}) -> None:
        self._rig, self.backend, self._inherited = rig, backend, dict(learnt)
        self._cameras: dict[int, CameraDetector] = {}

    def detect(self, pictures: Sequence[Array | None], times: Sequence[float]) -> list[Detection]:
        submitted = []
        for index, frame in enumerate(pictures):
            if frame is not None:
                if learnt := self._inherited.pop(index, None):
                    self._camera(index).resume(learnt, frame)
                self._camera(index).submit(frame)
                submitted.append(index)
        return [self._cameras[index].collect(times[index]) for index in submitted]

    def start_from(self, index: int, picture: Array | None, t: float) -> None:
        """Begin a new background with a picture that was just tracked. A finger may land in the next."""
        if picture is not None:
            camera = self._camera(index)
            camera.submit(picture)
            camera.collect(t)
            camera.learn(KeepOut([], []))

    def learn(self, keep_out: Mapping[int, KeepOut]) -> None:
        """Let each of these cameras learn its background from its last frame."""
        for index, regions in keep_out.items():
            self._cameras[index].learn(regions)

    def pictures(self) -> dict[int, Pictures]:
        """Return each camera's mask and background, for people to look at."""
        return {index: camera.pictures() for index, camera in sorted(self._cameras.items())}

    def learnt(self) -> dict[int, Learnt]:
        return {index: camera.learnt() for index, camera in self._cameras.items()}

    def give_up_device(self, error: DeviceError) -> None:
        """Start afresh on OpenCV, unless OpenCL was demanded."""
        if self._rig.config.detection.backend == "opencl":
            raise error
        log.error("%s. The touches are cancelled, and tracking goes on with OpenCV.", error)
        self.backend = OpenCVBackend(fault=f"{error}. Tracking with OpenCV.")
        self.close()

    def forget(self, index: int) -> None:
        """Have this camera learn its background afresh."""
        self._cameras.pop(index, None)

    def close(self) -> None:
        self._cameras.clear()

    def _camera(self, index: int) -> CameraDetector:
        if index not in self._cameras:
            self._cameras[index] = CameraDetector(
                index, self._rig.views[index], self._rig.config, self.backend
            )
        return self._cameras[index]
