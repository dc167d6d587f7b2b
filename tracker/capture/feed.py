"""The thread that drains one live device, keeps its newest frame, and reopens it after a fault."""

import contextlib
import logging
import threading
import time
from collections.abc import Sequence

from tracker.capture.cameras import open_grabber
from tracker.capture.cameras.grabber import Capture, Grabber
from tracker.capture.jpeg import frame_size
from tracker.capture.liveliness import Repeats, Slowness, slow_text
from tracker.capture.parts import box_of
from tracker.config import Camera
from tracker.errors import CameraError
from tracker.support.frames import full_size, misfit_text, size_text
from tracker.support.meters import Rate
from tracker.types import Frame, Size

log = logging.getLogger(__name__)

RETRY_S = 0.5
STALL_S = 1
START_S = 5  # cameras take a while to deliver their first frame
THAW_S = 10  # a frozen camera is opened again this often
FROZEN = "is frozen: it sends the same picture over and over. Plug it in again."
OTHER_RATE = 'Camera "%s" sends %g fps, though it was set to %g. Set a short exposure_ms, or its true fps.'
HANDOVER_S = 3  # for the feeds that this one replaces to let go of their devices


class Feed:
    """One device's newest frame, and its state. Its controls follow `settings`."""

    def __init__(
        self,
        name: str,
        settings: Camera,
        arrived: threading.Condition,
        patient: bool,
        replaces: Sequence["Feed"] = (),
    ) -> None:
        self.name, self.settings, self._arrived, self._patient = name, settings, arrived, patient
        self.grabber: Grabber | None = None  # the last that opened
        self.problem: str | None = None
        self.rate, self.frames, self.dropped, self.damaged, self.connections = Rate(), 0, 0, 0, 0
        self.size: Size | None = None
        self.calibrated: list[tuple[Camera, Size]] = []  # the size that each camera's part must have
        self.misfit = False
        self.newest: tuple[Frame, float] | None = None  # until the loop takes it
        self.due = 0.0  # when the next frame should arrive
        self._period_s, self._arrived_at, self._taken_at = 1 / settings.fps, time.monotonic(), 0.0
        self._flaw: str | None = None  # of the frames since the last good one
        self._repeats, self._slowness, self._opened_at = Repeats(), Slowness(), 0.0
        self._stopping = threading.Event()
        self._thread = threading.Thread(
            target=self._serve, args=(list(replaces),), name=f"camera {name}", daemon=True
        )

    @property
    def slowness(self) -> str | None:
        return slow_text(self.name, fps) if (fps := self._slowness.slow_fps) else None

    def start(self) -> None:
        self._thread.start()

    def check_stall(self) -> None:
        """A stalled camera blocks its thread, so the loop must notice."""
        limit_s = max(STALL_S, 3 * self._period_s) if self.size else START_S
        if not self.problem and time.monotonic() - self._arrived_at > limit_s:
            silence = (self.grabber or Grabber).silence
            self._complain(self._flaw or ("has stalled." if self.size else silence))

    def stop(self) -> None:
        self._stopping.set()

    def join(self, deadline: float) -> None:
        self._thread.join(deadline - time.monotonic())

    def _serve(self, replaces: list["Feed"]) -> None:
        deadline = time.monotonic() + HANDOVER_S
        while replaces:
            replaces.pop().join(deadline)
        while not self._stopping.is_set():
            try:
                with contextlib.closing(open_grabber(applied := self.settings)) as grabber:
                    self._taken_at, self.grabber, self._flaw = 0, grabber, None
                    self._opened_at, self._slowness = time.monotonic(), Slowness()
                    while not self._stopping.is_set():
                        if applied.controls != (applied := self.settings).controls:
                            grabber.adjust(applied)
                        measured = grabber.measured_fps
                        self._offer(grabber.read(), grabber)
                        if not measured and (fps := grabber.other_fps):
                            log.warning(OTHER_RATE, self.name, fps, grabber.fps or applied.fps)
            except CameraError as error:
                self._complain(str(error))
                self._stopping.wait(RETRY_S)

    def _offer(self, capture: Capture, grabber: Grabber) -> None:
        frame, t, lost, flaw = capture
        self.dropped += lost or 0
        if frame is None or not (size := frame_size(frame)):
            self.damaged, self._flaw = self.damaged + 1, flaw
            return
        self._check_size(size)
        if (frozen_s := self._repeats.frozen_s(frame, t)) > grabber.longest_still_s:
            if min(frozen_s, t - self._opened_at) > grabber.longest_still_s + THAW_S:
                raise CameraError(FROZEN)
            self._complain(FROZEN)
            return
        self._slowness.tick(t, self.settings.fps)
        with self._arrived:
            if self._taken_at:
                self._time(t - self._taken_at, counted=lost is not None)
            else:
                self.connections += 1
                for setting in grabber.ignored.values():
                    log.warning('Camera "%s" %s', self.name, setting)
            self.dropped += self.newest is not None
            self.newest, self.size, self._taken_at = (frame, t), size, t
            self._arrived_at = time.monotonic()
            self.due = self._arrived_at + self._period_s
            self._arrived.notify()
        self.rate.tick()
        self.frames, self._flaw = self.frames + 1, None
        if self.problem:
            self.problem = None
            log.info('Camera "%s" works.', self.name)

    def _check_size(self, size: Size) -> None:
        if self.size not in (None, size):
            raise CameraError(f"came back with another size, {size_text(size)}. Is it the same camera?")
        for settings, whole in self.calibrated:
            if full_size(part := box_of(settings, size)[2:], whole, settings.shrink) != whole:
                self.misfit = True
                raise CameraError(misfit_text(part, whole))

    def _time(self, gap_s: float, counted: bool) -> None:
        """Where the camera does not count its frames, a gap of several periods stands for lost ones."""
        if gap_s < STALL_S:
            self.dropped += 0 if counted else max(int(gap_s / self._period_s - 0.75), 0)
            self._period_s += (max(gap_s, 1e-3) - self._period_s) / 16

    def _complain(self, what: str) -> None:
        earlier, self.problem = self.problem, f'Camera "{self.name}" {what}'
        if self.problem != earlier and (self._patient or self.size) and not self._stopping.is_set():
            log.warning("%s%s", self.problem, "" if earlier else " Waiting for it.")
