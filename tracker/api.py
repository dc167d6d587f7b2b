"""The pipeline, as programs use it. See `docs/python.md`."""

import math
import os
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from tracker.backends.choice import choose_backend
from tracker.pipeline import Pipeline
from tracker.settings import load_settings
from tracker.support.clock import one_for_each
from tracker.support.crew import Crew
from tracker.teaching.lessons import refreshed
from tracker.types import Blob, Frame, FrameSet, TaggedObject, Things, Touch

PAUSE_S = 0.002  # a caller that leaves this between frames has cameras, and no recording


class Tracker:
    """Frames in, touches out."""

    def __init__(self, pipeline: Pipeline) -> None:
        """For twintouch's own use. Programs call `Tracker.open`."""
        self._pipeline = pipeline
        self._things, self._crew, self._returned_at = Things(), Crew("chores"), math.inf

    @classmethod
    def open(
        cls,
        config: str | os.PathLike[str] | None = None,
        calibration: str | os.PathLike[str] | None = None,
        backend: str | None = None,
        device: str | None = None,
    ) -> Self:
        """Make a tracker from these files. `backend` and `device` override the config's."""
        settings = refreshed(load_settings(_path(config), _path(calibration)))
        settings = replace(settings, written=settings.written.with_backend(backend, device))
        return cls(Pipeline(rig := settings.rig(), choose_backend(rig)))

    @property
    def device_name(self) -> str:
        return self._pipeline.detector.backend.name

    @property
    def objects(self) -> list[TaggedObject]:
        """The tagged objects of the last `process` or `finish`."""
        return list(self._things.objects or ())

    @property
    def blobs(self) -> list[Blob]:
        """And the things with no tag."""
        return list(self._things.blobs or ())

    def process(self, frames: Sequence[Frame | None], t: float | Sequence[float]) -> list[Touch]:
        """Track one frame from each camera, None for nothing new, at one time in seconds or one for each."""
        is_paced = time.perf_counter() - self._returned_at > PAUSE_S
        self._crew.finish()
        trace = self._pipeline.process(FrameSet(frames, one_for_each(t, len(frames))))
        if is_paced and self._pipeline.chores:  # they are done while the caller waits for its cameras
            self._crew.begin(self._pipeline.do_chores)
        self._things, self._returned_at = trace.things, time.perf_counter()
        return trace.touches

    def finish(self) -> list[Touch]:
        """Cancel every touch, object and blob that is still down."""
        self._crew.finish()
        touches, self._things = self._pipeline.finish()
        return touches

    def close(self) -> None:
        """Free the buffers."""
        self._crew.finish()
        self._pipeline.detector.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _path(name: str | os.PathLike[str] | None) -> Path | None:
    return None if name is None else Path(name)
