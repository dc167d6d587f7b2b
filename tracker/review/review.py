"""A recording's likely faults, each with its reason. Counts that the user gives make them surer."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from tracker.calibration.lesson_file import Marks
from tracker.review.hindsight import likely_strokes
from tracker.review.history import History
from tracker.review.moments import Moment, moments_of
from tracker.review.reasons import reason_for
from tracker.support.words import counted
from tracker.teaching.marks import marks_of
from tracker.teaching.prompts import Prompt
from tracker.teaching.strokes import Span, read_prompts
from tracker.teaching.words import marks_text


class Review(NamedTuple):
    """Its moments are in order."""

    history: History
    moments: list[Moment]
    marks: Marks | None  # against the counts, if there are any
    doubted: list[Prompt]  # counts that the pictures contradict
    stale: str | None = None  # why the lesson does not suit this recording

    def as_json(self) -> dict[str, Any]:
        width_mm, height_mm = (surface := self.history.config.surface).width_mm, surface.height_mm
        return {
            "stray": self.marks and self.marks.stray,
            "right": self.marks and round(self.marks.share_right, 4),
            "moments": [
                {
                    "t": round(each.start, 3),
                    "until": round(each.end, 3),
                    "x": round(each.place_mm.real / width_mm, 4),
                    "y": round(each.place_mm.imag / height_mm, 4),
                    "kind": each.kind,
                    "reason": each.reason,
                }
                for each in self.moments
            ],
        }

    def summary(self) -> list[str]:
        kinds, times = [each.kind for each in self.moments], self.history.seen.times
        touches = counted(len(self.history.lives), "touch")
        faults = ", ".join(counted(kinds.count(each), each) for each in ("miss", "ghost", "break"))
        return [
            *self.history.faults,
            f"{touches} in {times[-1] - times[0]:.0f} s. Likely faults: {faults}.",
            *([f"Against the counts: {marks_text(self.marks)}."] if self.marks else []),
            *(f"The pictures do not bear out --fingers {each}." for each in self.doubted),
            *([self.stale] if self.stale else []),
        ]


def review_of(history: History, counts: Sequence[Prompt] = ()) -> Review:
    moments = moments_of(history.lives, likely_strokes(history.seen))
    moments = [each for each in moments if not each.is_cut_short(history.seen.times)]
    readings = read_prompts(history.seen, counts)
    for span in (span for each in readings if not each.objection for span in each.spans):
        lives = [
            part for each in history.lives if len((part := each.during(span.start, span.end)).points) > 1
        ]
        moments = [each for each in moments if each.end < span.start or span.end < each.start]
        moments += moments_of(lives, span.strokes)
    told = [Span(each.start, each.end, each.fingers) for each in counts]
    return Review(
        history,
        [
            each._replace(reason=reason_for(each, history))
            for each in sorted(moments, key=lambda each: each.start)
        ],
        marks_of(history.seen.touches, told) if told else None,
        [each.prompt for each in readings if each.objection],
    )
