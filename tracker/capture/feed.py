"""The thread that drains one live camera, keeps its newest frame, and reopens it after a fault."""

import contextlib
import logging
import threading
import time
from pathlib import Path
from typing import Protocol

from tracker.capture.jpeg import frame_size
from tracker.capture.stand_in import StandIn
from tracker.capture.v4l2 import NO_FRAMES, V4L2Camera
from tracker.config import Camera
from tracker.errors import CameraError
from tracker.support.frames import full_size, misfit_text, size_text
from tracker.support.meters import Rate
from tracker.types import Frame, Size

log = logging.getLogger(__name__)

RETRY_S = 0.5
STALL_S = 1
START_S = 5  # cameras take a while to deliver their first frame


class Grabber(Protocol):
    """An open camera. A new kind is a class like this, and a case in `open_grabber`."""

    format: str
    ignored: list[str]  # what to say of each setting that did not take

    def read(self) -> tuple[Frame | None, float]: ...

    def close(self) -> None: ...


def open_grabber(settings: Camera) -> Grabber:
    device = Path(settings.device or "")
    return StandIn(settings) if device.is_file() or device.is_dir() else V4L2Camera(settings)


class Feed:
    """One live camera's newest frame, and its state."""

    def __init__(
        self,
        name: str,
        settings: Camera,
        arrived: threading.Condition,
        patient: bool,
        calibrated: Size | None,
    ) -> None:
        self.name, self.settings, self._arrived, self._patient = name, settings, arrived, patient
        self.format, self.ignored = "", list[str]()
        self.problem: str | None = None
        self.rate, self.dropped, self.damaged, self.connections = Rate(), 0, 0, 0
        self.size: Size | None = None
        self.calibrated, self.misfit = (
            calibrated,
            False,
        )  # the size that it must have, and whether it has another
        self.newest: tuple[Frame, float] | None = None  # until the loop takes it
        self.due = 0.0  # when the next frame should arrive
        self._period_s, self._arrived_at, self._taken_at = 1 / settings.fps, time.monotonic(), 0.0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._serve, name=f"camera {name}", daemon=True)
        self._thread.start()

    def check_stall(self) -> None:
        """A stalled camera blocks its thread for ten seconds, so the loop must notice."""
        limit_s = max(STALL_S, 3 * self._period_s) if self.size else START_S
        if not self.problem and time.monotonic() - self._arrived_at > limit_s:
            self._complain("has stalled." if self.size else NO_FRAMES)

    def stop(self) -> None:
        self._stopping.set()

    def join(self, deadline: float) -> None:
        self._thread.join(deadline - time.monotonic())

    def _serve(self) -> None:
        while not self._stopping.is_set():
            try:
                with contextlib.closing(open_grabber(self.settings)) as grabber:
                    self._taken_at, self.format, self.ignored = 0, grabber.format, grabber.ignored
                    while not self._stopping.is_set():
                        self._offer(*grabber.read())
            except CameraError as error:
                self._complain(str(error))
                self._stopping.wait(RETRY_S)

    def _offer(self, frame: Frame | None, t: float) -> None:
        if frame is None or not (size := frame_size(frame)):
            self.damaged += 1
            return
        self._check_size(size)
        with self._arrived:
            if self._taken_at:
                self._count_drops(t - self._taken_at)
            else:
                self.connections += 1
                for setting in self.ignored:
                    log.warning('Camera "%s" %s', self.name, setting)
            self.dropped += self.newest is not None
            self.newest, self.size, self._taken_at = (frame, t), size, t
            self._arrived_at = time.monotonic()
            self.due = self._arrived_at + self._period_s
            self._arrived.notify()
        self.rate.tick()
        if self.problem:
            self.problem = None
            log.info('Camera "%s" works.', self.name)

    def _check_size(self, size: Size) -> None:
        if self.size not in (None, size):
            raise CameraError(f"came back with another size, {size_text(size)}. Is it the same camera?")
        if (whole := self.calibrated) and full_size(size, whole, self.settings.shrink) != whole:
            self.misfit = True
            raise CameraError(misfit_text(size, whole))

    def _count_drops(self, gap_s: float) -> None:
        """V4L2's sequence numbers do not reach us, so a gap of several periods stands for them."""
        if gap_s < STALL_S:
            self.dropped += max(int(gap_s / self._period_s - 0.75), 0)
            self._period_s += (max(gap_s, 1e-3) - self._period_s) / 16

    def _complain(self, what: str) -> None:
        earlier, self.problem = self.problem, f'Camera "{self.name}" {what}'
        if self.problem != earlier and (self._patient or self.size):
            log.warning("%s%s", self.problem, "" if earlier else " Waiting for it.")
