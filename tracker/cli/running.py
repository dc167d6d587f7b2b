"""What surrounds the loop in a command: signals, the page, a progress bar."""

import contextlib
import io
import itertools
import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import segno
from rich.console import Console
from rich.progress import Progress, track

from tracker.cli import stopping
from tracker.daemon import control
from tracker.runtime.installation import Installation
from tracker.runtime.loop import Loop
from tracker.setup.steps import SetupSteps
from tracker.support import places
from tracker.support.claims import Claims
from tracker.support.logs import SECRET
from tracker.types import FrameSet

if TYPE_CHECKING:
    from tracker.web.access import Access

log = logging.getLogger(__name__)

T = TypeVar("T")


def stop_on_signals(loop: Loop) -> None:
    """From now on, a signal ends the loop between two frames, so that every touch is released."""
    stopping.on_signals(loop.stop)


def check_calibration(loop: Loop) -> None:
    """Say so if the touches will be in the wrong places."""
    if not loop.snapshot.calibration:
        log.warning("There is no --calibration, so the pictures are laid side by side, uncorrected.")


@contextlib.contextmanager
def page_at(
    address: str | None,
    installation: Installation,
    steps: SetupSteps | None = None,
    config: Path | None = None,
) -> Iterator["Access | None"]:
    """Serve the page, if there is an address. `config` is that of the table whose secrets guard it."""
    if address is None:
        yield None
        return
    from tracker.web.access import Access  # aiohttp takes a second to load on a small board
    from tracker.web.server import Server
    from tracker.web.service import Service

    access, socket = Access(address, config), places.socket_folder() / control.PAGE

    def link(renewing: str = "") -> control.Answer:
        access.renew(renewing)
        fingerprint = access.certificate and access.certificate.fingerprint
        return {"link": access.link, "fingerprint": fingerprint, "monitor": access.scrape_job()}

    with Server(access, Service(installation, steps)), contextlib.closing(Claims()) as claims:
        commands: dict[str, Callable[[], control.Answer]] = {
            "status": installation.health,
            "link": link,
            "new page token": lambda: link("page"),
            "new monitor token": lambda: link("monitor"),
        }
        with control.serving(Path(f"{socket}{claims.free_suffix(socket)}"), commands):
            if access.is_local or sys.stderr.isatty():
                show_link(access)
            else:  # a log is kept, and others read it
                log.info("The page is at %s, behind a token. `twintouch link` prints it.", access.address)
            yield access


def show_link(access: "Access") -> None:
    log.info("The page is at %s", access.link, extra=SECRET)
    if access.certificate:
        show_for_a_phone(access.link, access.certificate.fingerprint)


def show_for_a_phone(link: str, fingerprint: str | None) -> None:
    if sys.stderr.isatty():
        segno.make_qr(link).terminal(text := io.StringIO(), compact=True)
        log.info("%s", text.getvalue().rstrip("\n"), extra=SECRET)
        if fingerprint:
            log.info(
                "The table signs its own certificate, so a browser warns once: choose Advanced, and go on.\n"
                "Its SHA-256 is %s.",
                fingerprint,
            )


def with_progress(items: Iterable[T], total: int | None, doing: str) -> Iterable[T]:
    if not sys.stderr.isatty():
        return items
    return track(items, doing, total or None, console=Console(stderr=True), transient=True)


@contextlib.contextmanager
def progress_bar(doing: str) -> Iterator[Callable[[float], None]]:
    """Yield what takes the share that is done."""
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(doing, total=1)
        yield lambda share: bar.update(task, completed=share)


def until(seconds: float | None, frame_sets: Iterable[FrameSet]) -> Iterator[FrameSet]:
    return itertools.takewhile(
        lambda frame_set: seconds is None or max(frame_set.times) <= seconds, frame_sets
    )
