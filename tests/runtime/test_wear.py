"""A camera's slow decline, against its calibration."""

import cv2
import pytest
from support.tables import calibration_of, knocked, small_table

from tracker.config import Config
from tracker.detect.binarize.native import NativeBackend
from tracker.output.outputs import Outputs
from tracker.runtime.loop import Loop
from tracker.settings import Settings
from tracker.types import FrameSet

PITCH_MM = 1.6


def reading(spoil=lambda frame: frame, strength=1):
    table = small_table(cameras=1, fps=5)
    for n in range(8):
        table.press((60 + 50 * n, 130), strength=strength).hold(1.2).lift()
    loop = Loop(Settings(calibration=calibration_of(table)), NativeBackend(), Outputs(Config()))
    loop.run(FrameSet([spoil(frames[0])], [t]) for frames, t in table.shots())
    return loop.wear.of(0)


@pytest.mark.parametrize("shift_px", [0, 1.5])
def test_a_table_that_is_as_it_was_reads_so(shift_px):
    contrast, brightness, blur_mm = reading(lambda frame: knocked(frame, shift_px))

    assert (contrast, brightness) == pytest.approx((1, 1), abs=0.2) and blur_mm < 1.5


def test_each_reading_follows_its_own_cause():
    usual, dim, faint = reading(), reading(lambda frame: frame // 2), reading(strength=0.5)
    soft = reading(lambda frame: cv2.GaussianBlur(frame, (0, 0), 3))

    assert dim.brightness == pytest.approx(0.55, abs=0.05) and dim.added_blur_mm < 1.5
    assert faint.finger_contrast / usual.finger_contrast == pytest.approx(0.5, abs=0.1)
    assert faint.brightness == usual.brightness
    assert soft.added_blur_mm == pytest.approx(3 * PITCH_MM, rel=0.3)
