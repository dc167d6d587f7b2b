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

RETRY_S = 0.5  # between tries to open it: a camera that is plugged in joins with no wait to speak of
FLAWED_FRAMES = 3  # in a row are worth naming. A busy USB bus loses a packet now and then
LONGEST_PERIOD_S = 1  # of a camera that is worth timing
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
        self.rate, self.frames, self.dropped, self.damaged = Rate(), 0, 0, 0
        self.size: Size | None = None
        self.calibrated: list[tuple[Camera, Size]] = []  # the size that each camera's part must have
        self.misfit = False
        self.newest: tuple[Frame, float] | None = None  # until the loop takes it
        self.due = 0.0  # when the next frame should arrive
        self._period_s, self._arrived_at, self._taken_at = 1 / settings.fps, time.monotonic(), 0.0
        self._flawed, self._flaw = 0, ""  # frames since the last good one, and what ails them
        self._repeats, self._slowness, self._opened_at = Repeats(), Slowness(), 0.0
        self._stopping = threading.Event()
        self._thread = threading.Thread(
            target=self._serve, args=(list(replaces),), name=f"camera {name}", daemon=True
        )

    @property
    def fault(self) -> str | None:
        """What is known to be wrong with the device."""
        fps = self._slowness.slow_fps
        flawed = self._flawed >= FLAWED_FRAMES and f'Camera "{self.name}" {self._flaw}'
        return self.problem or flawed or (slow_text(self.name, fps) if fps else None)

    def start(self) -> None:
        self._thread.start()

    def check_start(self) -> None:
        """A camera that never starts blocks its thread, so another must notice."""
        if not (self.size or self.problem) and time.monotonic() - self._arrived_at > START_S:
            self._complain(self._flaw or (self.grabber or Grabber).silence)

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
                    self._taken_at, self.grabber = 0, grabber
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
            self.damaged, self._flawed, self._flaw = self.damaged + 1, self._flawed + 1, flaw
            if self._flawed == FLAWED_FRAMES and self.size:
                log.warning("%s", self.fault)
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
                for setting in grabber.ignored.values():
                    log.warning('Camera "%s" %s', self.name, setting)
            self.dropped += self.newest is not None
            self.newest, self.size, self._taken_at = (frame, t), size, t
            self._arrived_at = time.monotonic()
            self.due = self._arrived_at + self._period_s
            self._arrived.notify()
        self.rate.tick()
        self.frames, self._flawed = self.frames + 1, 0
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
        if gap_s < LONGEST_PERIOD_S:
            self.dropped += 0 if counted else max(int(gap_s / self._period_s - 0.75), 0)
            self._period_s += (max(gap_s, 1e-3) - self._period_s) / 16

    def _complain(self, what: str) -> None:
        earlier, self.problem = self.problem, f'Camera "{self.name}" {what}'
        if self.problem != earlier and (self._patient or self.size) and not self._stopping.is_set():
            log.warning("%s%s", self.problem, "" if earlier else " Waiting for it.")
