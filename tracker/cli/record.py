"""`record`."""

from pathlib import Path
from typing import Annotated

import typer

from tracker.cli import options
from tracker.cli.output_option import Targets
from tracker.daemon.control import ask
from tracker.errors import InputError, RunError


def record(
    folder: Annotated[Path | None, typer.Argument(help="A new folder for the recording.")] = None,
    seconds: options.Seconds = None,
    last: Annotated[
        bool, typer.Option("--last", help="Have the running daemon save its last seconds, and print where.")
    ] = False,
    config: options.Config = None,
    calibration: options.Calibration = None,
    output: Targets = None,
    backend: options.Backend = None,
    device: options.Device = None,
) -> None:
    """Record the cameras without loss, with their settings, for `replay` or a bug report."""
    if last == bool(folder):
        raise InputError("Give either a new folder to record into, or --last.")
    if not folder:
        if not (answer := ask("save", config, timeout_s=None)):
            raise RunError(
                "No daemon is running, so there are no last seconds. Give a folder to record into."
            )
        print(answer["folder"])
        return
    from tracker.cli.filming import film  # only now, since the seconds that --last wants are running out
    from tracker.flags import Flags

    film(folder, seconds, Flags(config, calibration, backend, device, output or []))
