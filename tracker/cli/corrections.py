"""`corrections`."""

from pathlib import Path
from typing import Annotated

import typer

from tracker.calibration.corrections import load_corrections, no_corrections, save_corrections
from tracker.calibration.file import load_calibration
from tracker.cli import options
from tracker.daemon.control import ask
from tracker.errors import InputError
from tracker.support import places
from tracker.support.tables import calibration_of


def corrections(
    undo: Annotated[
        bool, typer.Option("--undo", help="Go back to the calibration, and make no more.")
    ] = False,
    resume: Annotated[bool, typer.Option("--resume", help="Make them again, after --undo.")] = False,
    config: options.Table = None,
    calibration: options.Calibration = None,
) -> None:
    """List the corrections that the daemon has made for cameras that moved, or undo them."""
    if undo and resume:
        raise InputError("Give either --undo or --resume.")
    running = ask("status", config) or {}
    path = calibration or Path(running.get("calibration") or calibration_of(config or places.find_config()))
    fitted = load_calibration(path)
    stored = no_corrections(fitted) if undo else load_corrections(fitted, path)
    if undo or resume:
        save_corrections(stored := stored.model_copy(update={"paused": undo}), path)
        if running:
            ask("reload", config, timeout_s=None)
    for each in stored.cameras:
        print(f"Camera {each.camera} is corrected by {each.moved_mm} mm, since {each.at:%Y-%m-%d %H:%M}.")
    if stored.paused:
        print("A camera that moves is only reported, until a new calibration or --resume.")
    elif not stored.cameras:
        print("No camera is corrected.")
