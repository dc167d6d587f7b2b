"""What surrounds the loop in a command: signals, the page, a progress bar."""

import contextlib
import itertools
import logging
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import track

from tracker.cables import swapped_cables
from tracker.calibration.guide import Guide
from tracker.health import Health, health_of
from tracker.loop import Loop
from tracker.types import Shot

log = logging.getLogger(__name__)

T = TypeVar("T")


def stop_on_signals(loop: Loop) -> None:
    """From now on, a signal ends the loop between two frames, so that every touch is released."""

    def stop(*_: object) -> None:
        loop.stopping = True

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)


def check_calibration(loop: Loop) -> None:
    """Say so if the touches will be in the wrong places."""
    if not loop.rig.calibration:
        log.warning("There is no --calibration, so the pictures are laid side by side, uncorrected.")
    checked = False

    def compare_once(*_: object) -> None:
        nonlocal checked
        if not checked and len(loop.frames) == loop.rig.count:
            checked = True
            if swapped := swapped_cables(loop.rig, loop.frames):
                log.warning("%s", swapped)

    loop.watchers.append(compare_once)


def page_at(
    address: str | None, loop: Loop, guide: Guide | None = None, health: Callable[[], Health] | None = None
) -> contextlib.AbstractContextManager[object]:
    if address is None:
        return contextlib.nullcontext()
    from tracker.web.server import Server  # aiohttp takes a second to load on a small board
    from tracker.web.service import Service

    return Server(address, Service(loop, guide, health or (lambda: health_of(loop))))


def with_progress(items: Iterable[T], total: int | None, doing: str) -> Iterable[T]:
    if not sys.stderr.isatty():
        return items
    return track(items, doing, total or None, console=Console(stderr=True), transient=True)


def until(seconds: float | None, shots: Iterable[Shot]) -> Iterator[Shot]:
    return itertools.takewhile(lambda shot: seconds is None or max(shot.times) <= seconds, shots)
