"""A first config, from what is plugged in."""

import json
import logging
from typing import get_args

from tracker.config import Camera, Format, Surface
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
    targets = [f"targets = [{_quoted(f'serial:{port}')}]" for port in hardware.ports()]
    lines += ["", "[output]", *targets[:1], *(f"# {target}" for target in targets[1:])]
    if not targets:
        log.warning("No serial port was found.")
        lines += ["# No serial port was found.", '# targets = ["serial:/dev/ttyUSB0"]']
    return "\n".join([*lines, "baud = 115200", ""])


def _quoted(text: str | None) -> str:
    return json.dumps(text, ensure_ascii=False)  # JSON's escapes are TOML's too
