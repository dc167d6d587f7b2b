import numpy as np
import pytest
from support.commands import twintouch

from tracker.config import Camera, Config, Surface
from tracker.detect.binarize.native import NativeBackend
from tracker.output.outputs import Outputs
from tracker.runtime.loop import Loop
from tracker.settings import Settings
from tracker.setup.first_try import FirstTry
from tracker.testing import Simulator
from tracker.types import FrameSet

SHEET = [(40, 30), (260, 30), (260, 180), (40, 180)]


def box(polarity):
    return Simulator(297, 210, cameras=1, size=(320, 240), fps=20, polarity=polarity, diffuse=True)


@pytest.mark.parametrize("polarity", ["bright", "dark"])
def test_presses_teach_how_fingers_look_and_which_way_round_the_sheet_is(polarity):
    table = box(polarity)
    loop = Loop(
        Settings(Config(surface=Surface(width_mm=297, height_mm=210), camera=[Camera()])),
        NativeBackend(),
        Outputs(Config()),
    )
    attempt, clock = FirstTry(loop, asks_for_corners=True), iter(np.arange(0, 99, 1 / table.fps).tolist())

    def press(at):
        table.tap(at, (start := next(clock)) + 0.6, 1)
        while (t := next(clock)) < start + 2:
            loop.take([FrameSet([np.rot90(table.frames(t)[0], 2)], [t])])

    for n in range(6):
        if attempt.phase == "presses":
            press((100 + 20 * n, 100))
    for corner in SHEET:
        press(corner)
    press((95, 105))

    assert attempt.phase == "drawing" and loop.snapshot.config.detection.polarity == polarity
    assert attempt.points_after(0)[5][2:] == pytest.approx((0.25, 0.5), abs=0.04)


def test_with_nobody_to_ask_for_the_size_it_says_how_to_give_it(tmp_path):
    (video,) = box("dark").save(tmp_path)

    assert "--surface 297x210" in twintouch("try", video, status=2).stderr


def test_a_mistyped_video_is_not_taken_for_a_webcam():
    assert "webcam" not in twintouch("try", "hands.mp4", "--surface", "297x210", status=2).stderr


def test_a_video_that_has_ended_is_no_failing_camera(tmp_path):
    table = Simulator(300, 200, cameras=1, size=(160, 120), fps=15)
    table.tap((100, 100), 0.5, 0.3)

    said = twintouch("try", *table.save(tmp_path), "--surface", "300x200", "--seconds", 4).stderr

    assert "has drawn 1 stroke" in said and "no frames" not in said
