"""The second stage: pictures in, candidates out."""

import functools
import logging
from collections.abc import Callable, Iterable, Mapping

from tracker.config import Config
from tracker.data.conditions import Judgement, Learning
from tracker.data.feedback import Feedback, KeepOut, Learnt
from tracker.data.pictures import Decoded, Detection, Picture
from tracker.detect.binarize.binarizer import Backend, Planes
from tracker.detect.binarize.native import NativeBackend
from tracker.detect.camera import CameraDetector
from tracker.detect.scorer import Scorer
from tracker.errors import DeviceError

log = logging.getLogger(__name__)


class Detector:
    """Finds the candidates of all the cameras, side by side on one back end."""

    def __init__(
        self, config: Config, backend: Backend, scorer: Scorer, learnt: Mapping[int, Learnt], explains: bool
    ) -> None:
        self._scorer, self._explains = scorer, explains
        self._config, self.backend, self._inherited = config, backend, dict(learnt)
        self._cameras: dict[int, CameraDetector] = {}
        self._first: dict[int, Picture | None] = {}  # from which a discarded background starts again
        self._forebears: dict[int, CameraDetector] = {}

    def detect(self, decoded: Decoded, feedback: Feedback) -> dict[int, Detection]:
        try:
            return self._detect(decoded, feedback.judgement)
        except DeviceError as error:
            self._give_up_device(error)
            return self._detect(decoded, Judgement(feedback.judgement.rig))

    def chores(self, feedback: Feedback) -> list[Callable[[], None]]:
        """Each background learns from its last picture, now that it is known where the fingers were."""
        chores: list[Callable[[], None]] = []
        for index, keep_out in feedback.keep_out.items():
            learning = feedback.judgement.conditions[index].background
            if learning != "discard" and self._cameras[index].would_learn(learning, keep_out):
                chores.append(functools.partial(self._learn, index, learning, keep_out))
        return chores

    def retune(self, config: Config, backend: Backend, scorer: Scorer, heirs: Iterable[int]) -> None:
        """These cameras will get new buffers, but see what they saw. So they keep what they have learnt."""
        self._config, self.backend, self._scorer = config, backend, scorer
        self._forebears = {n: each for n in heirs if (each := self._cameras.get(n) or self._forebears.get(n))}

    def disinherit(self) -> None:
        self._forebears, self._inherited = {}, {}

    def planes(self) -> dict[int, Planes]:
        """Return each camera's mask and background, for people to look at."""
        return {index: camera.planes() for index, camera in sorted(self._cameras.items())}

    def learnt(self) -> dict[int, Learnt]:
        return {index: camera.learnt() for index, camera in self._cameras.items()}

    def close(self) -> None:
        self._cameras.clear()
        self.disinherit()

    def _detect(self, decoded: Decoded, judgement: Judgement) -> dict[int, Detection]:
        cameras, waiting = self._cameras, len(decoded.pictures)
        for index, condition in enumerate(judgement.conditions):
            if condition.background == "discard":
                cameras.pop(index, None)
                self._first[index] = judgement.backgrounds.get(index)
        for index, picture in decoded.pictures.items():
            waiting -= 1
            (cameras.get(index) or self._new_camera(index, picture)).submit(picture, not waiting)
        return {index: cameras[index].collect() for index in decoded.pictures}

    def _learn(self, index: int, learning: Learning, keep_out: KeepOut) -> None:
        try:
            if index in self._cameras:
                self._cameras[index].learn(learning, keep_out)
        except DeviceError as error:
            self._give_up_device(error)

    def _new_camera(self, index: int, picture: Picture) -> CameraDetector:
        camera = CameraDetector(picture.view, self._config, self.backend, self._scorer, self._explains)
        self._cameras[index] = camera
        if learnt := self._inherited.pop(index, None):
            camera.resume(learnt, picture.grey)
        elif forebear := self._forebears.pop(index, None):
            camera.succeed(forebear, picture.grey)
        elif first := self._first.pop(index, None):
            camera.submit(first)
            camera.collect()
            camera.learn("learn", KeepOut([], []))
        return camera

    def _give_up_device(self, error: DeviceError) -> None:
        """Start afresh on the processor, unless OpenCL was demanded."""
        if self._config.detection.backend == "opencl":
            raise error
        log.error("%s. The touches are cancelled, and tracking goes on with the CPU.", error)
        self.backend = NativeBackend(fault=f"{error}. Tracking with the CPU.")
        self.close()
