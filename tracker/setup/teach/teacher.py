"""Leads a person through the course, and has the table learn from it while tracking goes on."""

import functools
import logging
import threading
from collections.abc import Callable
from typing import Literal

from tracker.calibration.lesson_file import Lesson
from tracker.data.conditions import CameraState
from tracker.errors import InputError, RunError
from tracker.runtime.installation import Installation
from tracker.setup.guide.reel import Reel
from tracker.setup.guide.screen import Screen
from tracker.setup.teach.course import Exercise, course_for
from tracker.teaching import lessons
from tracker.teaching.apart import Apart
from tracker.teaching.learner import Progress
from tracker.teaching.take import Filmer
from tracker.types import FrameSet, Size

log = logging.getLogger(__name__)

LONGEST_PAUSE_S = 120  # the table is dead meanwhile

Phase = Literal["idle", "showing", "learning", "done", "failed", "cancelled"]


class Teacher:
    """Call its methods on the loop's thread. The board gets no touch while the prompts are shown."""

    screen: Screen

    def __init__(self, installation: Installation) -> None:
        self._installation, self._loop = installation, installation.loop
        self.phase: Phase = "idle"
        self.messages: list[str] = []
        self.pause: str | None = None
        self.course: list[Exercise] = []
        self.number, self.shown_s = 0, 0.0  # of the exercise in hand, and for how long it has been shown
        self._job: Apart[lessons.Change] | None = None
        self._tried: Lesson | None = None
        self._loop.subscribe(self._relearn_after_an_upgrade)

    @property
    def running(self) -> bool:
        return self.phase in ("showing", "learning")

    @property
    def share(self) -> float:
        """How much of the learning is done."""
        return self._job.share if self._job else 0

    def start(self, screen: str, reel: Reel) -> None:
        """`reel` is of the calibration that is in use, or empty."""
        settings, self._t = self._installation.settings, self._loop.snapshot.update.t
        if not settings.calibration:
            raise InputError("Calibrate first, so that the table knows where the dots are.")
        lessons.check_room(settings, self._installation.lesson_path)
        self._config, self._filmer, self._prompts = settings.config, Filmer(settings), list(reel.prompts)
        self._waiting, self._filmed_s = reel.frame_sets[::-1], reel.seconds
        self.course, self.screen = course_for(self._loop.snapshot.config), Screen(screen, self._t)
        self.number, self.shown_s, self._paused_s, self.pause = 0, 0.0, 0.0, None
        self._loop.divert(self._process)
        self._enter("showing")

    def hear(self, screen: str, size: Size | None) -> None:
        if self.phase == "showing" and self.screen.name == screen:
            self.screen.report(size, None, self._t)

    def skip(self) -> None:
        if self.phase == "showing":
            self._go_on()

    def cancel(self) -> None:
        if self._job:
            self._job.stop()
        elif self.phase == "showing":
            self._enter("cancelled", ["The lesson was cancelled. Nothing has changed."])

    def undo(self) -> None:
        if not (lesson := self._installation.settings.lesson):
            raise InputError("The table has no lesson.")
        self._learn(functools.partial(lessons.undo, lesson))

    def _process(self, frame_set: FrameSet) -> None:
        step_s, self._t = min(max(max(frame_set.times) - self._t, 0), 0.25), max(frame_set.times)
        self.pause = self._reason_to_pause()
        if self._installation.settings.config != self._config:
            self._enter("failed", ["The config was reloaded during the lesson. Nothing has changed."])
        elif self._waiting:  # one at a time, so that no frame set is slow
            self._filmer.add(self._waiting.pop())
        elif self.pause:
            if (paused_s := self._paused_s + step_s) > LONGEST_PAUSE_S:
                self._enter("failed", [self.pause, "Nothing has changed."])
            self._paused_s = paused_s
        else:
            self.shown_s, self._paused_s, self._filmed_s = self.shown_s + step_s, 0, self._filmed_s + step_s
            self._filmer.add(
                frame_set._replace(times=[t - self._t + self._filmed_s for t in frame_set.times])
            )
            if self.shown_s >= (exercise := self.course[self.number]).seconds:
                self._prompts.append(
                    exercise.prompt(max(self._filmed_s - self.shown_s, 0), self._loop.snapshot.config)
                )
                self._go_on()

    def _reason_to_pause(self) -> str | None:
        for state, faults, *_ in self._loop.snapshot.judgement.conditions:
            if state is CameraState.ABSENT and faults[0].kind != "starting":
                return faults[0].text
        return self.screen.trouble(self._t)

    def _go_on(self) -> None:
        if self.number + 1 < len(self.course):
            self.number, self.shown_s = self.number + 1, 0
            return
        settings, path = self._installation.settings, self._installation.lesson_path
        try:
            self._learn(functools.partial(lessons.add_take, self._filmer.take(self._prompts), settings, path))
        except InputError as error:
            self._enter("failed", [str(error)])

    def _relearn_after_an_upgrade(self, *_: object) -> None:
        settings = self._installation.settings
        if settings.lesson is not self._tried and not self.running:
            self._tried = settings.lesson
            if settings.must_relearn:
                self._learn(functools.partial(lessons.renew, settings))

    def _learn(self, work: Callable[[Progress], lessons.Change]) -> None:
        self._job = Apart(work)
        self._enter("learning")
        threading.Thread(target=self._wait_for, args=(self._job,), name="learning", daemon=True).start()

    def _wait_for(self, job: Apart[lessons.Change]) -> None:
        outcome: lessons.Change | InputError | RunError
        try:
            outcome = job.result()
        except (InputError, RunError) as error:
            outcome = error
        self._loop.ask(lambda: self._conclude(outcome))

    def _conclude(self, outcome: lessons.Change | InputError | RunError) -> None:
        self._job = None
        if isinstance(outcome, Exception):
            self._enter("failed", [str(outcome)])
        else:
            self._enter("done", outcome.lines)
            self._installation.use_lesson(outcome.lesson)

    def _enter(self, phase: Phase, messages: list[str] | None = None) -> None:
        if self.phase == "showing":
            self._loop.divert(None)
            del self._filmer, self._waiting
        self.phase, self.messages = phase, messages or []
        for each in self.messages:
            log.info("%s", each)
