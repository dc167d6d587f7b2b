"""The doctor's checks. Each problem comes with its remedy."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from tracker.calibration.file import Calibration
from tracker.config import Camera, Config
from tracker.detect.binarize.devices import TrialFailed, list_devices, proven
from tracker.errors import InputError
from tracker.output import wire
from tracker.output.kinds import SerialKind, kind_of
from tracker.output.links import BITS_PER_BYTE
from tracker.runtime.cables import swapped_cables
from tracker.runtime.daemon.control import refuse_held
from tracker.runtime.settings import Flags
from tracker.support.frames import size_text
from tracker.tools.doctor.cameras import try_cameras
from tracker.tools.doctor.hardware import Hardware
from tracker.types import MAX_CAMERAS

SLOW_SHARE = 0.85  # of the rate that was asked for
FINGERS = 10
BAUD_RATES = (115_200, 230_400, 460_800, 921_600)


class Finding(NamedTuple):
    """One line of the doctor's report."""

    topic: str
    level: Literal["ok", "warning", "problem"]
    text: str


def examine(flags: Flags, hardware: Hardware) -> Iterator[Finding]:
    config, calibration = Config(), None
    try:
        config = replace(flags, config_only=True).load().config
    except InputError as error:
        yield Finding("Config", "problem", str(error))
    else:
        if flags.config:
            yield Finding("Config", "ok", str(flags.config))
        else:
            yield Finding("Config", "problem", "There is none. `twintouch init` writes one.")
        finding, calibration = _calibration(flags)
        yield finding
    yield from _cameras(config, calibration, hardware)
    yield from _buses(config, hardware)
    yield from _opencl(hardware)
    yield from _outputs(config, hardware)
    yield from _ports(config, hardware)
    if not config.output.targets or any(
        isinstance(kind_of(spec), SerialKind) for spec in config.output.targets
    ):
        yield _baud(config)


def _calibration(flags: Flags) -> tuple[Finding, Calibration | None]:
    try:
        config, _, calibration = settings = flags.load()
        if not calibration:
            raise InputError(f"There is none at {flags.calibration}. Run `twintouch calibrate`.")
        rig = settings.rig(len(config.camera) or len(calibration.cameras))
        for index, camera in enumerate(config.camera):
            if "size" in camera.model_fields_set:
                rig.view_at(index, camera.size)
    except InputError as error:
        return Finding("Calibration", "problem", str(error)), None
    errors = "".join(f", {camera.error_mm:.2f} mm" for camera in calibration.cameras if camera.samples)
    return Finding("Calibration", "ok", f"{flags.calibration}{errors}"), calibration


def _cameras(config: Config, calibration: Calibration | None, hardware: Hardware) -> Iterator[Finding]:
    named = [each.model_copy(update={"name": config.camera_name(n)}) for n, each in enumerate(config.camera)]
    used = {Path(camera.device).resolve() for camera in named if camera.device}
    spare = [path for path in hardware.cameras() if path.resolve() not in used]
    cameras = [camera for camera in named if camera.device]
    for camera in named:
        if not camera.device:
            yield Finding("Camera", "problem", f'"{camera.name}" has no device. Give it one in the config.')
    if cameras:
        yield from (Finding("Camera", "ok", f"{path} is not in the config.") for path in spare)
    elif not (cameras := [Camera(name=path.name, device=str(path)) for path in spare[:MAX_CAMERAS]]):
        yield Finding("Camera", "problem", "None is plugged in. `twintouch demo` needs none.")
    try:
        refuse_held([camera.device for camera in cameras])
    except InputError as error:
        yield Finding("Camera", "warning", f"Not tried. {error}")
        return
    trials = try_cameras(cameras)
    frames = {index: trial.frame for index, trial in enumerate(trials) if trial.frame is not None}
    if cameras == named and (swapped := swapped_cables(config, calibration, frames)):
        yield Finding("Camera", "problem", swapped)
    for camera, trial in zip(cameras, trials, strict=True):
        if trial.problem or not trial.size:
            yield Finding("Camera", "problem", trial.problem or "")
            continue
        yield Finding(
            "Camera", "ok", f'"{camera.name}": {camera.device}, {size_text(trial.size)}, {trial.fps} fps'
        )
        for setting in trial.ignored:
            yield Finding("Camera", "warning", f'"{camera.name}" {setting} Put what it offers in the config.')
        if trial.fps < SLOW_SHARE * camera.fps:
            remedy = 'Set a short exposure_ms, format = "MJPG" or a smaller size.'
            yield Finding("Camera", "warning", f'"{camera.name}" is slower than {camera.fps:g} fps. {remedy}')
        path = Path(camera.device or "")
        if path.name.startswith("video") and (stable := hardware.stable_path(path)) != path:
            yield Finding("Camera", "warning", f"{path} can change at a boot. Name it {stable}.")


def _buses(config: Config, hardware: Hardware) -> Iterator[Finding]:
    paths = [Path(camera.device) for camera in config.camera if camera.device] or hardware.cameras()
    buses = [hardware.usb_bus(path) for path in paths]
    for bus in sorted({bus for bus in buses if bus and buses.count(bus) > 1}):
        yield Finding(
            "USB",
            "warning",
            f"{buses.count(bus)} cameras share bus {bus}, which may not carry them all. "
            'If one sends no frames, set format = "MJPG", or move it to another bus.',
        )


def _opencl(hardware: Hardware) -> Iterator[Finding]:
    devices = []
    try:
        devices = list_devices()
    except TrialFailed as reason:
        yield Finding("OpenCL", "warning", f"{reason}. OpenCV will be used; or install pocl-opencl-icd.")
    for device, failure in proven(devices):
        if failure:
            yield Finding("OpenCL", "warning", f'{failure}. Mend its driver, or use backend = "opencv".')
        else:
            yield Finding("OpenCL", "ok", f"Device {device.number}, {device.name}, passed a trial launch.")
    if (mali := hardware.mali()) and not any("mali" in device.name.lower() for device in devices):
        locked = mali.parent.name == "dev" and not os.access(mali, os.R_OK | os.W_OK)
        remedy = "Install the udev rule, and join the group video" if locked else "Install Arm's driver"
        yield Finding(
            "OpenCL", "warning", f"OpenCL cannot see the Mali at {mali}. {remedy}: see docs/boards.md."
        )


def _outputs(config: Config, hardware: Hardware) -> Iterator[Finding]:
    for kind in map(kind_of, config.output.targets):
        if lack := kind.lack(hardware.root):
            yield Finding("Output", "problem", lack)
        elif not kind.port:
            yield Finding("Output", "ok", kind.spec)
    if "usb" not in config.output.targets:
        lack = kind_of("usb").lack(hardware.root)
        yield Finding("Output", "ok", f"usb is not in the config. {lack or 'The gadget is ready.'}")


def _ports(config: Config, hardware: Hardware) -> Iterator[Finding]:
    """A port is not opened: that would reset some boards."""
    used = [port for spec in config.output.targets if (port := kind_of(spec).port)]
    if not config.output.targets:
        yield Finding("Port", "warning", 'No output is set. Put targets, such as ["usb"], under [output].')
    for port in dict.fromkeys([*used, *hardware.ports()]):
        if not port.exists():
            text = f"{port} is absent. Check the cable and the path."
        elif not os.access(port, os.R_OK | os.W_OK):
            text = f"{port} is not ours to use. Add this user to the group dialout."
        else:
            yield Finding("Port", "ok", f"{port}" if port in used else f"{port} is not in the config.")
            continue
        yield Finding("Port", "problem" if port in used else "warning", text)


def _baud(config: Config) -> Finding:
    report = wire.encode(wire.Report(0, [wire.Contact(n, 0, 0, 1) for n in range(FINGERS)]))
    bits, baud = len(report) * BITS_PER_BYTE, config.output.baud
    fps = max((camera.fps for camera in config.camera), default=Camera().fps)
    text = f"{baud} baud carries {baud // bits} ten-finger reports a second, for {fps:g} frames."
    if baud >= bits * fps:
        return Finding("Baud rate", "ok", text)
    enough = next((rate for rate in BAUD_RATES if rate >= bits * fps), BAUD_RATES[-1])
    return Finding("Baud rate", "warning", f"{text} Moves will be dropped. Set baud = {enough} at both ends.")
