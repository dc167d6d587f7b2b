"""What the demo's hands do: the gestures, or what a step of the set-up asks for."""

import itertools
import math
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from tracker.calibration.file import Calibration, save_calibration
from tracker.calibration.shown import PICTURE
from tracker.calibration.targets import Grid
from tracker.config import Markers
from tracker.output.contract import Update
from tracker.setup.guide.session import LIVE_HOLD_S
from tracker.setup.prompter import Prompter
from tracker.setup.steps import SetupSteps
from tracker.simulator.gestures import error_mm, gestures_for, palm
from tracker.simulator.script import EMPTY_S, Stroke
from tracker.simulator.table import Simulator, config_text
from tracker.support.writing import write_atomically
from tracker.tools.demo.pupil import obey
from tracker.tools.demo.table import DemoTable
from tracker.tools.demo.visitors import visitors
from tracker.tools.pictures.targets import targets_png
from tracker.tools.plan.rehearsal import calibration_table
from tracker.types import FrameSet

PRESS_S = LIVE_HOLD_S + 0.15
REACH_S = 0.3  # from one target to the next


def save_samples(folder: Path, calibration: Calibration, markers: Markers | None) -> None:
    table = Simulator()
    for gesture in gestures_for(markers):
        gesture(table)
    table.save(folder, "gestures")
    calibration_table(None).save(folder, "targets")
    write_atomically(folder / PICTURE, targets_png(Grid(), (1920, 1080)))
    write_atomically(folder / "config.toml", config_text(table).encode())
    save_calibration(calibration, folder / "calibration.json")


class DemoHands:
    """It also keeps the score of the loop that tracks it."""

    def __init__(self, steps: SetupSteps, table: DemoTable, endless: bool, exhibit: bool = False) -> None:
        self._gestures = [*gestures_for(steps.installation.settings.config.markers), *[palm] * endless]
        if exhibit:
            self._gestures = [visitors, *self._gestures[:1]]  # and then the pucks
        self.table, self._steps, self._endless = table, steps, endless
        self.errors_mm: deque[float] = deque(maxlen=10_000)
        self.presses = self.downs = self.objects = 0
        self._fingers: set[Stroke] = set()
        steps.installation.loop.subscribe(self._score)

    @property
    def _task(self) -> str:
        finder = self._steps.finder
        if self._steps.prompter:
            return "course"
        if self._steps.guide.running or finder.running:
            return finder.phase if finder.running else "targets"
        return (
            "rest"
            if self._steps.installation.hands_rest or self._steps.examiner.phase == "watching"
            else "gestures"
        )

    def frame_sets(self) -> Iterator[FrameSet]:
        table, task, busy_until = self.table, "gestures", 0.0
        for number in itertools.count():
            t = number / table.fps
            if task != self._task:
                task, busy_until = self._task, t + EMPTY_S
                table.strokes.clear()
            elif t >= busy_until:
                if number and not self._endless:
                    return
                busy_until = self._script_next(t)
            frames = table.frames_by(self._steps.installation.settings.config.camera, t)
            yield FrameSet(frames, [t] * len(frames))

    def _script_next(self, t: float) -> float:
        """Return when the hands are free again."""
        table, guide = self.table, self._steps.guide
        table.strokes.clear()
        if self._task == "gestures":
            table.now = t + EMPTY_S
            for gesture in self._gestures:
                gesture(table)
            return table.now
        if prompter := self._steps.prompter:
            return self._obey(prompter, t)
        if self._task == "finger":
            table.press((table.width_mm / 2, table.height_mm / 2), t)
            return math.inf
        if guide.target is None or guide.pause:
            return t + REACH_S
        table.tap(guide.session.targets_mm[guide.target], t, PRESS_S)
        return t + PRESS_S + REACH_S

    def _obey(self, prompter: Prompter, t: float) -> float:
        """Begin the exercise that is shown, if it is a new one."""
        if prompter.pause or not 0 < prompter.shown_s < prompter.exercise.seconds / 2:
            return t
        prompt = prompter.exercise.prompt(
            max(t - prompter.shown_s, 0), self._steps.installation.loop.snapshot.config
        )
        obey(self.table, prompt, t + REACH_S)
        return prompt.end

    def _score(self, frame_set: FrameSet, update: Update) -> None:
        if self._task != "gestures" or not self._steps.installation.settings.calibration:
            return  # with none, a finger in the overlap is two touches
        table, t = self.table, update.t
        before, self._fingers = self._fingers, set(table.fingers(t))
        self.presses += len(self._fingers - before)
        self.downs += sum(touch.state == "down" for touch in update.touches)
        self.objects += sum(each.state == "down" for each in update.things.objects or ())
        # A lift is believed only in the second frame without the finger.
        if set(table.fingers(t - 3 / table.fps)) <= self._fingers:
            errors_mm = (error_mm(table, touch, t) for touch in update.touches)
            self.errors_mm.extend(each for each in errors_mm if each is not None)
