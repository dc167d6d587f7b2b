"""Leads a person through the course, and has the table learn from it while tracking goes on."""

import functools

from tracker.calibration.lesson_file import Lesson
from tracker.errors import InputError
from tracker.runtime.installation import Installation
from tracker.setup.errand import Errand
from tracker.setup.guide.reel import Reel
from tracker.setup.prompter import Prompter
from tracker.setup.teach.course import course_for
from tracker.teaching import lessons
from tracker.teaching.take import Filmer


class Teacher(Errand):
    """Its work is the learning."""

    def __init__(self, installation: Installation) -> None:
        super().__init__(installation)
        self._tried: Lesson | None = None
        self._loop.subscribe(self._relearn_after_an_upgrade)

    def start(self, screen: str, reel: Reel) -> None:
        """`reel` is of the calibration that is in use, or empty."""
        self._check_calibrated()
        lessons.check_room(settings := self._installation.settings, self._installation.lesson_path)
        filmer, course = Filmer(settings), course_for(self._loop.snapshot.config)
        self.prompter = Prompter(
            self._loop, course, screen, reel, filmer.add, functools.partial(self._learn, filmer)
        )
        self._enter("showing")

    def undo(self) -> None:
        if not (lesson := self._installation.settings.lesson):
            raise InputError("The table has no lesson.")
        self._work(functools.partial(lessons.undo, lesson), self._use)

    def _learn(self, filmer: Filmer, failure: str | None) -> None:
        assert self.prompter
        try:
            if failure:
                raise InputError(failure)
            take, table = filmer.take(self.prompter.prompts), self._installation
            self._work(
                functools.partial(lessons.add_take, take, table.settings, table.lesson_path), self._use
            )
        except InputError as error:
            self._enter("failed", [f"{error} Nothing has changed."])

    def _relearn_after_an_upgrade(self, *_: object) -> None:
        settings = self._installation.settings
        if settings.lesson is not self._tried and not self.running:
            self._tried = settings.lesson
            if settings.must_relearn:
                self._work(functools.partial(lessons.renew, settings), self._use)

    def _use(self, change: lessons.Change) -> list[str]:
        self._installation.use_lesson(change.lesson)
        return change.lines
