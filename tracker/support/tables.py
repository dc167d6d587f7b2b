"""Several tables on one machine. Each is known by its config, and none gets what is another's."""

import contextlib
import hashlib
import os
from pathlib import Path

from tracker.errors import InputError
from tracker.support import places
from tracker.support.writing import linked, point_link


def own_folder(config: Path | None) -> Path:
    """Return where this table's secrets are. The first table to ask gets the state folder itself."""
    if not config:
        return _folder(Path("/"))  # a demo or a replay is no table
    first = places.state_folder() / "tables/first"
    with contextlib.suppress(OSError):
        if not (linked(first) or first).exists():
            point_link(first, config)
    return (
        places.state_folder() if (linked(first) or first).resolve() == config.resolve() else _folder(config)
    )


def remember(config: Path | None, calibration: Path | None) -> None:
    """Note that they go together. Without the note, a command will ask."""
    with contextlib.suppress(OSError):
        if config and calibration:
            point_link(_folder(config) / "calibration", calibration)


def remembered(config: Path | None) -> Path | None:
    return linked(_folder(config) / "calibration") if config else None


def calibration_of(config: Path | None) -> Path:
    """Return that of a table whose daemon is not there to say. The usual one may be another table's."""
    if known := remembered(config):
        return known
    usual, configs = places.calibration_for(config), (places.user_config(), places.SERVICE_CONFIG)
    is_usual = not config or config.resolve() in [each.resolve() for each in configs]
    if is_usual or not (os.access(usual, os.F_OK) or places.find_config()):
        return usual
    raise InputError(
        f"Nothing says which calibration goes with {config}, and {usual} may be another table's. "
        "Name it with --calibration."
    )


def _folder(config: Path) -> Path:
    digest = hashlib.sha256(os.fsencode(config.resolve())).hexdigest()[:12]
    return places.state_folder() / "tables" / digest
