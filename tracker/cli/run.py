"""`run` and `status`."""

import json
import logging
import signal
from dataclasses import replace
from typing import Annotated

import typer

from tracker.calibration.keeping import Keeper
from tracker.cli import options
from tracker.cli.guidance import Terminal
from tracker.cli.running import page_at, stop_on_signals
from tracker.errors import RunError
from tracker.runtime.daemon.control import ask
from tracker.runtime.daemon.crashes import pause
from tracker.runtime.daemon.service import Daemon
from tracker.runtime.guide.guide import Guide
from tracker.runtime.health import health_lines
from tracker.runtime.settings import Flags
from tracker.tools.pictures.targets import errors_png

log = logging.getLogger(__name__)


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
    signal.signal(signal.SIGTSTP, pause)
    flags = Flags(config, calibration, backend, device, output or None).in_usual_places()
    if web:  # the page can make the calibration
        flags = replace(flags, calibration_optional=True)
    with Daemon(flags, uncalibrated) as daemon:
        loop = daemon.loop
        stop_on_signals(loop)
        signal.signal(signal.SIGHUP, lambda *_: loop.ask(daemon.reload))
        if not daemon.settings.config.output.targets:
            log.warning("The touches go nowhere. Give --output, or set output.targets in the config.")
        guide = Guide(loop, Keeper(flags.calibration, errors_png), daemon.use_calibration)
        Terminal(loop, guide)
        with page_at(web, loop, guide, daemon.health):
            daemon.run()


def status(as_json: options.Json = False) -> None:
    """Ask the running daemon how it is. Exits 1 if it is degraded, or not running."""
    if not (health := ask("status")):
        raise RunError("No daemon is running. Start it: sudo systemctl start twintouch, or twintouch run.")
    if as_json:
        print(json.dumps(health))
    else:
        state = "Degraded" if health["degraded"] else "Healthy"
        print(f"{state}: process {health['pid']}, up for {health['uptime_s']} s.")
        print(*health["problems"], *health_lines(health), sep="\n")
        if fault := health["last_fault"]:
            print(f"Last fault, {fault['seconds_ago']} s ago: {fault['message']}")
    raise typer.Exit(int(health["degraded"]))
