"""The OpenCL devices. One counts only after a trial launch in a child process,
since a broken driver can abort or hang whoever calls it."""

import dataclasses
import functools
import importlib.util
import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tracker.detect.binarize.binarizer import Backend
from tracker.detect.binarize.layout import Layout
from tracker.errors import InputError

TRIAL_LIMIT_S = 120  # the first compile is slow on a small board


class Device(NamedTuple):
    """An OpenCL device, as the child process lists it."""

    number: int
    name: str
    gpu: bool
    from_pip: bool = False  # the one build of PoCL that `pocl_wheel.py` can patch
    driver: str = ""  # its version
    patched: bool = False

    def open(self) -> Backend:
        from tracker.backends.trial import open_device  # pyopencl may be absent or broken

        return open_device(self.number, self.patched)


class TrialFailed(Exception):
    """A device, or the listing of them, did not work."""


class NoDevices(TrialFailed):
    """There is no driver, as on most boards."""


class TrialHung(TrialFailed):
    """It did not even fail in time."""


@functools.cache
def list_devices() -> list[Device]:
    if not importlib.util.find_spec("pyopencl"):
        raise NoDevices("pyopencl is not installed")
    if not (listed := json.loads(_trial())):
        raise NoDevices("no OpenCL driver is installed")
    return [Device(*fields) for fields in listed]


@functools.cache
def prove(device: Device) -> None:
    _trial_of(device, "prove")


def race(device: Device, layouts: Sequence[Layout]) -> tuple[float, float]:
    """Return the milliseconds for a frame set on this device, and without OpenCL."""
    plans = json.dumps([dataclasses.astuple(each) for each in layouts])
    with_ms, without_ms = json.loads(_trial_of(device, "race", plans))
    return with_ms, without_ms


def _trial_of(device: Device, task: str, *arguments: str) -> str:
    try:
        return _trial(task, str(device.number), "patched" if device.patched else "plain", *arguments)
    except TrialFailed as reason:
        raise type(reason)(f"{device.name} failed a trial launch ({reason})") from reason


def matching_devices(wanted: str | None) -> list[Device]:
    devices = list_devices()
    matches = [device for device in devices if wanted is None or _is(device, wanted)]
    if not matches:
        known = "; ".join(f"{device.number}: {device.name}" for device in devices)
        raise InputError(
            f'There is no OpenCL device "{wanted}". Give a number or part of a name from {known}.'
        )
    return matches


def proven(devices: list[Device]) -> Iterator[tuple[Device, TrialFailed | None]]:
    """Give each device one verdict. Patching a driver is the last resort, for when none works as it is."""
    works, patchable = False, []
    for device in devices:
        failure = _failure_of(device)
        works |= not failure
        if failure and device.from_pip and not isinstance(failure, TrialHung):
            patchable.append((device, failure))
        else:
            yield device, failure
    for device, failure in patchable:
        patched = device._replace(patched=True)
        yield (device, failure) if works else (patched, _failure_of(patched))


def _failure_of(device: Device) -> TrialFailed | None:
    try:
        prove(device)
    except TrialFailed as reason:
        return reason
    return None


def working(devices: list[Device]) -> Iterator[Device]:
    """Yield those that work, GPUs first. If none does, or one hangs, say why."""
    reasons, found = [], False
    for device, failure in proven(sorted(devices, key=lambda device: not device.gpu)):
        if isinstance(failure, TrialHung):
            raise failure
        if failure:
            reasons.append(str(failure))
        else:
            found = True
            yield device
    if not found:
        raise TrialFailed("; ".join(dict.fromkeys(reasons)))


def _is(device: Device, wanted: str) -> bool:
    return int(wanted) == device.number if wanted.isdecimal() else wanted.lower() in device.name.lower()


def _trial(*arguments: str) -> str:
    command = [sys.executable, "-m", "tracker.backends.trial", *arguments]
    try:
        done = subprocess.run(
            command,
            cwd=Path(__file__).parents[2],  # the child must import this very package
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TRIAL_LIMIT_S,
        )
    except subprocess.TimeoutExpired as error:
        raise TrialHung(f"the driver hung for {TRIAL_LIMIT_S} s") from error
    answer, complaint = (text.strip().rpartition("\n")[2] for text in (done.stdout, done.stderr))
    if done.returncode:
        raise TrialFailed(answer or complaint or f"exit status {done.returncode}")
    return answer
