"""One pass over the targets, from the first press to the finished calibration."""

import math
from collections.abc import Iterable

from tracker.calibration.plan import Plan
from tracker.calibration.presses import Press, faintest
from tracker.calibration.solve import Result, Solver
from tracker.detect.binarize.binarizer import Backend
from tracker.setup.guide.press_finder import PressFinder
from tracker.types import FrameSet

RECORDED_HOLD_S = 0.2  # a recording may have mere taps
LIVE_HOLD_S = 0.5  # the screen shows when it is enough, so it can ask for more
SAME_PLACE_CORES = 2  # a press this near the one before is the same target again
ALWAYS, NEVER = (-math.inf, math.inf), (math.inf, -math.inf)


class Session:
    """Collects a press for each target of a plan."""

    def __init__(self, plan: Plan, backend: Backend, hold_s: float, guided: bool) -> None:
        self.plan, self.targets_mm = plan, plan.grid.targets_mm(plan.config.surface)
        self._solver, self.finder = Solver(plan), PressFinder(plan.config, backend, hold_s)
        self._guided, self._hold_s = guided, hold_s
        self.presses: list[Press] = []
        self.step = 0  # how far along the plan's order it is
        self.notes: list[str] = []
        self.shown = ALWAYS  # when the present target is known to have been in its place
        self._t, self._counts_from = 0.0, -math.inf

    @property
    def complete(self) -> bool:
        return self.step >= len(self.plan.order)

    @property
    def target(self) -> int:
        """The one to touch now. A recording may have more presses than targets."""
        return self.step if self.complete else self.plan.order[self.step]

    def process(self, frame_set: FrameSet) -> bool:
        """Return whether this frame set ended a press."""
        self._t = max(frame_set.times)
        return self._add(self.finder.process(frame_set))

    def move(self, steps: int) -> None:
        """Skip or go back. A press that has begun was aimed at another target."""
        self.step = max(self.step + steps, 0)
        self.disregard()
        self._solver.skipped.discard(self.target)
        if self.presses and not self.complete and self.presses[-1].asked == self.target:
            self.presses.pop()

    def skip(self, on_purpose: bool) -> None:
        if on_purpose:
            self._solver.skipped.add(self.target)
        self.move(1)

    def disregard(self) -> None:
        """Count no press that has begun."""
        self._counts_from = self._t

    def finish(self) -> Result:
        if not self._guided:
            self._add(self.finder.flush())
        result = self._solver.solve(self.presses, self.finder.empty_views(), self._guided)
        return result._replace(notes=self.notes + result.notes)

    def _add(self, press: Press | None) -> bool:
        if press is None or press.start <= self._counts_from:
            return False
        if press.strength < faintest(each.strength for each in self.presses):
            return False
        if self.presses and press.is_at_once_with(self.presses[-1]):  # a camera was late to see the lift
            for camera, spot in press.spots.items():
                self.presses[-1].add(camera, spot)
            return False
        if self.shown[0] > press.end - self._hold_s / 2 or self.shown[1] < press.start:
            return False
        if self.presses and _same_place(press, self.presses[-1]):
            asked = self.presses.pop().asked
            self.step = self.plan.order.index(asked) if asked in self.plan.order else asked
            self.notes.append(f"Took the second of two touches on {self.plan.grid.name(asked)}.")
        press.asked, self.step = self.target, self.step + 1
        self.presses.append(press)
        return True


def calibrate_recorded(frame_sets: Iterable[FrameSet], plan: Plan, backend: Backend) -> Result:
    session = Session(plan, backend, RECORDED_HOLD_S, guided=False)
    for frame_set in frame_sets:
        session.process(frame_set)
    return session.finish()


def _same_place(a: Press, b: Press) -> bool:
    shared = [(a.spots[camera], b.spots[camera]) for camera in a.spots.keys() & b.spots.keys()]
    return bool(shared) and all(math.dist(p[:2], q[:2]) < SAME_PLACE_CORES * p.core_px for p, q in shared)
