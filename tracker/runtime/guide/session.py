"""One pass over the targets, from the first press to the finished calibration."""

import math
from collections.abc import Iterable

from tracker.calibration.presses import Press, faintest
from tracker.calibration.solve import Result, Solver
from tracker.calibration.targets import Grid
from tracker.config import Config
from tracker.detect.binarize.contract import Backend
from tracker.runtime.guide.finder import PressFinder
from tracker.types import FrameSet

RECORDED_HOLD_S = 0.2
LIVE_HOLD_S = 0.5
SAME_PLACE_CORES = 2  # a press this near the one before is the same target again


class Session:
    """Collects a press for each target."""

    def __init__(self, config: Config, grid: Grid, backend: Backend, hold_s: float, guided: bool) -> None:
        self.grid, self.targets_mm = grid, grid.targets_mm(config.surface)
        self._solver, self.finder = Solver(config, grid), PressFinder(config, backend, hold_s)
        self._guided = guided
        self.presses: list[Press] = []
        self.target = 0  # the one to touch now
        self.notes: list[str] = []
        self._cameras, self._t, self._undone_at = 0, 0.0, -math.inf

    @property
    def complete(self) -> bool:
        return self.target >= len(self.grid)

    def process(self, frame_set: FrameSet) -> bool:
        """Return whether this frame set ended a press."""
        self._cameras, self._t = len(frame_set.frames), max(frame_set.times)
        return self._add(self.finder.process(frame_set))

    def undo(self) -> None:
        """Forget the last press, and any that has begun: that one was aimed at the next target."""
        self.target = max(self.target - 1, 0)
        if self.presses and self.presses[-1].asked == self.target:
            self.presses.pop()
        self._undone_at = self._t

    def skip(self) -> None:
        self.target += 1

    def finish(self) -> Result:
        self._add(self.finder.flush())
        result = self._solver.solve(self.presses, self.finder.empty_views(), self._cameras, self._guided)
        return result._replace(notes=self.notes + result.notes)

    def _add(self, press: Press | None) -> bool:
        if press is None or press.start <= self._undone_at:
            return False
        if press.strength < faintest(each.strength for each in self.presses):
            return False
        if self.presses and press.is_at_once_with(self.presses[-1]):  # a camera was late to see the lift
            for camera, spot in press.spots.items():
                self.presses[-1].add(camera, spot)
            return False
        if self.presses and _same_place(press, self.presses[-1]):
            self.target = self.presses.pop().asked
            self.notes.append(f"Took the second of two touches on {self.grid.name(self.target)}.")
        press.asked, self.target = self.target, self.target + 1
        self.presses.append(press)
        return True


def calibrate_recorded(
    frame_sets: Iterable[FrameSet], config: Config, grid: Grid, backend: Backend
) -> Result:
    session = Session(config, grid, backend, RECORDED_HOLD_S, guided=False)
    for frame_set in frame_sets:
        session.process(frame_set)
    return session.finish()


def _same_place(a: Press, b: Press) -> bool:
    shared = [(a.spots[camera], b.spots[camera]) for camera in a.spots.keys() & b.spots.keys()]
    return bool(shared) and all(math.dist(p[:2], q[:2]) < SAME_PLACE_CORES * p.core_px for p, q in shared)
