"""A first config, from what is plugged in."""

import json
import logging
from typing import get_args

from tracker.config import Camera, Format, Surface
from tracker.output.usb.gadget import Gadget
from tracker.tools.doctor.cameras import try_cameras
from tracker.tools.doctor.hardware import Hardware
from tracker.types import MAX_CAMERAS

log = logging.getLogger(__name__)


def starting_config(hardware: Hardware, surface: Surface) -> str:
    lines = [
        "# Written by `twintouch init`. The example config, config/twintouch.toml, explains every key.",
        "",
        "[surface]  # measure the picture on the display",
        f"width_mm = {surface.width_mm:g}",
        f"height_mm = {surface.height_mm:g}",
        "",
        "[detection]",
        'polarity = "bright"  # or "dark", where fingers are shadows',
    ]
    paths = hardware.cameras()[:MAX_CAMERAS]
    cameras = [Camera(name=path.name, device=str(path)) for path in paths]
    tried = zip(cameras, try_cameras(cameras), strict=True)
    # A board's video codecs look like cameras, but have no frames to give and are not on USB.
    found = [
        (each, trial)
        for path, (each, trial) in zip(paths, tried, strict=True)
        if trial.size or hardware.usb_bus(path)
    ]
    for camera, trial in found:
        lines += ["", "[[camera]]", f"device = {_quoted(camera.device)}"]
        if trial.size:
            lines += [f"size = {list(trial.size)}", f"fps = {max(round(trial.fps / 5) * 5, 1)}"]
        if trial.format in get_args(Format):
            lines.append(f"format = {_quoted(trial.format)}")
        lines.append("exposure_ms = 4")
    if not found:
        log.warning("No camera was found. Plug them in and write the config again, or add them to it.")
        lines += [
            "",
            "# No camera was found.",
            "# [[camera]]",
            '# device = "/dev/v4l/by-path/...-video-index0"',
        ]
    return "\n".join([*lines, "", "[output]", *_targets(hardware), "baud = 115200", ""])


def _targets(hardware: Hardware) -> list[str]:
    """Return a line for each output that suits this machine, all but the likeliest as comments."""
    found = {f"serial:{port}": "an Android board, with the receiver" for port in hardware.ports()}
    if Gadget(hardware.root).controllers():  # nobody turns a device port on by accident
        found = {"usb": "any computer, by this board's USB device port"} | found
    if not found:
        log.warning("No serial port and no USB device port was found. Choose an output in the config.")
    others = {
        "uinput": "this machine's own desktop",
        "ws:8765": "a browser",
        "tuio:127.0.0.1:3333": "a program for CCV or reacTIVision",
    }
    lines = [f"# targets = [{_quoted(spec)}]  # for {host}" for spec, host in (found | others).items()]
    return [lines[0].removeprefix("# ") if found else lines[0], *lines[1:]]


def _quoted(text: str | None) -> str:
    return json.dumps(text, ensure_ascii=False)  # JSON's escapes are TOML's too
