"""Choosing a back end. `auto` times each one on the rig's own sizes, once, and keeps the answer."""

import hashlib
import logging
from collections.abc import Callable, Sequence
from pathlib import Path

import pydantic

from tracker import compiled
from tracker.backends.devices import (
    Device,
    NoDevices,
    TrialFailed,
    TrialHung,
    list_devices,
    matching_devices,
    prove,
    race,
    working,
)
from tracker.detect.binarize.binarizer import Backend
from tracker.detect.binarize.layout import Layout
from tracker.detect.binarize.native import NativeBackend
from tracker.errors import InputError
from tracker.geometry.rig import Rig
from tracker.geometry.view import shrinking_of
from tracker.support import places
from tracker.support.files import read_text
from tracker.support.writing import make_parent, write_atomically

log = logging.getLogger(__name__)

CLEARLY = 0.85  # of the time without OpenCL. A driver costs 100 MB, and two timings differ by a tenth


class Timing(pydantic.BaseModel):
    """One frame set on a device, and in turns with it, without OpenCL."""

    device: Device
    device_ms: float = pydantic.Field(gt=0)
    without_ms: float = pydantic.Field(gt=0)

    @property
    def share(self) -> float:
        return self.device_ms / self.without_ms


class Timings(pydantic.BaseModel):
    """Of all the devices that work."""

    each: list[Timing] = pydantic.Field(min_length=1)

    @property
    def winner(self) -> Device | None:
        best = min(self.each, key=lambda timing: timing.share)
        return best.device if best.share < CLEARLY else None


def choose_backend(rig: Rig, on_hang: Callable[[str], None] = lambda reason: None) -> Backend:
    settings = rig.config.detection
    if settings.backend == "opencv":
        return NativeBackend()
    try:
        if settings.backend == "opencl" or settings.device:
            return next(working(matching_devices(settings.device))).open()
        if not (device := timings_for(layouts_of(rig)).winner):
            return NativeBackend()
        prove(device)
        return device.open()
    except TrialFailed as reason:
        if isinstance(reason, TrialHung):
            on_hang(str(reason))
        if settings.backend == "opencl":
            raise InputError(f"OpenCL does not work: {reason}. Use --backend opencv or auto.") from reason
        level = logging.INFO if isinstance(reason, NoDevices) else logging.WARNING
        log.log(level, "Using the CPU, since OpenCL does not work: %s.", reason)
        return NativeBackend()


def timings_for(layouts: Sequence[Layout]) -> Timings:
    path = timings_file(layouts)
    try:
        return Timings.model_validate_json(read_text(path, "timings"))
    except (InputError, pydantic.ValidationError):
        log.info("Timing the back ends. This is needed once.")
    raced = [(device, *race(device, layouts)) for device in working(list_devices())]
    timings = Timings(
        each=[Timing(device=each, device_ms=ms, without_ms=without) for each, ms, without in raced]
    )
    try:
        make_parent(path)
        write_atomically(path, timings.model_dump_json().encode())
    except InputError as error:
        log.warning("The back ends will be timed at each start. %s", error)
    return timings


def timings_file(layouts: Sequence[Layout]) -> Path:
    """Its name changes with all that the timings depend on."""
    sizes = [(each.frame_size, each.shrink) for each in layouts]
    facts = sizes, list_devices(), compiled.KERNELS.checksum()
    return places.cache_folder() / f"backends-{hashlib.sha256(repr(facts).encode()).hexdigest()[:12]}.json"


def layouts_of(rig: Rig) -> Sequence[Layout]:
    """Return those of the calibration's cameras, or else of the config's."""
    config = rig.config
    return [
        Layout.plan(mapping.size, *shrinking_of(mapping, config, config.camera_at(index)))
        for index, mapping in enumerate(rig.expected_mappings())
    ]
