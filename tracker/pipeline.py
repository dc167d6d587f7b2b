"""The stages in order."""

import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from tracker.binarize.devices import choose_backend
from tracker.calibration.file import load_calibration
from tracker.config import load_config
from tracker.errors import DeviceError, InputError
from tracker.rig import Rig
from tracker.touches.clock import SteadyClock
from tracker.touches.flow import FlowCue
from tracker.touches.follower import Follower, held_px
from tracker.types import Array, Touch
from tracker.view import View


class Tracker:
    """Turns frames into touches. It does no I/O and reads no clock: the same frames give the same touches."""

    def __init__(self, rig: Rig, follower: Follower | None = None) -> None:
        """For twintouch's own use. Programs call `Tracker.open`."""
        self._rig, self._follower, self._clock = rig, follower or Follower(rig.config), SteadyClock()
        self._flow = FlowCue() if rig.config.tracking.optical_flow else None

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
        return cls(Rig(settings, fitted, choose_backend(settings.detection)))

    @property
    def device_name(self) -> str:
        return self._rig.backend.name

    def process(self, frames: Sequence[Array | None], t: float | Sequence[float]) -> list[Touch]:
        """Track one frame from each camera, None for nothing new, at one time in seconds or one for each."""
        given = _one_for_each(t, len(frames))
        try:
            shots = self._rig.admit(frames)
            return self._track(shots, self._clock.advance(given, [view.index for view, _ in shots]))
        except DeviceError as error:
            self._rig.give_up_device(error)
            return self.finish()

    def _track(self, shots: list[tuple[View, Array]], times: list[float]) -> list[Touch]:
        follower, flow = self._follower, self._flow
        for view, frame in shots:
            view.binarizer.submit(frame)
        for view, frame in shots:
            shifts_mm = flow.measure(view.index, frame, view.placement, follower.tracks) if flow else {}
            follower.see(view.look(times[view.index]), shifts_mm)
        for view, _ in shots:
            view.learn(times[view.index], held_px(follower.tracks, view.index))
        for crumb in follower.crumbs(self._clock.now):
            for camera, (blob, _) in crumb.seen.items():
                self._rig.views[camera].background.absorb(blob.centre_px)
        return follower.step(self._clock.now)

    def finish(self) -> list[Touch]:
        """Cancel every touch that is still down."""
        return self._follower.cancel_all()

    def close(self) -> None:
        """Free the buffers."""
        self._rig.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _one_for_each(t: Any, count: int) -> list[float]:
    try:
        times = [float(each) for each in t] if hasattr(t, "__len__") else [float(t)] * count
    except (TypeError, ValueError):
        times = [math.nan]
    if len(times) != count or not all(map(math.isfinite, times)):
        raise InputError(f"t must be a time in seconds, or one for each of the {count} cameras.")
    return times
