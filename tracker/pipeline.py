"""The stages in order: decode, detect, locate, follow, smooth. The watch runs beside them."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

from tracker.capture.decoder import Decoder
from tracker.detect.binarize.contract import Backend
from tracker.detect.binarize.devices import choose_backend
from tracker.detect.detector import Detector
from tracker.errors import DeviceError
from tracker.geometry.rig import Rig
from tracker.settings import load_settings
from tracker.support.clock import SteadyClock, one_for_each
from tracker.touches.data import Observation, Track
from tracker.touches.follower import Follower
from tracker.touches.ids import Ids
from tracker.touches.locator import Locator
from tracker.touches.smoother import Smoother
from tracker.touches.usual_finger import UsualFinger
from tracker.types import Checkpoint, Detection, Frame, FrameSet, Touch
from tracker.watch.watch import Watch

AFRESH = Checkpoint({}, {}, {}, 1)


class Trace(NamedTuple):
    """What each stage made of one frame set."""

    damaged: list[int]  # the cameras whose JPEG was not whole
    detections: Sequence[Detection]
    observations: Sequence[Observation]
    tracks: Sequence[Track]
    touches: list[Touch]


class Pipeline:
    """Turns frames into touches. It does no I/O and reads no clock: the same frames give the same touches."""

    def __init__(self, rig: Rig, backend: Backend, start: Checkpoint = AFRESH) -> None:
        self.rig, self._clock, self.decoder = rig, SteadyClock(), Decoder(rig)
        self.detector, self.locator = (
            Detector(rig, backend, start.learnt),
            Locator(rig, backend.scorer.brightness),
        )
        self.locator.usual_fingers.update((n, UsualFinger(cells)) for n, cells in start.usual_fingers.items())
        self.ids = Ids(start.next_id, start.down_mm)
        self.follower, self.smoother, self.watch = Follower(rig, self.ids), Smoother(rig.config), Watch(rig)

    def checkpoint(self) -> Checkpoint:
        usual = {camera: each.cells for camera, each in self.locator.usual_fingers.items()}
        return Checkpoint(self.detector.learnt(), usual, self.follower.down_mm(), self.ids.next)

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
        settings = load_settings(_path(config), _path(calibration))
        settings = replace(settings, written=settings.written.with_backend(backend, device))
        return cls(Pipeline(settings.rig(), choose_backend(settings.config.detection)))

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


def _path(name: str | os.PathLike[str] | None) -> Path | None:
    return None if name is None else Path(name)
