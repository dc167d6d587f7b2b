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
