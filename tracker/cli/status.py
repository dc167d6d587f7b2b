"""`status`, `reload` and `stop`. They load no tracker, which would take seconds on a small board."""

import contextlib
import json
import time
from datetime import timedelta
from pathlib import Path

import typer

from tracker.cli import options
from tracker.daemon.control import Answer, ask
from tracker.errors import InputError, RunError
from tracker.support.health_words import health_lines
from tracker.support.system import IS_LINUX
from tracker.support.words import printable, printable_lines

STOPPING_S = 5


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


def reload(config: options.Table = None) -> None:
    """Have the running daemon read its config and calibration again."""
    running_daemon(config)
    if refusal := (ask("reload", config, timeout_s=None) or {}).get("refusal"):
        raise InputError(refusal)


def stop(config: options.Table = None) -> None:
    """Have the running daemon cancel its touches, and end."""
    pid = running_daemon(config)["pid"]
    with contextlib.suppress(RunError):  # it may end before it has answered
        ask("stop", config)
        deadline = time.monotonic() + STOPPING_S
        while time.monotonic() < deadline and (ask("status", config) or {}).get("pid") == pid:
            time.sleep(0.05)


def running_daemon(config: Path | None) -> Answer:
    if not (health := ask("status", config)):
        which = f" with {config}" if config else ""
        start = "sudo systemctl start twintouch, or " * IS_LINUX + "twintouch run"
        raise RunError(f"No daemon is running{which}. Start it: {start}.")
    return health
