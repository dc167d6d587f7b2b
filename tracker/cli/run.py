"""`run`."""

import signal
from dataclasses import replace
from typing import Annotated

import typer

from tracker.calibration.saver import Saver
from tracker.cli import options
from tracker.cli.guidance import Terminal
from tracker.cli.running import page_at, stop_on_signals
from tracker.daemon.service import Daemon
from tracker.flags import Flags
from tracker.setup.steps import SetupSteps
from tracker.support.logs import never_wait
from tracker.tools.pictures.targets import errors_png


def run(
    config: options.Config = None,
    calibration: options.Calibration = None,
    output: options.Outputs = None,
    web: options.Web = None,
    uncalibrated: Annotated[
        bool, typer.Option("--uncalibrated", help="Send to the board even with no calibration.")
    ] = False,
    backend: options.Backend = None,
    device: options.Device = None,
) -> None:
    """Track the live cameras until stopped. SIGHUP reloads the config and the calibration."""
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    never_wait()
    flags = Flags(config, calibration, backend, device, output or None).in_usual_places()
    if web:  # the page can make the calibration
        flags = replace(flags, need="optional")
    with Daemon(flags, uncalibrated) as daemon:
        loop = daemon.loop
        stop_on_signals(loop)
        signal.signal(signal.SIGHUP, lambda *_: loop.ask(daemon.reload))
        steps = SetupSteps(daemon, Saver(flags.calibration, errors_png))
        Terminal(loop, steps.guide)
        daemon.serves_page = bool(web)
        with page_at(web, daemon, steps):
            daemon.run()
