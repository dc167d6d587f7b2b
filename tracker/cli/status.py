"""`status`. It loads no tracker, which would take seconds on a small board."""

import json
from datetime import timedelta
from pathlib import Path

import typer

from tracker.cli import options
from tracker.daemon.control import Answer, ask
from tracker.errors import RunError
from tracker.support.health_words import health_lines
from tracker.support.words import printable, printable_lines


def status(as_json: options.Json = False, config: options.Table = None) -> None:
    """Ask the running daemon whether a touch would arrive. Exits 1 if it is degraded, or not running."""
    health = running_daemon(config)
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


def running_daemon(config: Path | None) -> Answer:
    if not (health := ask("status", config)):
        which = f" with {config}" if config else ""
        raise RunError(
            f"No daemon is running{which}. Start it: sudo systemctl start twintouch, or twintouch run."
        )
    return health
