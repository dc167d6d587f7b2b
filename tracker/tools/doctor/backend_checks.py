"""The doctor's checks of what runs the kernels."""

import os
from collections.abc import Iterator

from tracker import compiled
from tracker.backends.choice import layouts_of, timings_file, timings_for
from tracker.backends.devices import Device, NoDevices, TrialFailed, list_devices, proven
from tracker.geometry.rig import Rig
from tracker.settings import Settings
from tracker.tools.doctor.finding import Finding
from tracker.tools.doctor.hardware import Hardware


def examine_backends(settings: Settings, hardware: Hardware) -> Iterator[Finding]:
    devices, any_works = list[Device](), False
    try:
        devices = list_devices()
    except TrialFailed as reason:
        yield Finding(
            "OpenCL", "ok" if isinstance(reason, NoDevices) else "warning", f"It is not used: {reason}."
        )
    for device, failure in proven(devices):
        if failure:
            yield Finding("OpenCL", "warning", f'{failure}. Mend its driver, or use backend = "opencv".')
        else:
            any_works = True
            yield Finding("OpenCL", "ok", f"Device {device.number}, {device.name}, passed a trial launch.")
    if (mali := hardware.mali()) and not any("mali" in device.name.lower() for device in devices):
        locked = mali.parent.name == "dev" and not os.access(mali, os.R_OK | os.W_OK)
        remedy = "Install the udev rule, and join the group video" if locked else "Install Arm's driver"
        yield Finding(
            "OpenCL", "warning", f"OpenCL cannot see the Mali at {mali}. {remedy}: see docs/boards.md."
        )
    if any_works:
        yield _race(settings.rig())
    if not compiled.in_use():
        yield Finding("Speed", "warning", compiled.UNCOMPILED)


def _race(rig: Rig) -> Finding:
    layouts, chosen = layouts_of(rig), rig.config.detection
    try:
        timings = timings_for(layouts)
    except TrialFailed as reason:
        return Finding("Back end", "warning", f"{reason}. So auto takes the CPU.")
    times = "; ".join(
        f"{each.device_ms:.2f} ms on device {each.device.number}, and {each.without_ms:.2f} without OpenCL"
        for each in timings.each
    )
    name = f"device {timings.winner.number}" if timings.winner else "the CPU"
    taken = f"auto takes {name}"
    if chosen.backend != "auto" or chosen.device:
        taken = f"The config chooses for itself, where auto would take {name}"
    again = f"To time them again, delete {timings_file(layouts)}. The service keeps its own in /var/cache."
    return Finding("Back end", "ok", f"{taken}. A frame set takes {times}. {again}")
