"""The stages in order."""

import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from tracker.binarize.contract import Backend
from tracker.binarize.devices import choose_backend
from tracker.calibration.file import Calibration, load_calibration
from tracker.config import Config, load_config
from tracker.errors import InputError
from tracker.rig import Rig
from tracker.touches.clock import SteadyClock
from tracker.touches.follower import Follower, held_px
from tracker.types import Array, Touch


class Tracker:
    """Turns frames into touches. It does no I/O and reads no clock: the same frames give the same touches."""

    def __init__(self, config: Config, calibration: Calibration | None, backend: Backend) -> None:
        """For twintouch's own use. Programs call `Tracker.open`."""
        self._rig = Rig(config, calibration, backend)
        self._follower = Follower(self._rig.config)
        self._clock = SteadyClock()

    @classmethod
    def open(
        cls,
        config: str | os.PathLike[str] | None = None,
        calibration: str | os.PathLike[str] | None = None,
        backend: str | None = None,
        device: str | None = None,
    ) -> Self:
        """Make a tracker from these files. `backend` and `device` override the config's."""
        settings = load_config(None if config is None else Path(config)).with_backend(backend, device)
        fitted = None if calibration is None else load_calibration(Path(calibration))
        return cls(settings, fitted, choose_backend(settings.detection.backend, settings.detection.device))

    @property
    def device_name(self) -> str:
        return self._rig.backend.name

    def process(self, frames: Sequence[Array | None], t: float | Sequence[float]) -> list[Touch]:
        """Track one frame from each camera, None for nothing new, at one time in seconds or one for each."""
        given = list(t) if isinstance(t, Sequence) or getattr(t, "ndim", 0) else [t] * len(frames)  # type: ignore[arg-type]
        if len(given) != len(frames) or not all(map(math.isfinite, given)):
            raise InputError(f"t must be a time in seconds, or one for each of the {len(frames)} cameras.")
        follower, shots = self._follower, self._rig.admit(frames)
        times = self._clock.advance([float(t) for t in given], [view.index for view, _ in shots])

        for view, frame in shots:
            view.binarizer.submit(frame)
        for view, frame in shots:
            follower.see(view.look(times[view.index]))
        touches = follower.step(self._clock.now)
        for view, _ in shots:
            view.learn(times[view.index], held_px(follower.tracks, view.index))
        for crumb in follower.crumbs:
            for camera, (blob, _) in crumb.seen.items():
                self._rig.views[camera].background.absorb(blob.centre_px)
        return touches

    def finish(self) -> list[Touch]:
        """Cancel every touch that is still down."""
        return self._follower.cancel_all()

    def close(self) -> None:
        """Free the buffers."""
        self._rig.views.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
