"""A running table with its page's steps, and somebody who does as they ask."""

from support.commands import eventually
from support.tables import calibration_of, small_table
from tracker.calibration.saver import Saver
from tracker.config import Config
from tracker.detect.binarize.native import NativeBackend
from tracker.output.outputs import Outputs
from tracker.runtime.installation import Installation
from tracker.runtime.loop import Loop
from tracker.settings import Settings
from tracker.setup.steps import SetupSteps
from tracker.tools.demo.pupil import obey
from tracker.tools.pictures.targets import errors_png
from tracker.types import FrameSet

CONFIG = Config(surface={"width_mm": 470, "height_mm": 265}, camera=[{}, {}])


class Room:
    def __init__(self, folder, lesson=None):
        self.table, self.t, self.touches = small_table(fps=10), 0, []
        self.loop = Loop(
            Settings(CONFIG, calibration_of(self.table), lesson=lesson), NativeBackend(), Outputs(CONFIG)
        )
        self.steps = SetupSteps(Installation(self.loop, path := folder / "c.json"), Saver(path, errors_png))
        self.teacher, self.size, self.spoil = self.steps.teacher, (1920, 1080), lambda frames: frames
        self.loop.subscribe(lambda _, update: self.touches.extend(update.touches))

    def wait(self, seconds):
        for _ in range(round(10 * seconds)):
            self.t += 0.1
            self.steps.prompter and self.steps.prompter.hear("display", self.size)
            self.loop.take([FrameSet(self.spoil(self.table.frames(self.t)), [self.t] * 2)])

    def go_through_the_course(self, comply=True):
        self.steps.teach("display")
        self.obey(comply)

    def obey(self, comply=True):
        while prompter := self.steps.prompter:
            number = prompter.number
            self.table.strokes.clear()
            if comply:
                obey(self.table, prompter.exercise.prompt(self.t, CONFIG), self.t + 0.4)
            while self.steps.prompter and prompter.number == number:
                self.wait(0.1)

    def wait_for_the_work(self):
        eventually(lambda: self.wait(0.1) or not (self.teacher.running or self.steps.examiner.running), 120)
