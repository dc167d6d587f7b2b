"""Choosing a back end. An OpenCL device counts only after a trial launch in a child process,
since a broken driver can abort or hang whoever calls it."""

import functools
import json
import logging
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tracker.binarize.contract import Backend
from tracker.binarize.opencv import OpenCVBackend
from tracker.config import Detection
from tracker.errors import InputError

log = logging.getLogger(__name__)

TRIAL_LIMIT_S = 120  # the first compile is slow on a small board


class Device(NamedTuple):
    number: int
    name: str
    gpu: bool


class TrialFailed(Exception):
    pass


class TrialHung(TrialFailed):
    pass


def choose_backend(settings: Detection, on_hang: Callable[[str], None] = lambda reason: None) -> Backend:
    if settings.backend == "opencv":
        return OpenCVBackend()
    try:
        return _first_working(settings.device)
    except TrialFailed as reason:
        if isinstance(reason, TrialHung):
            on_hang(str(reason))
        if settings.backend == "opencl":
            raise InputError(f"OpenCL does not work: {reason}. Use --backend opencv or auto.") from reason
        log.warning("Using OpenCV, since OpenCL does not work: %s.", reason)
        return OpenCVBackend()


@functools.cache
def list_devices() -> list[Device]:
    return [Device(*fields) for fields in json.loads(_trial())]


@functools.cache
def prove(device: Device) -> None:
    try:
        _trial(str(device.number))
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


def _first_working(wanted: str | None) -> Backend:
    reasons = []
    for device in sorted(matching_devices(wanted), key=lambda device: not device.gpu):
        try:
            prove(device)
        except TrialHung:
            raise
        except TrialFailed as reason:
            reasons.append(str(reason))
        else:
            from tracker.binarize.trial import open_device  # pyopencl may be absent or broken

            return open_device(device.number)
    raise TrialFailed("; ".join(reasons))


def _is(device: Device, wanted: str) -> bool:
    return int(wanted) == device.number if wanted.isdecimal() else wanted.lower() in device.name.lower()


def _trial(*arguments: str) -> str:
    command = [sys.executable, "-m", "tracker.binarize.trial", *arguments]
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
