"""A first config, from what is plugged in."""

import json
import logging
from typing import get_args

from tracker.capture.cameras.ribbon import NO_LIBRARY, ribbon_cameras
from tracker.config import Camera, Format, Surface
from tracker.output.usb.gadget import Gadget
from tracker.support.system import IS_LINUX
from tracker.tools.doctor.cameras import Trial, is_side_by_side, try_cameras
from tracker.tools.doctor.hardware import Hardware
from tracker.types import MAX_CAMERAS

log = logging.getLogger(__name__)

EXPOSURE_MS = 4
NO_CAMERA = [
    "# [[camera]]",
    '# device = "/dev/v4l/by-path/...-video-index0"  # or "picamera:0", or "rtsp://..."',
]
USUAL = ("/dev/video0", "/dev/video2") if IS_LINUX else ("0", "1")
USUAL_WEBCAMS = [f'[[camera]]\ndevice = "{each}"  # where a USB camera would appear' for each in USUAL]
KEEPING = ["keep_last_s = 5  # of frames, in memory, for `twintouch report`", "keep_at_most_mb = 100"]


def starting_config(hardware: Hardware, surface: Surface, web: str | None = None) -> str:
    """With a page, the daemon must start even with no camera, so that the page can say what is missing."""
    lines = [
        "# Written by `twintouch init`. The example config, twintouch.toml, explains every key.",
        "",
        "[surface]  # measure the picture on the display",
        f"width_mm = {surface.width_mm:g}",
        f"height_mm = {surface.height_mm:g}",
    ]
    # Tried with the exposure that is written: left to itself in the dark, a camera slows down.
    found = [
        Camera(name=each, device=each, exposure_ms=EXPOSURE_MS) for each in hardware.devices()[:MAX_CAMERAS]
    ]
    for camera, trial in zip(found, try_cameras(found), strict=True):
        lines += _tables(camera, trial, room=len(found) <= MAX_CAMERAS // 2)
    if hardware.has_ribbon_sensor() and not ribbon_cameras():
        log.warning("A ribbon camera %s", NO_LIBRARY)
    if not found:
        log.warning(
            "No camera was found. Plug them in and run `twintouch init --replace`, or add them by hand."
        )
        lines += ["", "# No camera was found.", *(USUAL_WEBCAMS if web else NO_CAMERA)]
    lines += ["", "[output]", *_targets(hardware), "baud = 115200"]
    if web:
        lines += ["", "[daemon]", '# name = "Lobby"', f"web = {_quoted(web)}  # the set-up page", *KEEPING]
    return "\n".join([*lines, ""])


def _tables(camera: Camera, trial: Trial, room: bool) -> list[str]:
    head = ["", "[[camera]]", f"device = {_quoted(camera.device)}"]
    lines = [f"exposure_ms = {EXPOSURE_MS}"]
    if trial.format in get_args(Format):
        lines.append(f"format = {_quoted(trial.format)}")
    if trial.format == "Y16":
        lines.append("# bits = 10  # if it fills only its low bits")
    if not trial.size:
        return [*head, *lines]
    fps = min(max(trial.other_fps or trial.set_fps or trial.fps, 1), 1000)
    lines += [f"size = {list(trial.size)}", f"fps = {round(fps, 2):g}"]
    if not (room and is_side_by_side(trial.size)):
        return [*head, *lines]
    return [*head, "part = [0, 0, 0.5, 1]  # a stereo module", *lines, *head, "part = [0.5, 0, 1, 1]"]


def _targets(hardware: Hardware) -> list[str]:
    """Return a line for each output that suits this machine, all but the likeliest as comments."""
    found = {f"serial:{port}": "an Android board, with the receiver" for port in hardware.ports()}
    if Gadget(hardware.root).controllers():  # nobody turns a device port on by accident
        found = {"usb": "any computer, by this board's USB device port"} | found
    if not found:
        log.warning("No serial port and no USB device port was found. Choose an output in the config.")
    others = {
        **({"uinput": "this machine's own desktop"} if IS_LINUX else {}),
        "ws:8765": "a browser",
        "tuio:127.0.0.1:3333": "a program for CCV or reacTIVision",
    }
    lines = [f"# targets = [{_quoted(spec)}]  # for {host}" for spec, host in (found | others).items()]
    return [lines[0].removeprefix("# ") if found else lines[0], *lines[1:]]


def _quoted(text: str | None) -> str:
    return json.dumps(text, ensure_ascii=False)  # JSON's escapes are TOML's too
