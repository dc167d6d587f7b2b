"""From takes to weights. A part of the newest is kept back, and the old weights stay if they do better."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tracker.calibration.lesson_file import Marks
from tracker.detect.scorer import Scorer
from tracker.geometry.rig import Rig, Taught
from tracker.teaching.examples import FORMS, examples_of
from tracker.teaching.marks import marks_of
from tracker.teaching.refit import refit
from tracker.teaching.study import Study
from tracker.teaching.watching import watch
from tracker.types import Array, Touch

KEPT_BACK = 0.25  # the end of each span
STRAY_S = 0.5  # a stray event is as bad as wrong frames for this long
SLACK_S = 0.1  # labels are a frame or two off

Progress = Callable[[float], None]  # takes the share that is done


class Outcome(NamedTuple):
    """The marks are of the part that was kept back."""

    scorer: Scorer | None  # if it is no worse
    before: Marks
    after: Marks


def learn(new: Study, earlier: Sequence[Study], old_rig: Rig, progress: Progress) -> Outcome:
    """`old_rig` is the newest take's, with the settings and the weights that are in use."""
    kept_back = [each._replace(start=each.end - KEPT_BACK * (each.end - each.start)) for each in new.spans]
    tables = [
        _examples(each, part(progress, n, 2 * len(earlier) + 2)) for n, each in enumerate([*earlier, new])
    ]
    (examples, times), rest = tables[-1], [each for each, _ in tables[:-1]]
    is_shown = ~np.any([(each.start <= times) & (times <= each.end) for each in kept_back], axis=0)
    trial = refit(np.concatenate([*rest, examples[is_shown]]), part(progress, 2, 4))
    old_touches = watch(old_rig, new.take.frame_sets).touches
    before, after = marks_of(old_touches, kept_back), marks_of(_touches(new, trial), kept_back)
    if _is_worse(after, before):
        return Outcome(None, before, after)
    final = refit(np.concatenate([*rest, examples]), part(progress, 3, 4))
    is_worse = _is_worse(marks_of(_touches(new, final), new.spans), marks_of(old_touches, new.spans))
    return Outcome(None if is_worse else final, before, after)


def relearn(studies: Sequence[Study], progress: Progress) -> Scorer:
    """These have all helped before."""
    tables = [_examples(each, part(progress, n, len(studies) + 1))[0] for n, each in enumerate(studies)]
    return refit(np.concatenate(tables), part(progress, len(studies), len(studies) + 1))


def part(progress: Progress, index: int, count: int) -> Progress:
    return lambda share: progress((index + share) / count)


def _examples(study: Study, progress: Progress) -> tuple[Array, Array]:
    found = []
    for n, form in enumerate(FORMS):
        progress(n / len(FORMS))
        found.append(examples_of(study.take, study.spans, form))
    examples, times = map(np.concatenate, zip(*found, strict=True))
    return examples, times


def _touches(study: Study, scorer: Scorer) -> list[tuple[float, list[Touch]]]:
    rig = replace(study.take.settings.rig(), taught=Taught(scorer.to_bytes(), study.finger_greys))
    return watch(rig, study.take.frame_sets).touches


def _is_worse(new: Marks, old: Marks) -> bool:
    """Both are of the same spans."""
    wrong_s = (old.share_right - new.share_right) * new.seconds
    return wrong_s + STRAY_S * (new.stray - old.stray) > SLACK_S
