"""Whether the exam tells good rigs from bad: each sits it, and is then used."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from tracker.calibration.exam_file import Certificate
from tracker.setup.exam.course import course_for
from tracker.setup.exam.marking import Sitting, mark
from tracker.teaching.take import Filmer
from tracker.types import FrameSet
from training.judging import Verdict, judge, rig_of, scene_of
from training.lessons import lesson_for, settings_of

EXAM_S, USE_S = 90, 40  # about; and of random hands afterwards
GOOD, BAD = 10, 50  # faults in a thousand touches


class Outcome(NamedTuple):
    """Only a rig that has passed is used."""

    certificate: Certificate
    afterwards: Verdict | None


def sit(seed: int) -> tuple[Outcome, Outcome]:
    """Return it untaught, and after a lesson with other hands."""
    scene = scene_of(seed, EXAM_S)
    course = course_for(rig := rig_of(scene, seed))
    starts = itertools.accumulate((each.seconds for each in course), initial=0.0)
    scene.sit(
        prompts := [each.prompt(start, rig.config) for each, start in zip(course, starts, strict=False)]
    )
    scene.seconds, filmer = prompts[-1].end, Filmer(settings_of(rig))
    shots = (
        filmer.shrunk(FrameSet(frames, [stamp] * len(frames)), 0) for _, stamp, frames, _ in scene.film()
    )
    frame_sets, sitting, outcomes = list(filter(None, shots)), Sitting(table="", made=datetime.now()), []
    for taught in dict.fromkeys([None, lesson_for(seed, EXAM_S)]):
        certificate = mark(replace(filmer.settings().rig(), taught=taught), frame_sets, prompts, sitting)
        outcomes.append(Outcome(certificate, judge(seed, USE_S, taught) if certificate.passed else None))
    return outcomes[0], outcomes[-1]


def report(pairs: Sequence[tuple[Outcome, Outcome]]) -> Iterator[str]:
    yield f"| Of {len(pairs)} rigs | Pass | Faults in a thousand | Rigs under {GOOD} | Rigs over {BAD} |"
    yield "|---|--:|--:|--:|--:|"
    for name, outcomes in zip(("Untaught", "Taught"), zip(*pairs, strict=True), strict=True):
        used = [each.afterwards for each in outcomes if each.afterwards]
        rates = [1000 * len(each.faults) / each.touches for each in used]
        rate = 1000 * sum(len(each.faults) for each in used) / max(sum(each.touches for each in used), 1)
        good, bad = sum(each < GOOD for each in rates), sum(each > BAD for each in rates)
        yield f"| {name} | {len(used)} | {rate:.0f} | {good} | {bad} |"
