"""The daemon: the loop on live cameras, and what it takes to leave it alone."""

import contextlib
import logging
import os
import time
from datetime import datetime
from typing import Self

from tracker import config, places
from tracker.cables import swapped_cables
from tracker.calibration.file import Calibration
from tracker.capture.live import LiveCameras, check_cameras
from tracker.daemon import control, systemd
from tracker.daemon.crashes import CrashGuard
from tracker.daemon.last_seconds import LastSeconds
from tracker.errors import InputError, RunError
from tracker.health import Health, closing_lines, health_lines, health_of
from tracker.logs import LastFault
from tracker.loop import Loop
from tracker.output.contract import Update
from tracker.output.outputs import Outputs, reaches_board
from tracker.rig import Rig
from tracker.settings import Flags, Settings
from tracker.types import Shot

log = logging.getLogger(__name__)

FIRST_REPORT_S, REPORT_S = 10, 600
UNCALIBRATED = "There is no calibration, so nothing is sent to the board. Run `twintouch calibrate`."


class Daemon:
    def __init__(self, flags: Flags, uncalibrated: bool = False) -> None:
        self._flags, self._uncalibrated = flags, uncalibrated
        self._started = time.monotonic()
        self._beat_at, self._report_at = 0.0, self._started + FIRST_REPORT_S
        self._swapped: str | None = None
        self._checked: object = None  # the rig and connections whose cables were compared last
        with contextlib.ExitStack() as stack:
            self._fault = stack.enter_context(LastFault())
            self.settings = settings = self._load()
            control.refuse_held([camera.device for camera in settings.config.camera])
            self._guard = stack.enter_context(contextlib.closing(CrashGuard(places.state_folder())))
            rig = Rig(
                settings.config, settings.calibration, self._guard.choose_backend(settings.config.detection)
            )
            rig.expect(len(settings.config.camera))
            self.cameras = stack.enter_context(
                LiveCameras(settings.config, patient=True, calibration=settings.calibration)
            )
            self.loop = Loop(rig, stack.enter_context(Outputs(self._outputs_of(settings), live=True)))
            self._last = LastSeconds(settings.config.daemon)
            stack.enter_context(control.serving({"status": self.health, "save": self._save_last}))
            self._resources = stack.pop_all()
        self.loop.watchers.append(self._watch)

    def run(self) -> None:
        log.info("Tracking on %s.", self.loop.rig.backend.name)
        self._beat()
        systemd.notify("READY=1")
        self.loop.run(self.cameras)

    def health(self) -> Health:
        muted = UNCALIBRATED if not (self.settings.calibration or self._uncalibrated) else None
        return health_of(self.loop, self.cameras.feeds, [self._guard.problem, self._swapped, muted]) | {
            "pid": os.getpid(),
            "uptime_s": round(time.monotonic() - self._started),
            "last_fault": self._fault.describe(),
        }

    def reload(self) -> None:
        try:
            self._apply(self._load())
        except (InputError, RunError) as error:
            log.error("%s\nThe earlier settings stay in use.", error)
        else:
            log.info("Reloaded the config and the calibration.")

    def use_calibration(self, calibration: Calibration) -> None:
        self._apply(self.settings._replace(calibration=calibration))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        systemd.notify("STOPPING=1")
        self._resources.__exit__(*failure)  # type: ignore[arg-type]
        for line in closing_lines(self.loop, self.cameras.feeds) if self.loop.tracking.count else ():
            log.info("%s", line)

    def _load(self) -> Settings:
        settings = self._flags.load()
        check_cameras(settings.config)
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
        if not same_device:
            self._guard.close()  # proving a device may take longer than a hang
        backend = self.loop.rig.backend if same_device else self._guard.choose_backend(new.detection)
        rig = Rig(new, settings.calibration, backend)
        rig.expect(len(new.camera))
        rig.fault = self.loop.rig.fault if same_device else None
        sizes = (
            [feed.size for feed in self.cameras.feeds]
            if self.cameras.are(new)
            else [each.size for each in new.camera]
        )
        for index, size in enumerate(sizes):
            if size:
                rig.new_view(index, size)
        self.loop.outputs.use(self._outputs_of(settings))
        self.loop.use(rig)
        self.cameras.use(new, settings.calibration)
        self.settings, self._last = settings, LastSeconds(new.daemon)

    def _outputs_of(self, settings: Settings) -> config.Output:
        allowed = settings.calibration or self._uncalibrated
        specs = [spec for spec in settings.config.output.targets if allowed or not reaches_board(spec)]
        return settings.config.with_targets(specs).output

    def _watch(self, shot: Shot, update: Update) -> None:
        self._last.add(shot)
        now = time.monotonic()
        if now >= self._beat_at:
            self._beat()
            self._check_cables(update)
        if now >= self._report_at:
            self._report_at = now + REPORT_S
            log.info("%s", " ".join(health_lines(self.health())))

    def _beat(self) -> None:
        self._beat_at = time.monotonic() + systemd.beat_period_s()
        self._guard.beat(self.loop.rig.backend)
        systemd.notify("WATCHDOG=1")

    def _check_cables(self, update: Update) -> None:
        connections = [feed.connections for feed in self.cameras.feeds]
        state = (self.loop.rig, connections, set(self.loop.frames))
        if state != self._checked and not update.touches:
            self._checked, self._swapped = state, swapped_cables(self.loop.rig, self.loop.frames)
            if self._swapped:
                log.warning("%s", self._swapped)

    def _save_last(self) -> control.Answer:
        folder = places.state_folder() / f"recording-{datetime.now():%Y%m%d-%H%M%S}"
        self._last.save(folder, self.settings)
        log.info("Saved the last seconds in %s.", folder)
        return {"folder": str(folder)}
