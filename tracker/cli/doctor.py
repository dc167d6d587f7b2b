"""`doctor`, `init` and `gadget`."""

import contextlib
import json
import logging
import os
from pathlib import Path
from typing import Annotated

import typer

from tracker.cli import options
from tracker.config import Surface, load_config, parse_config
from tracker.daemon.control import refuse_held
from tracker.errors import InputError, RunError
from tracker.flags import Flags
from tracker.output.usb.gadget import Gadget
from tracker.support import places, system
from tracker.support.contents import Contents
from tracker.support.saving import save
from tracker.support.system import disk
from tracker.support.words import printable_lines
from tracker.support.writing import make_parent
from tracker.tools.doctor.checks import examine
from tracker.tools.doctor.hardware import Hardware
from tracker.tools.doctor.starter import starting_config

log = logging.getLogger(__name__)

COLOURS = {"ok": "green", "warning": "yellow", "problem": "red"}


def doctor(
    config: options.Config = None, calibration: options.Calibration = None, as_json: options.Json = False
) -> None:
    """Check the cameras, OpenCL, outputs, config and calibration. Exits 1 if there is a problem."""
    findings = []
    for finding in examine(Flags(config, calibration).in_usual_places(), Hardware()):
        findings.append(finding)
        if not as_json:
            level = typer.style(f"{finding.level:<8}", fg=COLOURS[finding.level])
            typer.echo(f"{level} {finding.topic:<12} {printable_lines(finding.text)}")
    if as_json:
        print(json.dumps([finding._asdict() for finding in findings]))
    raise typer.Exit(any(finding.level == "problem" for finding in findings))


def init(
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The file to write; else the one that `run` reads.")
    ] = None,
    width_mm: Annotated[float, options.number(20, 20_000, "The width of the display's picture.")] = 940,
    height_mm: Annotated[float, options.number(20, 20_000, "Its height.")] = 530,
    web: options.Web = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace the config in use, and keep it as NAME.previous.")
    ] = False,
) -> None:
    """Write a starting config from the cameras and ports that are plugged in."""
    in_use = places.find_config() if replace else None
    out, hardware = out or in_use or places.user_config(), Hardware()
    if out.exists() and not replace:
        raise InputError(f"{out} exists already. Edit it, give --replace, or give another --out.")
    refuse_held([*hardware.devices()])
    text = starting_config(hardware, Surface(width_mm=width_mm, height_mm=height_mm), web or _page_of(out))
    parse_config(text, out)
    make_parent(out)
    save(out, text.encode(), Contents.CONFIG)
    log.info("Wrote %s. Check the surface's size and the output in it, then run `twintouch doctor`.", out)


def _page_of(config: Path) -> str | None:
    """A table with no screen must not lose its page. A config that is broken is being replaced anyway."""
    with contextlib.suppress(InputError):
        return load_config(config).daemon.web
    return None


def gadget(
    user: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who will run twintouch; else whoever called sudo.")
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take the gadget away again.")] = False,
) -> None:
    """Prepare this board's USB device port for `--output usb`, until the next boot. It needs root."""
    system.require_linux("A USB gadget", "use the output serial, or tuio over the network")
    if not disk.is_root():
        raise InputError("Only root can change USB gadgets. Run: sudo twintouch gadget")
    user = user or os.environ.get("SUDO_USER", "root")
    try:
        if remove:
            Gadget().remove()
        else:
            Gadget().prepare(user)
            log.info("Ready. As %s, try it: twintouch send-test --output usb", user)
    except OSError as error:
        raise RunError(f"Cannot change the USB gadget: {error}. Stop any tracker that uses it.") from error
