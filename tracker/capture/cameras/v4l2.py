"""A Linux camera: set up, checked, and read."""

import contextlib
import errno
import logging
import statistics
import time
from pathlib import Path

from tracker.capture.cameras.controls import Controls
from tracker.capture.cameras.grabber import Capture, Grabber, believable
from tracker.capture.cameras.node import Buffer, Node
from tracker.capture.cameras.pixels import JPEGS, READABLE, raw_to_grey
from tracker.capture.jpeg import jpeg_size
from tracker.config import Camera
from tracker.errors import CameraError
from tracker.support.frames import size_text
from tracker.types import MAX_SIDE_PX

log = logging.getLogger(__name__)

FIRST_FRAME_S, FRAME_S = 6, 2  # before it is opened again. A guess: no real camera was timed
CHECK_S = 1  # between readings of its controls
MEASURE_S = 1  # of frames, for its true rate
CROWDED = "its USB bus cannot carry the stream: move a camera to another bus, or lower size or fps."
TRIGGERED = (
    "sends no frames, and is set to wait for an external trigger. Check the cable and the pulses, "
    "or let it run free: v4l2-ctl -d {} -c exposure_dynamic_framerate=0"
)
CAUSES = {
    errno.ENOENT: "is absent: there is no {}. Check the cable; `twintouch doctor` lists cameras.",
    errno.EACCES: "cannot be opened: {} is not ours to use. Add this user to the group video.",
    errno.EBUSY: "cannot be opened: another program holds {}.",
    errno.ENOSPC: f"cannot start: {CROWDED}",
}


class V4L2Camera(Grabber):
    """A grabber for a Video4Linux device."""

    silence = f"opened but sends no frames. Most often {CROWDED}"
    _stopped = "was unplugged, or has stopped."

    def __init__(self, settings: Camera) -> None:
        super().__init__(settings)
        self._last: Buffer | None = None
        self._check_at = 0.0
        self._periods_s: list[float] = []
        try:
            self._node = Node(Path(settings.device or ""))
            try:
                self._set_up()
            except BaseException:
                self._node.close()
                raise
        except OSError as error:
            cause = CAUSES.get(error.errno or 0, "cannot be opened: {} is no camera, or does not answer.")
            raise CameraError(cause.format(settings.device)) from error

    def read(self) -> Capture:
        last = self._last
        try:
            self._last = buffer = self._node.take(FRAME_S if last else FIRST_FRAME_S)
        except OSError as error:
            raise CameraError(self._stopped if last else self.silence) from error
        if last and buffer == last:
            raise CameraError("repeats its last frame, as an unplugged one does.")
        if time.monotonic() > self._check_at:
            self._hold_controls(first=not last)
        # Some drivers do not count, and leave it at 0.
        lost = buffer.sequence - last.sequence - 1 if last and buffer.sequence > last.sequence else None
        if last and not self.measured_fps and buffer.stamp_s > last.stamp_s:
            self._measure((buffer.stamp_s - last.stamp_s) / (1 + (lost or 0)))
        capture = Capture(None, believable(buffer.stamp_s), lost)
        return capture if buffer.flagged else self._filled(capture, buffer.data)

    def adjust(self, settings: Camera) -> None:
        self.settings = settings
        for key, got in self._controls.apply(settings).items():
            wanted = settings.controls[key]
            if got is not None and abs(got - wanted) <= max(
                0.05 * wanted, self._controls.by_key[key].unit / 2
            ):
                got = wanted
            self._compare(key, f"{wanted:g}", "no such control" if got is None else f"{got:g}")

    def close(self) -> None:
        self._controls.restore()
        self._node.close()

    def _set_up(self) -> None:
        node, wanted = self._node, self.settings
        if node.is_metadata:
            right = _picture_node(Path(wanted.device or ""), node.bus) or "one that `twintouch doctor` lists"
            raise CameraError(
                f"cannot be opened: {wanted.device} has only metadata. Set its device to {right}."
            )
        offered = node.formats()
        if not (usable := [each for each in (wanted.format, *READABLE) if each in offered]):
            raise CameraError(f"offers no format that can be read, only: {', '.join(offered) or 'none'}.")
        self._mode = mode = node.set_mode(usable[0], wanted.size, wanted.fps)
        if mode.fourcc not in READABLE or not 0 < min(mode.size) <= max(mode.size) <= MAX_SIDE_PX:
            raise CameraError(f"reports {mode.fourcc} at {size_text(mode.size)}. Set another format or size.")
        self.format, self.fps = mode.fourcc, mode.fps
        self._compare("format", wanted.format, mode.fourcc)
        self._compare("size", size_text(wanted.size), size_text(mode.size))
        if mode.fps and abs(mode.fps - wanted.fps) > max(0.05 * wanted.fps, 0.5):
            self._compare("fps", f"{wanted.fps:g}", f"{mode.fps:g}")
        self._controls = Controls(node, mode, mode.fps or wanted.fps)
        if self._controls.triggered:
            self.silence = self._stopped = TRIGGERED.format(wanted.device)
        self.ranges = self._controls.ranges
        self.adjust(wanted)
        node.start()

    def _measure(self, period_s: float) -> None:
        self._periods_s.append(period_s)
        if len(self._periods_s) > 4 and sum(self._periods_s) >= MEASURE_S:
            longest_s = 1.6 * statistics.median(
                self._periods_s
            )  # more stands for a frame that nobody counted
            usual_s = statistics.fmean(each for each in self._periods_s if each < longest_s)
            self.measured_fps = round(1 / usual_s, 1)

    def _hold_controls(self, first: bool) -> None:
        """Some cameras forget them as streaming starts, and still report the old values."""
        self._check_at = time.monotonic() + CHECK_S
        if changed := not first and self._controls.changed():
            log.warning("The camera at %s went over to %s, and is set back.", self.settings.device, changed)
        if first or changed:
            self.adjust(self.settings)

    def _filled(self, capture: Capture, data: bytes) -> Capture:
        mode = self._mode
        if mode.fourcc not in JPEGS:
            return capture._replace(frame=raw_to_grey(data, mode))
        if (size := jpeg_size(data)) in (mode.size, None):
            return capture._replace(frame=data if size else None)
        sent, agreed = size_text(size or mode.size), size_text(mode.size)
        flaw = f"sends frames of {sent} pixels, though it agreed to {agreed}. Set a size that it has."
        return capture._replace(flaw=flaw)


def _picture_node(metadata: Path, bus: str) -> Path | None:
    """uvcvideo numbers each metadata node after its camera's. Its own folder has a name as stable."""
    beside = sorted({metadata, *metadata.parent.glob("*video*")}, key=lambda path: (len(path.name), path))
    place = beside.index(metadata)
    for path in [*reversed(beside[:place]), *beside[place + 1 :]]:
        with contextlib.suppress(OSError), contextlib.closing(Node(path)) as node:
            if node.bus == bus and node.is_camera:
                return path
    return None
