"""The doctor's checks. Each problem comes with its remedy."""

import os
from collections.abc import Iterator
from dataclasses import replace

from tracker.capture.parts import box_of
from tracker.config import Camera, Config
from tracker.daemon.control import ask
from tracker.errors import InputError, RunError
from tracker.flags import Flags
from tracker.output import wire
from tracker.output.kinds import SerialKind, kind_of
from tracker.output.links import BITS_PER_BYTE
from tracker.settings import Settings
from tracker.support.health_words import override_text
from tracker.support.system import IS_LINUX
from tracker.tools.doctor.backend_checks import examine_backends
from tracker.tools.doctor.camera_checks import examine_cameras
from tracker.tools.doctor.finding import Finding
from tracker.tools.doctor.hardware import DEBUG_UART, Hardware
from tracker.tools.doctor.tag_checks import examine_tags

FINGERS = 10
BAUD_RATES = (115_200, 230_400, 460_800, 921_600)


def examine(flags: Flags, hardware: Hardware) -> Iterator[Finding]:
    settings = Settings()
    try:
        settings = replace(flags, need="unused").load()
    except InputError as error:
        yield Finding("Config", "problem", str(error))
    else:
        if flags.config:
            yield Finding("Config", "ok", str(flags.config))
        else:
            yield Finding("Config", "problem", "There is none. `twintouch init` writes one.")
        yield from (Finding("Adjusted", "ok", override_text(each)) for each in settings.overrides)
        finding, calibrated = _calibration(flags)
        settings = calibrated or settings
        yield finding
        yield from examine_tags(calibrated) if calibrated else ()
    config = settings.config
    yield from _daemon(flags)
    yield from examine_cameras(settings, hardware)
    yield from examine_backends(settings, hardware)
    yield from _outputs(config, hardware)
    yield from _ports(config, hardware)
    if not config.output.targets or any(
        isinstance(kind_of(spec), SerialKind) for spec in config.output.targets
    ):
        yield _baud(config)


def _daemon(flags: Flags) -> Iterator[Finding]:
    try:
        health = ask("status", flags.config)
    except (InputError, RunError) as error:
        yield Finding("Daemon", "warning", str(error))
        return
    if health and not health["degraded"]:
        yield Finding("Daemon", "ok", f"Process {health['pid']} is healthy.")
    yield from (Finding("Daemon", "problem", text) for text in (health or {}).get("problems", ()))


def _calibration(flags: Flags) -> tuple[Finding, Settings | None]:
    try:
        settings = flags.load()
        config, calibration = settings.config, settings.calibration
        if not calibration:
            raise InputError(f"There is none at {flags.calibration}. Run `twintouch calibrate`.")
        rig = settings.rig(len(config.camera) or len(calibration.cameras))
        for index, camera in enumerate(config.camera):
            if "size" in camera.model_fields_set:
                rig.view(index, len(config.camera), box_of(camera, camera.size)[2:])
    except InputError as error:
        return Finding("Calibration", "problem", str(error)), None
    errors = "".join(f", {camera.error_mm:.2f} mm" for camera in calibration.cameras if camera.samples)
    return Finding("Calibration", "ok", f"{flags.calibration}{errors}"), settings


def _outputs(config: Config, hardware: Hardware) -> Iterator[Finding]:
    for kind in map(kind_of, config.output.targets):
        if lack := kind.lack(hardware.root):
            yield Finding("Output", "problem", lack)
        elif not kind.port:
            yield Finding("Output", "ok", kind.spec)
    if IS_LINUX and "usb" not in config.output.targets:
        lack = kind_of("usb").lack(hardware.root)
        yield Finding("Output", "ok", f"usb is not in the config. {lack or 'The gadget is ready.'}")


def _ports(config: Config, hardware: Hardware) -> Iterator[Finding]:
    """A port is not opened: that would reset some boards."""
    used = [port for spec in config.output.targets if (port := kind_of(spec).port)]
    if not config.output.targets:
        yield Finding(
            "Port", "warning", 'No output is set. Put targets, such as ["ws:8765"], under [output].'
        )
    for port in dict.fromkeys([*used, *(present := hardware.ports())]):
        if not (port in present or port.exists()):
            text = f"{port} is absent. Check the cable and the path."
        elif port.resolve().name == DEBUG_UART and port.name != DEBUG_UART:
            text = f"{port} is a Pi 5's debug socket. GPIO 14 and 15 are /dev/ttyAMA0, with dtparam=uart0=on."
        elif IS_LINUX and not os.access(port, os.R_OK | os.W_OK):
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
