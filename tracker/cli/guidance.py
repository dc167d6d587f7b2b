"""A live calibration as the terminal shows and steers it."""

import contextlib
import logging
import os
import threading
from collections.abc import Callable

from tracker.runtime.loop import Loop
from tracker.setup.guide.guide import Guide
from tracker.support.logs import EVERY_TIME
from tracker.support.system import process

log = logging.getLogger(__name__)

STDIN = 0


class Terminal:
    """Prints each step, and takes `s`, `b` and `c` from the keyboard."""

    def __init__(self, loop: Loop, guide: Guide) -> None:
        self._loop, self._guide, self._phase = loop, guide, guide.phase
        self._keys = threading.Thread(target=self._listen, name="keyboard", daemon=True)
        guide.on_change = self._show

    def _show(self) -> None:
        guide = self._guide
        if guide.phase == "touching" and self._phase != "touching":
            _say("Hold one finger on each target for half a second, then lift it.")
            _say("Hold two fingers for two seconds to skip a target, three to go back, or four to cancel.")
            _say("Or type s to skip, b to go back or c to cancel, and Enter.")
            self._start_listening()
        self._phase = guide.phase
        for message in guide.messages:
            _say(message)
        if guide.phase == "touching" and guide.pause:
            _say(f"Paused. {guide.pause}")
        elif guide.target is not None:
            grid = guide.session.plan.grid
            x_mm, y_mm = guide.session.targets_mm[guide.target]
            _say(f"Touch {grid.name(guide.target)} of {len(grid)}: {x_mm:.0f} mm across, {y_mm:.0f} mm down.")
        elif guide.phase == "fitting":
            _say("Fitting the lenses.")

    def _start_listening(self) -> None:
        if not self._keys.ident:
            process.read_in_the_background()
            self._keys.start()

    def _listen(self) -> None:
        guide = self._guide
        actions: dict[bytes, Callable[[], None]]
        actions = {b"s": guide.skip, b"b": guide.back, b"u": guide.back, b"c": guide.cancel}
        with contextlib.suppress(OSError):
            while typed := os.read(STDIN, 256):
                for word in typed.lower().split():
                    if action := actions.get(word[:1]):
                        self._loop.ask(action)


def _say(text: str) -> None:
    log.info("%s", text, extra=EVERY_TIME)
