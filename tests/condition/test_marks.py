"""The page's Aim step asks for marks before there is a calibration."""

import numpy as np
import pytest

from tracker.config import Config
from tracker.detect.binarize.native import NativeBackend
from tracker.geometry.rig import Rig
from tracker.pipeline import Pipeline
from tracker.preview.stills import take_stills
from tracker.setup.meters import corners_to_mark
from tracker.types import FrameSet


@pytest.mark.parametrize(
    ("tapes_px", "camera", "corners"),
    [
        ([], {}, ["top left", "top right", "bottom left", "bottom right"]),
        ([(20, 20)], {}, ["top right", "bottom left", "bottom right"]),
        ([(20, 20)], {"rotation": 180}, ["top left", "top right", "bottom left"]),
        ([], {"ignore": [(0, 0, 1, 0.3)]}, ["top left", "top right", "bottom left", "bottom right"]),
        ([(20, 20), (300, 20), (20, 220), (300, 220)], {}, []),
    ],
)
def test_the_bare_corners_of_the_upright_picture(tapes_px, camera, corners):
    config = Config(surface={"width_mm": 470, "height_mm": 350}, camera=[camera])
    pipeline, random = Pipeline(Rig(config), NativeBackend()), np.random.default_rng(1)
    for n in range(20):
        frame = random.normal(30, 2, (240, 320)).astype(np.uint8)
        for x, y in tapes_px:
            frame[y - 4 : y + 4, x - 4 : x + 4] += 60
        trace = pipeline.process(FrameSet([frame], [n / 10]))

    still = take_stills(pipeline, {0: frame}, {0: trace})[0]

    assert list(corners_to_mark(still)) == corners
    (condition,) = pipeline.feedback.judgement.conditions
    assert "unmarked" not in {each.kind for each in condition.faults}  # only a calibration can be spoilt
