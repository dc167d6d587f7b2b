"""Keeping the watch's corrections from one run of the daemon to the next."""

import logging
from datetime import datetime
from pathlib import Path

import numpy as np

from tracker.calibration.corrections import Correction, load_corrections, no_corrections, save_corrections
from tracker.calibration.file import Calibration
from tracker.config import Config
from tracker.errors import InputError
from tracker.runtime.snapshot import Snapshot

log = logging.getLogger(__name__)


class StoredCorrections:
    """Those of one calibration. No trouble with their file stops the daemon."""

    def __init__(self, calibration: Calibration | None, path: Path | None) -> None:
        self._path, self._stored = path, calibration and no_corrections(calibration)
        try:
            self._stored = load_corrections(calibration, path) if calibration and path else None
        except InputError as error:
            log.warning("%s", error)
        self.matrices = {index: np.array(each.matrix) for index, each in self._by_camera().items()}

    def applied_to(self, config: Config) -> Config:
        if not (self._stored and self._stored.paused):
            return config
        return config.model_copy(update={"tracking": config.tracking.model_copy(update={"realign": False})})

    def keep(self, now: Snapshot) -> None:
        """Store the loop's corrections, if they have changed."""
        changed = [
            n for n in now.corrections if not np.array_equal(now.corrections[n], self.matrices.get(n, 0))
        ]
        if not (self._stored and self._path and (changed or now.corrections.keys() != self.matrices.keys())):
            return
        cameras, self.matrices = self._by_camera(), dict(now.corrections)
        for index in changed:
            cameras[index] = Correction(
                camera=index + 1,
                matrix=now.corrections[index].tolist(),
                moved_mm=round(now.standing.realigned_mm.get(index, 0), 1),
                at=datetime.now().astimezone().replace(microsecond=0),
            )
        self._stored = self._stored.model_copy(
            update={"cameras": tuple(cameras[n] for n in sorted(self.matrices))}
        )
        try:
            save_corrections(self._stored, self._path)
        except InputError as error:
            log.warning("The correction is in use, but is not stored. %s", error)

    def _by_camera(self) -> dict[int, Correction]:
        return {each.camera - 1: each for each in self._stored.cameras} if self._stored else {}
