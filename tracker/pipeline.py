"""The stages in order: decode, detect, locate, follow, smooth. The watch runs beside them."""

import itertools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from tracker.calibration.adjustments import load_adjustments
from tracker.calibration.file import load_calibration, rig_of
from tracker.capture.decoder import Decoder
from tracker.config import load_config
from tracker.detect.binarize.contract import Backend
from tracker.detect.binarize.devices import choose_backend
from tracker.detect.detector import Detector
from tracker.errors import DeviceError
from tracker.geometry.rig import Rig
from tracker.support.clock import SteadyClock, one_for_each
from tracker.touches.data import Observation, Track
from tracker.touches.follower import Follower
from tracker.touches.locator import Locator
from tracker.touches.smoother import Smoother
from tracker.types import Detection, Frame, FrameSet, Touch
from tracker.watch.watch import Watch


class Trace(NamedTuple):
    """What each stage made of one frame set."""

    damaged: list[int]  # the cameras whose JPEG was not whole
    detections: Sequence[Detection]
    observations: Sequence[Observation]
    tracks: Sequence[Track]
    touches: list[Touch]


class Pipeline:
    """Turns frames into touches. It does no I/O and reads no clock: the same frames give the same touches."""

    def __init__(self, rig: Rig, backend: Backend, ids: Iterator[int] | None = None) -> None:
        self.rig, self._clock, self.decoder = rig, SteadyClock(), Decoder(rig)
        self.detector, self.locator = Detector(rig, backend), Locator(rig, backend.scorer.brightness)
        self.follower, self.smoother = Follower(rig, ids or itertools.count(1)), Smoother(rig.config)
        self.watch = Watch(rig)

    def process(self, frame_set: FrameSet) -> Trace:
        pictures, damaged = self.decoder.decode(frame_set.frames)
        times = self._clock.steady(frame_set.times, pictures)
        try:
            detections = self.detector.detect(pictures, times)
            observations = self.locator.locate(detections)
            for camera in self.watch.knocked(pictures, observations):
                self.relearn(camera)
                observations = [each for each in observations if each.camera != camera]
            tracks = self.follower.follow(observations, pictures, times)
            self.detector.learn(self.follower.keep_out)
            for camera in self.watch.look(pictures, observations, tracks):
                self.relearn(camera)
                self.detector.start_from(camera, pictures[camera], times[camera])
        except DeviceError as error:
            self.detector.give_up_device(error)
            return Trace(damaged, [], [], [], self.finish())
        return Trace(damaged, detections, observations, tracks, self.smoother.smooth(tracks))

    def relearn(self, camera: int) -> None:
        """Start one camera afresh. Fingers that the others see stay down."""
        self.detector.forget(camera)
        self.follower.drop(camera)

    def finish(self) -> list[Touch]:
        """Cancel every touch that is still down."""
        self.follower.forget()
        return self.smoother.cancel_all()


class Tracker:
    """The pipeline, as programs use it. See `docs/python.md`."""

    def __init__(self, pipeline: Pipeline) -> None:
        """For twintouch's own use. Programs call `Tracker.open`."""
        self._pipeline = pipeline

    @classmethod
    def open(
        cls,
        config: str | os.PathLike[str] | None = None,
        calibration: str | os.PathLike[str] | None = None,
        backend: str | None = None,
        device: str | None = None,
    ) -> Self:
        """Make a tracker from these files. `backend` and `device` override the config's."""
        settings = load_config(None if config is None else Path(config)).with_backend(backend, device)
        path = None if calibration is None else Path(calibration)
        fitted = load_calibration(path) if path else None
        settings = load_adjustments(path).over(settings)
        return cls(Pipeline(rig_of(settings, fitted), choose_backend(settings.detection)))

    @property
    def device_name(self) -> str:
        return self._pipeline.detector.backend.name

    def process(self, frames: Sequence[Frame | None], t: float | Sequence[float]) -> list[Touch]:
        """Track one frame from each camera, None for nothing new, at one time in seconds or one for each."""
        return self._pipeline.process(FrameSet(frames, one_for_each(t, len(frames)))).touches

    def finish(self) -> list[Touch]:
        """Cancel every touch that is still down."""
        return self._pipeline.finish()

    def close(self) -> None:
        """Free the buffers."""
        self._pipeline.detector.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
