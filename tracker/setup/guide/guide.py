"""Calibration on running cameras, for the terminal and the page alike. The board gets no touch meanwhile."""

import threading
from collections.abc import Callable, Sequence
from typing import Literal

from tracker.calibration.file import Calibration, rig_of
from tracker.calibration.plan import Plan, coarseness, partial_pass, whole_pass
from tracker.calibration.saver import Saver, describe
from tracker.calibration.solve import Result
from tracker.calibration.targets import Grid
from tracker.data.conditions import CameraState
from tracker.errors import InputError, RunError
from tracker.runtime.loop import Loop
from tracker.setup.guide.note import PassNote
from tracker.setup.guide.reel import Reel
from tracker.setup.guide.screen import Screen
from tracker.setup.guide.session import ALWAYS, LIVE_HOLD_S, NEVER, Session
from tracker.types import FrameSet, Size

GIVE_UP_S = 60  # with no press: the person has left
LONGEST_PAUSE_S = 300  # the table is dead meanwhile
SKIP_S = 12  # a target that takes no press for this long is on a bracket, or in a lamp's reflection
CHORD_S = 1.5  # three times a press, so that a knuckle beside the finger is no command
CHORDS = {2: "skip", 3: "back", 4: "cancel"}  # by the number of fingers: the method that they call
LOST = "The last pass was lost: twintouch stopped before its end. Nothing of it was saved."

Phase = Literal["idle", "touching", "fitting", "done", "failed", "cancelled", "lost"]


class Guide:
    """Leads a person from target to target. Call its methods on the loop's thread."""

    session: Session

    def __init__(self, loop: Loop, saver: Saver, use: Callable[[Calibration], None]) -> None:
        self._loop, self._saver, self._use = loop, saver, use
        self._note, self._ended_with = PassNote(saver.path), loop.snapshot.calibration
        self.phase: Phase = "lost" if self._note.was_left() else "idle"
        self.messages: list[str] = [LOST] if self.phase == "lost" else []
        self.pause: str | None = None  # why no press counts now
        self.screen: Screen | None = None
        self.result: Result | None = None
        self.reel = Reel()
        self.on_change: Callable[[], None] = lambda: None
        self._t = self._active_at = self._shown_at = 0.0
        self._chord_taken = False

    @property
    def target(self) -> int | None:
        """The index of the target to touch now."""
        return self.session.target if self.phase == "touching" else None

    @property
    def running(self) -> bool:
        return self.phase in ("touching", "fitting")

    @property
    def is_outdated(self) -> bool:
        """Whether another calibration has come into use since the last pass ended."""
        return not self.running and self._loop.snapshot.calibration != self._ended_with

    def plan(self, grid: Grid, names: Sequence[str] = (), realign: bool = False) -> tuple[Plan, str | None]:
        """Return a pass for these cameras, or for all, and the reason why it will probably fail."""
        now = self._loop.snapshot
        known = [now.config.camera_name(index) for index in range(now.cameras)]
        if unknown := [name for name in names if name not in known]:
            raise InputError(f'There is no camera "{unknown[0]}". The cameras are: {", ".join(known)}.')
        plan, earlier = whole_pass(now.config, grid, now.cameras), now.calibration
        if realign or set() < set(names) < set(known):
            earlier = earlier or self._saver.stored()
            rig_of(now.config, earlier).check(now.cameras)
            cameras = [index for index, name in enumerate(known) if name in (names or known)]
            plan = partial_pass(now.config, grid, earlier, cameras, realign)
        return plan, coarseness(plan, now.cameras, earlier)

    def start(self, plan: Plan, screen: str | None = None) -> None:
        """`screen` names the page that shows the targets. With none, a fixed picture does."""
        if self.running:
            raise InputError("A calibration is running. Cancel it first.")
        self._saver.check()
        now = self._loop.snapshot
        self.session, self.result = Session(plan, now.backend, LIVE_HOLD_S, guided=True), None
        self._config, self.reel = now.config, Reel()
        self._t = now.update.t
        self.screen, self.pause = Screen(screen, self._t) if screen else None, None
        if screen:
            self._note.write()
        self._loop.divert(self._process)
        self._enter("touching")

    def hear(self, screen: str, size: Size | None, target: int | None) -> None:
        if self.screen and self.screen.name == screen:
            self.screen.report(size, target, self._t)

    def hand_to(self, screen: str) -> None:
        self.screen = self.screen or Screen(screen, self._t)
        self.screen.name = screen

    def back(self) -> None:
        if self.phase == "touching":
            self.session.move(-1)
            self._enter("touching")

    def skip(self, on_purpose: bool = True) -> None:
        if self.phase == "touching":
            name = self.session.plan.grid.name(self.session.target)
            self.session.skip(on_purpose)
            self._go_on([f"Skipped {name}." if on_purpose else f"Saw no touch on {name}, so it is left out."])

    def cancel(self) -> None:
        if self.running:
            self._enter("cancelled", ["Calibration was cancelled. Nothing has changed."])

    def _process(self, frame_set: FrameSet) -> None:
        self._t = max(frame_set.times)
        if self._loop.snapshot.config != self._config:
            self._enter("failed", ["The config was reloaded during the pass. Nothing is saved."])
        if self.phase != "touching":
            return
        session, notes = self.session, len(self.session.notes)
        if (pause := self._reason_to_pause()) != self.pause:
            self.pause = pause
            self._enter("touching")
        session.shown = NEVER if pause else self.screen.shown(session.target) if self.screen else ALWAYS
        if (chord := session.finder.chord).fingers > 1 and chord.seconds > LIVE_HOLD_S / 2:
            session.disregard()  # also if they lift before they are a command
        self.reel.add(frame_set, session.finder.held_share, session.targets_mm[session.target])
        if session.process(frame_set):
            if self.screen:
                self.screen.settle()
            self._go_on(session.notes[notes:])
        elif not self._took_a_chord():
            self._mind_the_time()

    def _reason_to_pause(self) -> str | None:
        for index, (state, faults, *_) in enumerate(self._loop.snapshot.judgement.conditions):
            gone = (
                state is CameraState.ABSENT and faults[0].kind != "starting"
            )  # as each is at a pass's start
            if gone and index in self.session.plan.cameras:
                return faults[0].text
        return self.screen.trouble(self._t) if self.screen else None

    def _took_a_chord(self) -> bool:
        fingers, seconds = self.session.finder.chord
        self._chord_taken &= fingers > 0
        if self._chord_taken or self.pause or seconds < CHORD_S or fingers not in CHORDS:
            return False
        self._chord_taken = True
        getattr(self, CHORDS[fingers])()
        return True

    def _mind_the_time(self) -> None:
        active_at, patience_s = self._active_at, LONGEST_PAUSE_S if self.pause else GIVE_UP_S
        if self._t - active_at > patience_s:
            self._enter(
                "failed", [self.pause or f"No target was touched for {GIVE_UP_S} s.", "Nothing has changed."]
            )
        elif not self.pause and self._t - self._shown_at > SKIP_S * (1 if self.session.step else 3):
            in_a_corner = self.session.plan.grid.radii()[self.session.target] > 1  # a round table has none
            self.skip(on_purpose=False)  # walking to the first takes time
            self._active_at = self._active_at if in_a_corner else active_at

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
        except ValueError:  # no solution, or one that is not finite
            outcome = InputError("No mapping fits these touches. Check the grid, and their order.")
        self._loop.ask(lambda: self._conclude(session, outcome))

    def _conclude(self, session: Session, outcome: Result | InputError) -> None:
        if session is not self.session or self.phase != "fitting":
            return
        if isinstance(outcome, InputError):
            self._enter("failed", [str(outcome)])
            return
        self.result, messages = outcome, describe(outcome, self._loop.snapshot.config)
        try:
            messages += self._saver.keep(outcome)
            self._use(outcome.calibration)
        except (InputError, RunError) as error:
            self._enter("failed", [*messages, str(error)])
        else:
            self._enter("done", messages)

    def _enter(self, phase: Phase, messages: list[str] | None = None) -> None:
        self.phase, self.messages = phase, messages or []
        self._active_at = self._shown_at = self._t
        if not self.running:
            self._loop.divert(None)
            self._note.remove()
            self.reel = self.reel if phase == "done" else Reel()
            self._ended_with = self._loop.snapshot.calibration
        self.on_change()
