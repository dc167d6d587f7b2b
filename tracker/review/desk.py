"""One recording under review: playing it, the user's marks, and teaching from them."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from tracker.calibration.lesson_file import Lesson
from tracker.errors import InputError, RunError
from tracker.review.album import Album
from tracker.review.counts import Mark, counts_for
from tracker.review.excerpt import Excerpt
from tracker.review.history import history_of
from tracker.review.review import Review, review_of
from tracker.settings import Settings
from tracker.support.words import counted
from tracker.teaching import lessons
from tracker.teaching.learner import Progress, part
from tracker.teaching.prompts import Prompt
from tracker.teaching.staleness import stale_line
from tracker.teaching.study import has_fingers
from tracker.teaching.take import film

MOST_MARKS = 200


class Desk:
    """With `is_shown`, it keeps the pictures. `lesson` is where the marks are taught to."""

    review: Review
    album: Album

    def __init__(
        self, excerpt: Excerpt, settings: Settings, told: Sequence[Prompt], lesson: Path, is_shown: bool
    ) -> None:
        self._excerpt, self._settings, self._told, self._is_shown = excerpt, settings, told, is_shown
        self.lesson, self.marks, self.counts = lesson, list[Mark](), list[Prompt]()
        self._untaught, self.takes = told, 0  # that were added here, and may be undone
        self.before: Review | None = None  # the last lesson
        self.share: float | None = None  # of the teaching, while it runs
        self.messages: list[str] = []
        self.edition = 0  # it rises with each change

    @property
    def flags(self) -> str:
        """Those of the marks, or else those that were last told or taught."""
        return " ".join(f"--fingers {each}" for each in self.counts or self._told)

    def play(self, progress: Progress) -> None:
        album, self._excerpt.on_progress = Album(), progress
        rig = lessons.refreshed(self._settings).rig()
        history = history_of(
            rig, self._excerpt, self._excerpt.checkpoint, album.add if self._is_shown else None
        )
        if not history.views:
            raise InputError("That part of the recording has no whole frame. Check --start.")
        first, last = history.seen.times[0], history.seen.times[-1]
        if outside := [each for each in self._told if each.start > last or each.end < first]:
            raise InputError(
                f"--fingers {outside[0]} is not within {first:.1f} to {last:.1f} s. Those are seconds."
            )
        stale = stale_line(self._settings.lesson, history.config, history.glances)
        self.review, self.album = review_of(history, self._told)._replace(stale=stale), album

    def mark(self, mark: Mark, is_kept: bool) -> None:
        """It replaces any other mark on that contact."""
        self._refuse_if_busy()
        others = [each for each in self.marks if not each.is_about(mark.points)]
        if len(others) >= MOST_MARKS:
            raise InputError(f"There are {MOST_MARKS} marks. Teach from them first.")
        self.marks = others + [mark] * is_kept
        self.counts, self.edition = counts_for(self.review, self.marks), self.edition + 1

    def teach(self) -> None:
        self._refuse_if_busy()
        if self.marks and not self.counts:
            raise InputError("The pictures do not bear out these marks, or they are too brief. Mark others.")
        if not (counts := self.counts or self._untaught):
            raise InputError("Mark a moment first: was it a finger, or none?")
        if not has_fingers(counts):
            raise InputError(
                "A lesson needs fingers too, for a second or more. "
                "A marked one counts once the other moments of its time are marked as well."
            )
        self._in_the_background(lambda progress: self._take(counts, progress))

    def undo(self) -> None:
        self._refuse_if_busy()
        if not (self.takes and (lesson := self._settings.lesson)):
            raise InputError("Nothing has been taught here.")
        self._in_the_background(lambda _: self._untake(lesson))

    def _take(self, counts: Sequence[Prompt], progress: Progress) -> lessons.Change:
        lessons.check_room(self._settings, self.lesson)
        self._excerpt.on_progress = part(progress, 0, 5)
        take = film(self._excerpt, self._settings, counts)
        lesson, lines = lessons.add_take(
            take, self._settings, self.lesson, lambda share: progress(0.2 + 0.8 * share)
        )
        self._told, self._untaught, self.takes = counts, (), self.takes + 1
        if left := sum(not each.is_within(counts) for each in self.marks):
            lines.append(f"It left out {counted(left, 'mark')}: too brief, or not borne out by the pictures.")
        return lessons.Change(lesson, [*lines, f"Wrote {self.lesson}."])

    def _untake(self, lesson: Lesson) -> lessons.Change:
        change, self.takes = lessons.undo(lesson), self.takes - 1
        return change

    def _in_the_background(self, change: Callable[[Progress], lessons.Change]) -> None:
        def progress(share: float) -> None:
            self.share = share

        def work() -> None:
            try:
                lesson, self.messages = change(part(progress, 0, 2))
                self._settings, before = replace(self._settings, lesson=lesson), self.review.history
                self.play(part(progress, 1, 2))
                self.before, self.marks, self.counts = review_of(before, self._told), [], []
            except (InputError, RunError) as error:
                self.messages = [*(self.messages or ["The lesson is as it was."]), str(error)]
            finally:
                self.share, self.edition = None, self.edition + 1

        self.share, self.messages = 0, []
        threading.Thread(target=work, name="teaching", daemon=True).start()

    def _refuse_if_busy(self) -> None:
        if self.share is not None:
            raise InputError("It is learning. Wait for that.")
