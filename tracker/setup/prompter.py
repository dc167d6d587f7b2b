"""Shows a course on the page, one exercise at a time, and has it filmed. No touch is sent meanwhile."""

from collections.abc import Callable, Sequence

from tracker.data.conditions import CameraState
from tracker.runtime.loop import Loop
from tracker.setup.exercises import Exercise
from tracker.setup.guide.reel import Reel
from tracker.setup.guide.screen import Screen
from tracker.teaching.prompts import Prompt
from tracker.types import FrameSet, Size

LONGEST_PAUSE_S = 120  # the table is dead meanwhile
LONGEST_STEP_S = 0.25  # a clock may jump


class Prompter:
    """The film begins with the `reel`, and has no pauses. `on_end` is told why it ended early, if it did."""

    def __init__(
        self,
        loop: Loop,
        course: Sequence[Exercise],
        screen: str,
        reel: Reel,
        film: Callable[[FrameSet], None],
        on_end: Callable[[str | None], None],
    ) -> None:
        self._loop, self._film, self._on_end = loop, film, on_end
        self._config, self._t = loop.snapshot.config, loop.snapshot.update.t
        self._waiting, self._filmed_s, self._paused_s = reel.frame_sets[::-1], reel.seconds, 0.0
        self.course, self.screen, self.prompts = course, Screen(screen, self._t), list[Prompt](reel.prompts)
        self.number, self.shown_s = 0, 0.0  # of the exercise in hand, and for how long it has been shown
        self.pause: str | None = None
        loop.divert(self._process)

    @property
    def exercise(self) -> Exercise:
        return self.course[self.number]

    @property
    def share(self) -> float:
        done_s = sum(each.seconds for each in self.course[: self.number]) + self.shown_s
        return done_s / sum(each.seconds for each in self.course)

    def hear(self, screen: str, size: Size | None) -> None:
        if self.screen.name == screen:
            self.screen.report(size, None, self._t)

    def skip(self) -> None:
        if self.number + 1 < len(self.course):
            self.number, self.shown_s = self.number + 1, 0
        else:
            self.end(None)

    def end(self, why: str | None) -> None:
        self._loop.divert(None)
        self._on_end(why)

    def _process(self, frame_set: FrameSet) -> None:
        step_s, self._t = min(max(max(frame_set.times) - self._t, 0), LONGEST_STEP_S), max(frame_set.times)
        self.pause = self._reason_to_pause()
        if self._loop.snapshot.config != self._config:
            self.end("The config was reloaded meanwhile.")
        elif self._waiting:  # one at a time, so that no frame set is slow
            self._film(self._waiting.pop())
        elif self.pause:
            self._paused_s += step_s
            if self._paused_s > LONGEST_PAUSE_S:
                self.end(self.pause)
        else:
            self.shown_s, self._paused_s, self._filmed_s = self.shown_s + step_s, 0, self._filmed_s + step_s
            self._film(frame_set._replace(times=[t - self._t + self._filmed_s for t in frame_set.times]))
            if self.shown_s >= self.exercise.seconds:
                self.prompts.append(self.exercise.prompt(max(self._filmed_s - self.shown_s, 0), self._config))
                self.skip()

    def _reason_to_pause(self) -> str | None:
        for state, faults, *_ in self._loop.snapshot.judgement.conditions:
            if state is CameraState.ABSENT and faults[0].kind != "starting":
                return faults[0].text
        return self.screen.trouble(self._t)
