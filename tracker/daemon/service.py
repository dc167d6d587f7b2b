"""The daemon: the loop on live cameras, and what it takes to leave it alone."""

import contextlib
import logging
import os
import time
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import IO, Self

from tracker.calibration.corrections import save_corrections
from tracker.capture.live import LiveCameras, check_cameras
from tracker.config import Config
from tracker.daemon import control, systemd
from tracker.daemon.backup import backup_in_use
from tracker.daemon.crashes import CrashGuard
from tracker.daemon.last_seconds import LastSeconds
from tracker.daemon.report import make_report
from tracker.detect.camera import CameraDetector
from tracker.detect.scorer import trained_scorer
from tracker.errors import InputError, RunError
from tracker.flags import Flags
from tracker.output.contract import Update
from tracker.output.kinds import files_written, kind_of
from tracker.output.outputs import Outputs
from tracker.runtime.health import NO_OUTPUT, closing_lines, health_of
from tracker.runtime.installation import Installation
from tracker.runtime.loop import Loop
from tracker.settings import Settings
from tracker.support import places, tables
from tracker.support.claims import Claims
from tracker.support.health_words import Health, health_lines
from tracker.support.logs import LastFault
from tracker.support.writing import is_device
from tracker.types import FrameSet, Size

log = logging.getLogger(__name__)

FIRST_REPORT_S, REPORT_S = 10, 600  # soon for whoever starts it, then seldom for the log
UNCALIBRATED = "There is no calibration, so nothing is sent to the board. Run `twintouch calibrate`."


class Daemon(Installation):
    """Owns the cameras, the outputs and the loop, and changes them on a reload."""

    serves_page = False

    def __init__(self, flags: Flags, uncalibrated: bool = False) -> None:
        self._flags, self._uncalibrated = flags, uncalibrated
        self._started = time.monotonic()
        self._beat_at, self._report_at = 0.0, self._started + FIRST_REPORT_S
        self._refusal: str | None = None  # of the files as they are now
        self._status = ""
        self.after_reload: Callable[[], None] = lambda: None
        with contextlib.ExitStack() as stack:
            self._fault = stack.enter_context(LastFault())
            self._claims = stack.enter_context(contextlib.closing(Claims()))
            settings = self._load()
            self._stored = settings.corrections
            control.refuse_held([camera.device for camera in settings.config.camera])
            suffix = self._claims.free_suffix(socket_path := places.socket_folder() / control.DAEMON)
            note = places.state_folder() / f"opencl-crash{suffix}.txt"
            self._guard = stack.enter_context(contextlib.closing(CrashGuard(note)))
            settings.rig(len(settings.config.camera))
            tables.remember(flags.config, flags.calibration)
            backend = self._guard.choose_backend(settings.rig())
            self.cameras = stack.enter_context(LiveCameras(settings.config, True, settings.calibrated_sizes))
            self._outputs = stack.enter_context(Outputs(self._outputs_of(settings), live=True))
            super().__init__(Loop(settings, backend, self._outputs), flags.calibration, self.cameras)
            self._last = LastSeconds(self.loop)
            commands: dict[str, Callable[[], control.Answer | IO[bytes]]] = {
                "status": self.health,
                "save": self._save_last,
                "report": self.report,
                "stop": self._stop,
                "reload": lambda: self.loop.ask(self.reload).result() or {"refusal": self._refusal},
            }
            stack.enter_context(control.serving(Path(f"{socket_path}{suffix}"), commands))
            self._resources = stack.pop_all()
        self.loop.subscribe(self._after_update)

    def run(self) -> None:
        log.info("Tracking on %s.", self.loop.snapshot.backend.name)
        self._beat()
        systemd.notify("READY=1")
        self.loop.run(self.cameras)

    def reload(self) -> None:
        self._store_corrections()
        kept = "The earlier settings stay in use."
        try:
            self._apply(settings := self._load())
            self._stored, kept = settings.corrections, "The rest of the new settings are in use."
            self.after_reload()
        except (InputError, RunError) as error:
            log.error("%s\n%s", error, kept)
            self._refusal = f"A reload was refused, and so would the next start be. {error}"
        else:
            self._refusal = None
            log.info("Reloaded the config and the calibration.")

    def backup(self) -> bytes:
        """It is for the page, whose viewers may not know the cameras' passwords."""
        if not self.settings.calibration:
            raise InputError("There is no calibration to back up yet. Calibrate first.")
        return backup_in_use(self.settings, self._flags.config, self.exams_path)

    def report(self) -> IO[bytes]:
        return make_report(self.health(), self._last)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        systemd.notify("STOPPING=1")
        self._store_corrections()
        self._resources.__exit__(*failure)  # type: ignore[arg-type]
        for line in closing_lines(self.loop, self.feeds) if self.loop.figures().frames else ():
            log.info("%s", line)

    def _judged(self) -> Health:
        muted = UNCALIBRATED if not (self.settings.calibration or self._uncalibrated) else None
        unsent = None if self.settings.config.output.targets else NO_OUTPUT
        problems = [self._refusal, self._guard.problem, muted, unsent]
        return health_of(self.loop, self.feeds, problems) | {
            "config": str(self._flags.config and self._flags.config.resolve()),
            "calibration": str(self._flags.calibration and self._flags.calibration.absolute()),
            "calibration_age_s": self.calibrated_at and max(round(time.time() - self.calibrated_at), 0),
            "page": self.serves_page,
            "pid": os.getpid(),
            "uptime_s": round(time.monotonic() - self._started),
            "last_fault": self._fault.describe(),
        }

    def _load(self) -> Settings:
        settings = self._flags.load()
        check_cameras(settings.config)
        files = [
            path for path in files_written(settings.config.output.targets) if path and not is_device(path)
        ]
        self._claims.take(filter(None, [self._flags.config, *files]))
        if not settings.config.output.targets:
            log.warning("%s", NO_OUTPUT)
        if settings.calibration:
            log.info("Calibration: %s.", self._flags.calibration)
        elif not self._uncalibrated:
            log.warning("%s It is looked for at %s.", UNCALIBRATED, self._flags.calibration)
        return settings

    def _apply(self, settings: Settings) -> None:
        """Check everything first, so that bad settings change nothing."""
        new, old = settings.config, self.settings.config
        same_device = (new.detection.backend, new.detection.device) == (
            old.detection.backend,
            old.detection.device,
        )
        rig = settings.rig(len(new.camera))
        backend = self.loop.snapshot.backend if same_device else self._guard.choose_backend(rig)
        for index, size in enumerate(self.cameras.sizes_with(new)):
            if size:  # its buffers must fit
                CameraDetector(rig.view(index, len(new.camera), size), rig.config, backend, trained_scorer())
        self._outputs.use(self._outputs_of(settings))
        self.loop.use(settings, backend)
        self._set_cameras()
        self.calibrated_at = self._calibration_time()

    def _sizes_to_hold(self) -> Sequence[Size]:
        return self.settings.calibrated_sizes

    def _store_corrections(self) -> None:
        """No trouble with their file stops the daemon."""
        before, self._stored = self._stored, self.settings.corrections
        if self._stored and self._flags.calibration and self._stored != before:
            try:
                save_corrections(self._stored, self._flags.calibration)
            except InputError as error:
                log.warning("The correction is in use, but is not stored. %s", error)

    def _outputs_of(self, settings: Settings) -> Config:
        allowed = settings.calibration or self._uncalibrated
        specs = [
            spec for spec in settings.config.output.targets if allowed or not kind_of(spec).needs_calibration
        ]
        return settings.config.with_targets(specs)

    def _after_update(self, frame_set: FrameSet, update: Update) -> None:
        now = time.monotonic()
        if now >= self._beat_at:
            self._beat()
            self._store_corrections()
            self._tell_systemd()
        if now >= self._report_at:
            self._report_at = now + REPORT_S
            log.info("%s", " ".join(health_lines(self.health())))

    def _beat(self) -> None:
        self._beat_at = time.monotonic() + systemd.beat_period_s()
        self._guard.beat(self.loop.snapshot.backend)
        systemd.notify("WATCHDOG=1")

    def _tell_systemd(self) -> None:
        if (
            systemd.is_listening()
            and (status := " ".join(self.health()["problems"]) or "Healthy.") != self._status
        ):
            self._status = status
            systemd.notify("STATUS=" + " ".join(status.split()))  # a line break would begin another command

    def _stop(self) -> control.Answer:
        self.loop.stop()
        return {}

    def _save_last(self) -> control.Answer:
        folder = places.state_folder() / f"recording-{datetime.now():%Y%m%d-%H%M%S}"
        self._last.save(folder)
        log.info("Saved the last seconds in %s.", folder)
        return {"folder": str(folder)}
