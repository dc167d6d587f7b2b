"""`status`, `link` and `corrections`: what is asked of a running daemon."""

import json
from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from tracker.calibration.corrections import load_corrections, no_corrections, save_corrections
from tracker.calibration.file import load_calibration
from tracker.cli import options
from tracker.cli.running import show_for_a_phone
from tracker.daemon.control import PAGE, Answer, ask
from tracker.errors import InputError, RunError
from tracker.runtime.health import health_lines
from tracker.support import places
from tracker.support.scraping import config_with
from tracker.support.tables import calibration_of
from tracker.support.words import printable, printable_lines


def status(as_json: options.Json = False, config: options.Table = None) -> None:
    """Ask the running daemon whether a touch would arrive. Exits 1 if it is degraded, or not running."""
    health = _running(config)
    if as_json:
        print(json.dumps(health))
    else:
        state, uptime = "Degraded" if health["degraded"] else "Healthy", timedelta(seconds=health["uptime_s"])
        print(f"{state}: process {health['pid']}, up for {uptime}, version {health['version']}.")
        print(f"The table's name is {printable(health['name'])}.")
        print(printable_lines("\n".join([*health["problems"], *health_lines(health)])))
        if path := health["adjustments_file"]:
            file = printable_lines(path)
            print(f"To go back to the config, press Reset on the page, or delete {file} and reload.")
        if (age_s := health["calibration_age_s"]) is not None:
            print(f"The calibration's age is {timedelta(seconds=age_s)}.")
        if fault := health["last_fault"]:
            print(f"Last fault, {fault['seconds_ago']} s ago: {printable_lines(fault['message'])}")
    raise typer.Exit(int(health["degraded"]))


def link(
    new_token: Annotated[
        bool, typer.Option("--new-token", help="Lock out all who have the old link.")
    ] = False,
    monitor: Annotated[
        bool, typer.Option("--monitor", help="Print a job for Prometheus, with a token that can only read.")
    ] = False,
    join: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Print this config of Prometheus, with the table in its job."),
    ] = None,
    config: options.Table = None,
) -> None:
    """Print the link to the page that is being served, with a QR code."""
    monitor |= bool(join)
    command = f"new {'monitor' if monitor else 'page'} token" if new_token else "link"
    if not (answer := ask(command, config, whom=PAGE)):
        _running(config)
        raise InputError('The daemon serves no page. Set web = "0.0.0.0:8080" under [daemon], and reload it.')
    if monitor:
        print(config_with(answer["monitor"], join), end="")
    else:
        show_for_a_phone(answer["link"], answer["fingerprint"])
        print(answer["link"])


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


def _running(config: Path | None) -> Answer:
    if not (health := ask("status", config)):
        which = f" with {config}" if config else ""
        raise RunError(
            f"No daemon is running{which}. Start it: sudo systemctl start twintouch, or twintouch run."
        )
    return health
