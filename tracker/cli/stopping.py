"""Ctrl-C, SIGTERM and a console that closes. They end some commands, and cut the others short."""

import logging
import signal
import time
from collections.abc import Callable

from tracker.support.system import process

log = logging.getLogger(__name__)

ENDLESS = "run", "mock-board"

_received: list[int] = []
_expected = False


def on_signals(action: Callable[[], None] | None = None) -> None:
    """With no action, either raises KeyboardInterrupt."""

    def handle(number: int, _: object) -> None:
        _received.append(number)
        if not action:
            raise KeyboardInterrupt
        action()

    process.on_stop(handle)


def is_the_way_out() -> None:
    """This command goes on until it is stopped."""
    global _expected
    _expected = True


def wait() -> None:
    """Go on until stopped. On Windows, Ctrl-C would not end a wait for a lock."""
    is_the_way_out()
    while True:
        time.sleep(0.2)


def exit_status() -> int:
    """Return 0, or what a shell gives a command that a signal has ended."""
    if _expected or not _received:
        return 0
    log.error("Stopped by %s before the work was done.", signal.Signals(_received[0]).name)
    return 128 + _received[0]
