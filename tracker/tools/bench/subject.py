"""What is timed: the way from frames in memory to the bytes for the wire."""

import itertools
import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tracker import compiled
from tracker.backends.devices import Device, TrialFailed, matching_devices, proven
from tracker.capture.replay import paced
from tracker.config import Detection
from tracker.detect.binarize.binarizer import Backend
from tracker.detect.binarize.native import NativeBackend
from tracker.errors import InputError
from tracker.output.dialects import Wire
from tracker.output.ledger import Ledger
from tracker.pipeline import Pipeline
from tracker.tools.bench.workload import EMPTY_FRAMES, Workload, endless
from tracker.types import Frame, FrameSet, Touch

log = logging.getLogger(__name__)

WARM_FRAMES = EMPTY_FRAMES + 60


class Choice(NamedTuple):
    """A back end that could be used."""

    device: Device | None  # None for the processor

    @property
    def name(self) -> str:
        return f"OpenCL: {self.device.name}" if self.device else NativeBackend.name

    @property
    def setting(self) -> str:
        return f'backend = "opencl", device = "{self.device.number}"' if self.device else 'backend = "opencv"'

    def open(self) -> Backend:
        return self.device.open() if self.device else NativeBackend()


def choices(settings: Detection) -> list[Choice]:
    found = []
    if not compiled.in_use():
        log.warning("%s", compiled.UNCOMPILED)
    try:
        for device, failure in proven(
            matching_devices(settings.device) if settings.backend != "opencv" else []
        ):
            if failure:
                log.warning("%s.", failure)
            else:
                found.append(Choice(device))
    except TrialFailed as reason:
        log.warning("OpenCL does not work: %s.", reason)
    if settings.backend != "opencl":
        found.append(Choice(None))
    if not found:
        raise InputError("No OpenCL device works. Use --backend opencv or auto.")
    return found


class Subject:
    """A pipeline and an encoder. It is warm when made."""

    def __init__(self, workload: Workload, backend: Backend, pairs: Sequence[Sequence[Frame]]) -> None:
        rig = replace(
            settings := workload.settings, written=settings.written.with_backend("opencl")
        ).rig()  # no fallback
        self.pipeline, self._frame_sets = Pipeline(rig, backend), endless(pairs)
        self._ledger, self._wire = Ledger(Wire.capacity, Wire.slots), Wire()
        self.touches: list[Touch] = []
        for frame_set in self.next(WARM_FRAMES):
            self.step(frame_set)

    def next(self, count: int) -> Iterator[FrameSet]:
        return itertools.islice(self._frame_sets, count)

    def paced(self, count: int) -> Iterator[FrameSet]:
        """Between frames it does its chores, as the daemon does."""
        for frame_set in paced(self.next(count)):
            yield frame_set
            self.pipeline.do_chores()

    def step(self, frame_set: FrameSet) -> list[bytes]:
        *_, self.touches, (self.objects, _) = self.pipeline.process(frame_set)
        return self.encode()

    def encode(self) -> list[bytes]:
        self._ledger.update(self.touches)
        return self._wire.encode(self._ledger.report(), 0)
