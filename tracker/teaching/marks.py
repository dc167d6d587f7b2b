"""How right touches are. While the same fingers stay down, each that begins or ends is a stray event."""

from collections.abc import Iterable, Sequence

from tracker.calibration.lesson_file import Marks
from tracker.teaching.strokes import Span
from tracker.types import Touch

LANDING_FRAMES = 2  # at the start of a span, in which a finger may still go down


def marks_of(touches: Sequence[tuple[float, Sequence[Touch]]], spans: Iterable[Span]) -> Marks:
    seconds, stray, rights = 0.0, 0, list[bool]()
    for span in (each for each in spans if each.is_whole):
        states = [[each.state for each in some] for t, some in touches if span.start <= t <= span.end]
        seconds += span.end - span.start
        stray += sum(state != "move" for frame in states[LANDING_FRAMES:] for state in frame)
        downs = [len(frame) - frame.count("up") for frame in states]
        rights += [down == span.fingers for down in downs if down or span.fingers]
    return Marks(seconds=round(seconds, 2), stray=stray, frames=len(rights), right=sum(rights))
