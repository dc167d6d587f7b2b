"""The doctor's checks of cameras."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tracker.capture.cameras import node_of
from tracker.capture.cameras.ribbon import NO_LIBRARY, ribbon_cameras
from tracker.capture.cameras.webcam import ways_to
from tracker.capture.liveliness import is_slow, slow_text
from tracker.capture.parts import check_depth
from tracker.condition.faults import cable_news, realignments
from tracker.config import WHOLE, Camera
from tracker.daemon.control import refuse_held
from tracker.detect.binarize.native import NativeBackend
from tracker.errors import CameraError, InputError
from tracker.pipeline import Pipeline
from tracker.settings import Settings
from tracker.support.addresses import WEBCAM
from tracker.support.clock import LONGEST_STEP_S
from tracker.support.frames import size_text
from tracker.support.system import IS_LINUX, webcams
from tracker.tools.doctor.cameras import Trial, is_side_by_side, try_cameras
from tracker.tools.doctor.finding import Finding
from tracker.tools.doctor.hardware import Hardware
from tracker.types import MAX_CAMERAS, Frame, FrameSet

JUDGING_S = 10
SLOW_SHARE = 0.85  # of the rate that was asked for


def examine_cameras(settings: Settings, hardware: Hardware) -> Iterator[Finding]:
    config = settings.config
    named = [each.model_copy(update={"name": config.camera_name(n)}) for n, each in enumerate(config.camera)]
    cameras = [camera for camera in named if camera.device]
    used = {_identity(camera) for camera in cameras}
    present = [Camera(name=Path(device).name, device=device) for device in hardware.devices()]
    spare = [camera for camera in present if _identity(camera) not in used]
    for camera in named:
        if not camera.device:
            yield Finding("Camera", "problem", f'"{camera.name}" has no device. Give it one in the config.')
    if hardware.has_ribbon_sensor() and not ribbon_cameras():
        yield Finding("Camera", "warning", f"A ribbon camera {NO_LIBRARY}")
    if cameras:
        yield from (Finding("Camera", "ok", f"{each.device} is not in the config.") for each in spare)
    elif not (cameras := spare[:MAX_CAMERAS]):
        yield Finding("Camera", "problem", "None is plugged in. `twintouch demo` needs none.")
    yield from _buses(cameras, hardware)
    try:
        refuse_held([camera.device for camera in cameras])
    except InputError as error:
        yield Finding("Camera", "warning", f"Not tried. {error}")
        return
    try:
        trials = try_cameras(cameras)
    except InputError as error:
        yield Finding("Camera", "problem", str(error))
        return
    frames = {index: trial.frame for index, trial in enumerate(trials) if trial.frame is not None}
    if cameras == named:
        yield from _judged(settings, frames)
    for camera, trial in zip(cameras, trials, strict=True):
        yield from _camera(camera, trial, hardware)


def _judged(settings: Settings, frames: dict[int, Frame]) -> Iterator[Finding]:
    """Show the daemon's own pipeline these frames for a while. A camera with none has its own finding."""
    count = len(settings.config.camera)
    try:
        pipeline = Pipeline(settings.rig(), NativeBackend())
        for t in np.arange(0, JUDGING_S, LONGEST_STEP_S) if frames else ():
            pipeline.process(FrameSet([frames.get(index) for index in range(count)], [t] * count))
    except InputError:  # so has a misfit
        return
    now = pipeline.feedback.judgement
    texts = (fault.text for each in now.conditions for fault in each.faults if fault.kind != "starting")
    yield from (Finding("Camera", "problem", text) for text in dict.fromkeys(texts))
    yield from (
        Finding("Camera", "warning", text) for text in [cable_news(now.rig), *realignments({}, now)] if text
    )


def _identity(camera: Camera) -> object:
    with contextlib.suppress(CameraError):
        if (device := camera.device or "").startswith(WEBCAM):
            return Path(node_of(device)) if IS_LINUX else ways_to(device, webcams.listed())[0]
    return camera.path.resolve() if camera.path else camera.device


def _camera(camera: Camera, trial: Trial, hardware: Hardware) -> Iterator[Finding]:
    if trial.problem or not trial.size:
        yield Finding("Camera", "problem", trial.problem or "")
        return
    name, path = f'"{camera.name}"', camera.path
    yield Finding("Camera", "ok", f"{name}: {camera.shown_device}, {size_text(trial.size)}, {trial.fps} fps")
    warnings = [f"{name} {setting} Put what it offers in the config." for setting in trial.ignored]
    if is_slow(trial.fps, camera.fps):
        yield Finding("Camera", "problem", slow_text(camera.name or "", trial.fps))
    elif trial.fps < SLOW_SHARE * (fps := trial.set_fps or camera.fps):
        warnings.append(
            f"{name} is slower than {fps:g} fps. Set a short exposure_ms, a smaller size, or its true fps."
        )
    if camera.part == WHOLE and is_side_by_side(trial.size):
        warnings.append(f"{name} looks like a stereo module. Give each half a [[camera]], with its part.")
    if path and path.name.startswith("video") and (stable := hardware.stable_path(path)) != path:
        warnings.append(f"{path} can change at a boot. Name it {stable}.")
    yield from (Finding("Camera", "warning", text) for text in warnings)
    try:
        if isinstance(trial.frame, np.ndarray):
            check_depth(trial.frame, camera, camera.name or "")
    except InputError as error:
        yield Finding("Camera", "problem", str(error))


def _buses(cameras: list[Camera], hardware: Hardware) -> Iterator[Finding]:
    buses = [hardware.usb_bus(path) for path in {camera.path for camera in cameras} if path]
    for bus in sorted({bus for bus in buses if bus and buses.count(bus) > 1}):
        yield Finding(
            "USB",
            "warning",
            f"{buses.count(bus)} cameras share bus {bus}, which may not carry them all, even as MJPG. "
            "If one sends no frames, move it to another bus, or lower size or fps.",
        )
