"""Calibration on running cameras, for the terminal and the page alike. The board gets no touch meanwhile."""

import threading
import time
from collections.abc import Callable
from typing import Literal

from tracker.calibration.file import Calibration
from tracker.calibration.keeping import Keeper, describe
from tracker.calibration.solve import Result
from tracker.calibration.targets import Grid
from tracker.errors import InputError, RunError
from tracker.runtime.guide.session import LIVE_HOLD_S, Session
from tracker.runtime.loop import Loop
from tracker.types import FrameSet

GIVE_UP_S = 60
SKIP_S = 12  # a target that takes no press for this long is on a bracket, or in a lamp's reflection

Phase = Literal["idle", "touching", "fitting", "done", "failed", "cancelled"]


class Guide:
    """Leads a person from target to target. Call its methods on the loop's thread."""

    session: Session

    def __init__(self, loop: Loop, keeper: Keeper, use: Callable[[Calibration], None] | None = None):
        self._loop, self._keeper, self._use = loop, keeper, use or loop.recalibrate
        self.phase: Phase = "idle"
        self.messages: list[str] = []
        self.result: Result | None = None
        self.on_change: Callable[[], None] = lambda: None
        self._active_at = self._shown_at = 0.0

    @property
    def target(self) -> int | None:
        """The index of the target to touch now."""
        return self.session.target if self.phase == "touching" else None

    @property
    def running(self) -> bool:
        return self.phase in ("touching", "fitting")

    def start(self, grid: Grid) -> None:
        if self.running:
            raise InputError("A calibration is running. Cancel it first.")
        self._keeper.check()
        now = self._loop.snapshot
        self.session, self.result = Session(now.config, grid, now.backend, LIVE_HOLD_S, guided=True), None
        self._loop.relearn()
        self._loop.divert(self._process)
        self._enter("touching")

    def undo(self) -> None:
        if self.phase == "touching":
            self.session.undo()
            self._enter("touching")

    def cancel(self) -> None:
        if self.running:
            self._enter("cancelled", ["Calibration was cancelled. Nothing has changed."])

    def _process(self, frame_set: FrameSet) -> None:
        if self.phase != "touching":
            return
        session, notes, now = self.session, len(self.session.notes), time.monotonic()
        if session.process(frame_set):
            self._go_on(session.notes[notes:])
        elif now - self._active_at > GIVE_UP_S:
            self._enter("failed", [f"No target was touched for {GIVE_UP_S} s. Nothing has changed."])
        elif now - self._shown_at > SKIP_S * (1 if session.presses else 3):  # walking to the table takes time
            active_at, name = self._active_at, session.grid.name(session.target)
            session.skip()
            self._go_on([f"Saw no touch on {name}, so it is left out."])
            self._active_at = active_at

    def _go_on(self, messages: list[str]) -> None:
        if self.session.complete:
            self._enter("fitting")
            threading.Thread(target=self._fit, args=(self.session,), name="fit", daemon=True).start()
        else:
            self._enter("touching", messages)

    def _fit(self, session: Session) -> None:
        """On its own thread, since a small board takes longer than the watchdog allows."""
        outcome: Result | InputError
        try:
            outcome = session.finish()
        except InputError as error:
            outcome = error
        self._loop.ask(lambda: self._conclude(session, outcome))

    def _conclude(self, session: Session, outcome: Result | InputError) -> None:
        if session is not self.session or self.phase != "fitting":
            return
        if isinstance(outcome, InputError):
            self._enter("failed", [str(outcome)])
            return
        self.result, messages = outcome, describe(outcome, self._loop.snapshot.config)
        try:
            messages += self._keeper.keep(outcome)
            self._use(outcome.calibration)
        except (InputError, RunError) as error:
            self._enter("failed", [*messages, str(error)])
        else:
            self._enter("done", messages)

    def _enter(self, phase: Phase, messages: list[str] | None = None) -> None:
        self.phase, self.messages = phase, messages or []
        self._active_at = self._shown_at = time.monotonic()
        if not self.running:
            self._loop.divert(None)
        self.on_change()
