"""`report`. It loads little, since the seconds that the daemon keeps are running out."""

import logging

from tracker.cli import options
from tracker.cli.zips import Archive, check_name, save_archive
from tracker.daemon.control import ask
from tracker.errors import RunError
from tracker.support.contents import Contents

log = logging.getLogger(__name__)


def report(file: Archive, config: options.Table = None) -> None:
    """Save the running daemon's version, status, log, settings and last seconds, with no secret."""
    check_name(file, Contents.REPORT)
    if not (answer := ask("report", config, timeout_s=None)):
        raise RunError("No daemon is running. `twintouch doctor` and `journalctl -u twintouch` may say why.")
    save_archive(file, answer["file"], Contents.REPORT)
    log.info("Wrote %s. It shows what the cameras saw. To play it: twintouch replay %s", file, file)
