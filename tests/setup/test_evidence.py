"""What the Aim step has seen stays while the camera does."""

import cv2
import numpy as np
import pytest
from support.tables import pipeline_for, small_table

from tracker.preview.stills import take_stills
from tracker.setup.ticks.evidence import Evidence
from tracker.types import FrameSet

ROOM = cv2.resize(np.random.default_rng(0).integers(0, 30, (9, 12), np.uint8), (320, 240))


def touched(table, spoil=lambda frame, t: frame):
    """Return whether it has seen a finger, in each frame from the first that showed one."""
    pipeline, evidence, answers = pipeline_for(table), Evidence(), []
    for frames, t in table.shots():
        frames = [spoil(each, t) for each in frames]
        trace = pipeline.process(FrameSet(frames, [t]))
        if trace.observations and t > 0.5:
            evidence.take(take_stills(pipeline, dict(enumerate(frames)), {0: trace})[0], None, t)
            answers.append(evidence.touched)
    return answers[answers.index(True) :]


def textured(frame, t, turned_at=100):
    """A room's light on the surface. Turned over, it is another scene."""
    return cv2.add(frame, ROOM if t < turned_at else ROOM[::-1, ::-1])


@pytest.fixture
def table():
    table = small_table(cameras=1, fps=10)
    table.tap((100, 100), t=1, seconds=0.4)
    table.palm((235, 130)).hold(3).lift()
    return table


def test_a_resting_hand_is_no_new_aim(table):
    assert all(touched(table, textured))


def test_another_scene_is(table):
    assert not touched(table, lambda frame, t: textured(frame, t, turned_at=2))[-1]


def blurs_mm(spoil):
    """Return what counts as the blur while a finger is down, and long after."""
    table = small_table(cameras=1, fps=5)
    table.tap((235, 130), t=1, seconds=1)
    table.seconds, pipeline, evidence, found = 10, pipeline_for(table), Evidence(), {}
    for frames, t in table.shots():
        trace = pipeline.process(FrameSet([frame := spoil(frames[0], t)], [t]))
        evidence.take(take_stills(pipeline, {0: frame}, {0: trace})[0], "focus", t)
        found[round(t, 1)] = evidence.blur_mm
    return found[1.8], found[9.8]


def test_a_sharp_camera_stays_sharp_with_no_hand_on_the_table():
    touched_mm, later_mm = blurs_mm(lambda frame, t: frame)

    assert later_mm == touched_mm < 2.75


def test_but_not_if_its_lens_is_turned():
    assert blurs_mm(lambda frame, t: cv2.GaussianBlur(frame, (0, 0), 5) if t > 3 else frame)[1] > 2.75
