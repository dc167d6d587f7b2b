"""`backup` and `restore`."""

import logging
from pathlib import Path

from tracker.cli import options
from tracker.cli.zips import Archive, check_name, save_archive
from tracker.daemon.backup import make_backup
from tracker.daemon.control import ask
from tracker.daemon.restore import restore_backup
from tracker.errors import InputError
from tracker.support import places, tables
from tracker.support.contents import Contents
from tracker.support.logs import EVERY_TIME

log = logging.getLogger(__name__)


def backup(file: Archive, config: options.Config = None, calibration: options.Calibration = None) -> None:
    """Save all that makes this table: its config, lenses, calibration, lesson and certificates."""
    if calibration and not calibration.exists():
        raise InputError(f"There is no calibration at {calibration}. Check the path.")
    config, calibration = _files(config, calibration)
    contents = Contents.BACKUP if calibration.exists() else Contents.BARE_BACKUP
    check_name(file, contents)
    save_archive(file, make_backup(config, calibration), contents)
    if calibration.exists():
        log.info("Saved %s and %s, and all that belongs to them, in %s.", config, calibration, file)
    else:
        log.warning("Saved %s in %s. It has no calibration: there is none at %s.", config, file, calibration)


def restore(file: Archive, config: options.Config = None, calibration: options.Calibration = None) -> None:
    """Put a backup in place, and have a running daemon use it. What it replaces is kept as NAME.previous."""
    config, calibration = _files(config, calibration)
    changed = restore_backup(file, config, calibration)
    tables.remember(config, calibration)
    for path in changed:
        log.info("%s %s.", "Wrote" if path.exists() else "Set aside", path, extra=EVERY_TIME)
    if not changed:
        log.info("The table's files are those of the backup already.")
    if ask("reload", config, timeout_s=None) is not None:
        log.info("The daemon was told to reload. `twintouch status` says how it is.")


def _files(config: Path | None, calibration: Path | None) -> tuple[Path, Path]:
    """What is not given is the running daemon's, or else what the table last used."""
    running = {} if config and calibration else ask("status", config) or {}
    config = config or Path(running.get("config") or places.find_config() or places.user_config())
    return config, calibration or Path(running.get("calibration") or tables.calibration_of(config))
