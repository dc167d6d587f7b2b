"""Whether the table still looks as it did in its lesson."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tracker.calibration.lesson_file import Lesson, Look, Note
from tracker.config import Config
from tracker.data.conditions import CameraState, Judgement
from tracker.detect.binarize.native import NativeBackend
from tracker.geometry.light_settings import light_of
from tracker.pipeline import Pipeline, Trace
from tracker.teaching.study import Study

OTHER_LIGHT = 1.7  # times as much, or as little: a lesson is also shown at 0.6 of its light
DARK_GREY = 12  # below this, a ratio of greys is noise
OTHER_LENS = 1.2  # a lesson is also shown with hands that are this much larger or smaller
SETTLED = 40  # frame sets, after which every camera has its background


class Glance(NamedTuple):
    """What one picture says of a camera's lens and light."""

    pitch_mm: float  # of a pixel of its frame
    empty_grey: float


def glance_at(trace: Trace, camera: int) -> Glance:
    view, grid = trace.decoded.pictures[camera].view, trace.detections[camera].grid
    grey = float(np.median(grid.background)) / grid.per_grey
    is_dark = trace.judgement.rig.config.detection.polarity == "dark"
    pitch_mm = float(np.median(view.pitch_mm[::8, ::8])) / view.scale
    return Glance(round(pitch_mm, 4), round(max(255 - grey if is_dark else grey, 0), 1))


def glances_of(traces: Mapping[int, Trace], now: Judgement) -> dict[int, Glance]:
    """Return one for each camera that is tracking, from the last trace in which it was observed."""
    tracking = (n for n, each in enumerate(now.conditions) if each.state is CameraState.TRACKING)
    return {camera: glance_at(traces[camera], camera) for camera in tracking if camera in traces}


def looks_of(study: Study, config: Config) -> tuple[Look, ...]:
    """`config` is the table's, which says how its cameras were exposed."""
    take, greys = study.take, study.finger_greys
    pipeline, looks = Pipeline(take.settings.rig(), NativeBackend()), dict[int, Look]()
    config = config.with_detection(polarity=take.settings.config.detection.polarity)
    for n, frame_set in enumerate(take.frame_sets):
        if n > SETTLED and len(looks) == len(frame_set.frames):
            break
        for camera in (trace := pipeline.process(frame_set)).detections:
            looks[camera] = Look(
                **glance_at(trace, camera)._asdict(),
                finger_grey=greys[camera],
                light=light_of(config, camera, live=False),
            )
    return tuple(each for _, each in sorted(looks.items()))


def stale_line(lesson: Lesson | None, config: Config, glances: Mapping[int, Glance]) -> str | None:
    change = _change(note, config, glances) if (note := lesson and lesson.in_use) else None
    return change and f"The lesson is stale. {change} Teach the table again."


def _change(note: Note, config: Config, glances: Mapping[int, Glance]) -> str | None:
    if note.polarity != config.detection.polarity:
        return f"It was taught on {note.polarity} fingers, so it is not used."
    for camera, now in glances.items():
        name = f'camera "{config.camera_name(camera)}"'
        if camera >= len(note.cameras):
            return f"It was taught without {name}."
        then = note.cameras[camera]
        if not 1 / OTHER_LENS < now.pitch_mm / then.pitch_mm < OTHER_LENS:
            return f"The surface's size, or the lens or the place of {name}, has changed."
        ratio = (now.empty_grey + DARK_GREY) / (then.empty_grey + DARK_GREY)
        if not (then.light.fits(config, camera) and 1 / OTHER_LIGHT < ratio < OTHER_LIGHT):
            return f"The light of {name} has changed."
    return None
