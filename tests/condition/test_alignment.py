"""Verdicts from scripted surveys."""

from types import SimpleNamespace

import numpy as np
import pytest

from tracker.condition import alignment
from tracker.condition.survey import Survey
from tracker.config import Camera, Surface
from tracker.geometry.correction import NO_CORRECTION, SamplePoints
from tracker.geometry.mapping import tiled

GOOD = Survey(NO_CORRECTION, doubt_mm=0.3, certainty=1, agreeing=4, spread=0.8, share=1)
POOR = GOOD._replace(doubt_mm=1.0)


@pytest.mark.parametrize(
    ("later", "placed"),
    [([POOR, POOR, GOOD], False), ([GOOD._replace(spread=0.03)] * 3, False), ([GOOD] * 3, True)],
    ids=["one lucky survey", "one cluster, as of hot pixels", "three good ones"],
)
def test_a_camera_that_could_not_be_placed_is_not_cleared_by_luck(later, placed):
    surveys, surface = iter([POOR] * 4 + later), Surface(width_mm=470, height_mm=350)
    points = SamplePoints(tiled(surface, Camera(), (320, 240), 0, 1), surface)
    camera = alignment.Alignment(
        SimpleNamespace(span_px=np.array([320, 240]), bare=("top left",)), points, True
    )
    for t in range(4):
        camera.check(next(surveys), NO_CORRECTION, t)
    assert camera.unmarked

    for t in range(4, 7):
        camera.check(next(surveys), NO_CORRECTION, t)

    assert (camera.watched, camera.unmarked) == (placed, not placed)
