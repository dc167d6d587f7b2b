"""From an exam's recording to its certificate. The same recording gives the same figures."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import Field

from tracker.calibration.exam_file import MOST_FAULTS, Certificate, Fault
from tracker.capture.recording import Recording
from tracker.errors import InputError
from tracker.geometry.rig import Rig
from tracker.pipeline import Pipeline, Trace
from tracker.preview.stills import Still, take_stills
from tracker.review.excerpt import Excerpt
from tracker.review.history import history_of
from tracker.review.reasons import reason_for
from tracker.review.review import review_of
from tracker.settings import CALIBRATION, CONFIG, load_settings
from tracker.setup.exam.advice import advice_for, doubts_for, looks_of
from tracker.setup.exam.answers import answers_to
from tracker.setup.exam.course import course_for
from tracker.setup.exam.figures import counts_of, key_of, measures_of
from tracker.support.files import Record, read_versioned
from tracker.teaching.learner import Progress
from tracker.teaching.lessons import refreshed
from tracker.teaching.prompts import Prompt, prompts_of
from tracker.types import FrameSet
from tracker.version import version

SITTING = "sitting.json"
STILL_STEP_S = 5
UNFILMED = "It came while the bare table was watched, and that is not filmed."


class Sitting(Record):
    """What its frames do not say of an exam."""

    version: Literal[1] = 1
    table: str
    made: datetime
    is_simulated: bool = False
    watched_s: float = Field(default=0, ge=0)  # for so long the bare table was watched, after the film
    ghosts: int = Field(default=0, ge=0)  # meanwhile
    places: tuple[tuple[float, float], ...] = Field(
        default=(), max_length=MOST_FAULTS
    )  # of the first of them


def mark_recording(folder: Path, progress: Progress) -> Certificate:
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give the exam's folder, which is named as its certificate is.")
    sitting = read_versioned(folder / SITTING, Sitting, "record of an exam", "Sit it again.")
    settings, excerpt = (
        refreshed(load_settings(folder / CONFIG, folder / CALIBRATION)),
        Excerpt(Recording(folder)),
    )
    excerpt.on_progress = progress
    return mark(settings.rig(), excerpt, prompts_of(folder), sitting)


def mark(
    rig: Rig, frame_sets: Iterable[FrameSet], prompts: Sequence[Prompt], sitting: Sitting
) -> Certificate:
    stills = _Stills()
    history, surface = history_of(rig, frame_sets, onlooker=stills.add), rig.config.surface
    answers = answers_to(prompts, history, review_of(history).moments)
    bare = [each for each in answers if each.prompt.ask == "bare"]
    bare_s = sitting.watched_s + sum(each.prompt.end - each.prompt.start for each in bare)
    figures = [
        *counts_of(answers, course_for(rig), bare_s, sitting.ghosts),
        *measures_of(answers, history),
    ]
    moments, touches = [one for each in answers for one in each.faults], sum(each.fingers for each in prompts)
    faults = [
        Fault(
            kind=one.kind,
            key=key_of(each.prompt.ask),
            t=round(one.start, 2),
            x=round(one.place_mm.real / surface.width_mm, 4),
            y=round(one.place_mm.imag / surface.height_mm, 4),
            reason=reason_for(one, history),
        )
        for each in answers
        for one in each.faults
    ]
    faults += [Fault(kind="ghost", key="bare", t=None, x=x, y=y, reason=UNFILMED) for x, y in sitting.places]
    looks, by_key = [*map(looks_of, stills.by_camera.values())], {each.key: each for each in figures}
    return Certificate(
        **sitting.model_dump(include={"table", "made", "is_simulated"}),
        twintouch=version(),
        is_taught=bool(rig.taught),
        surface=surface,
        passed=all(each.holds for each in figures),
        touches=touches,
        figures=tuple(figures),
        faults=tuple(faults[:MOST_FAULTS]),
        advice=tuple(advice_for(by_key, moments, looks, rig.config.detection.finger_mm, bool(rig.taught))),
        doubts=tuple(
            doubts_for(touches, len(moments), bare_s, sitting.ghosts + sum(len(each.faults) for each in bare))
        ),
    )


class _Stills:
    """Some of each camera, in which it saw a touch."""

    def __init__(self) -> None:
        self.by_camera, self._due = defaultdict[int, list[Still]](list), defaultdict[int, float](float)

    def add(self, pipeline: Pipeline, frame_set: FrameSet, trace: Trace) -> None:
        for camera, verdicts in trace.verdicts.items():
            frame, t = frame_set.frames[camera], trace.decoded.now
            if (
                frame is not None
                and t >= self._due[camera]
                and any(each.id and each.seen for each in verdicts)
            ):
                self.by_camera[camera].append(take_stills(pipeline, {camera: frame}, {camera: trace})[camera])
                self._due[camera] = t + STILL_STEP_S
