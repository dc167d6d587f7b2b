"""What is timed: the way from frames in memory to the bytes for the wire."""

import itertools
import logging
from collections.abc import Iterator
from typing import NamedTuple

from tracker.bench.workload import EMPTY_FRAMES, Workload, endless
from tracker.binarize.contract import Backend
from tracker.binarize.devices import TrialFailed, matching_devices, prove
from tracker.binarize.opencv import OpenCVBackend
from tracker.config import Detection
from tracker.errors import InputError
from tracker.output.dialects import Wire
from tracker.output.ledger import Ledger
from tracker.pipeline import Tracker
from tracker.rig import Rig
from tracker.types import Array, Shot, Touch

log = logging.getLogger(__name__)

WARM_FRAMES = EMPTY_FRAMES + 60


class Candidate(NamedTuple):
    name: str
    number: int | None  # of the OpenCL device

    def open(self) -> Backend:
        if self.number is None:
            return OpenCVBackend()
        from tracker.binarize.trial import open_device  # pyopencl may be absent or broken

        return open_device(self.number)

    @property
    def setting(self) -> str:
        return (
            'backend = "opencv"' if self.number is None else f'backend = "opencl", device = "{self.number}"'
        )


def candidates(settings: Detection) -> list[Candidate]:
    found = []
    try:
        for device in matching_devices(settings.device) if settings.backend != "opencv" else ():
            try:
                prove(device)
                found.append(Candidate(f"OpenCL: {device.name}", device.number))
            except TrialFailed as reason:
                log.warning("%s.", reason)
    except TrialFailed as reason:
        log.warning("OpenCL does not work: %s.", reason)
    if settings.backend != "opencl":
        found.append(Candidate(OpenCVBackend.name, None))
    if not found:
        raise InputError("No OpenCL device works. Use --backend opencv or auto.")
    return found


class Subject:
    """It is warm when made."""

    def __init__(self, workload: Workload, backend: Backend, pairs: list[list[Array]]) -> None:
        self.rig = Rig(workload.config.with_backend("opencl"), workload.calibration, backend)  # no fallback
        self.tracker, self.shots = Tracker(self.rig), endless(pairs)
        self._ledger, self._wire = Ledger(Wire.capacity, Wire.slots), Wire()
        self.touches: list[Touch] = []
        for shot in self.next(WARM_FRAMES):
            self.turn(shot)

    def next(self, count: int) -> Iterator[Shot]:
        return itertools.islice(self.shots, count)

    def turn(self, shot: Shot) -> bytes:
        self.touches = self.tracker.process(shot.frames, shot.times)
        return self.encode()

    def encode(self) -> bytes:
        self._ledger.update(self.touches)
        return self._wire.encode(self._ledger.report(), 0)
