"""What the background has learnt from a thing makes no touch when the thing goes."""

import cv2
import numpy as np
import pytest
from support.tables import binarizer_for, small_table, track

from tracker.detect.binarize.layout import GREY, Layout
from tracker.detect.binarize.memory import FULL_RATE, NO_HOLDS
from training import leftovers

LAMP_PX = 120, 110


def with_lamp(cover):
    """Mirror a lamp of a fingertip's size into the first camera. `cover` may then change its picture."""
    spot = cv2.GaussianBlur(cv2.circle(np.zeros((240, 320), np.uint8), LAMP_PX, 4, 110, -1), (0, 0), 0.8)
    return lambda frames, t: [cover(cv2.add(frames[0], spot), t), *frames[1:]]


def patch(grey, radius_px):
    return cv2.GaussianBlur(
        cv2.circle(np.zeros((240, 320), np.uint8), LAMP_PX, radius_px, grey, -1), (0, 0), 3
    )


COVERS = {
    "a sleeve passes": lambda frame, t: np.where(patch(9, 30) * (6 < t < 6.5), frame // 2, frame),
    "a sleeve rests": lambda frame, t: np.where(patch(9, 30) * (8 < t < 10), 14, frame).astype(np.uint8),
    "a palm dazzles": lambda frame, t: cv2.add(frame, patch(230, 28)) if 6 < t < 9 else frame,
    "a card was there first": lambda frame, t: cv2.add(frame, patch(230, 45)) if t < 9 else frame,
}


@pytest.mark.parametrize("cover", COVERS)
def test_a_lamps_reflection_that_is_uncovered_is_no_touch_and_a_finger_beside_it_is(cover):
    table = small_table(cameras=1, fps=20)
    table.tap((230, 60), t=11, seconds=0.3)

    result = track(table, spoil=with_lamp(COVERS[cover]))

    assert [each for each in result.endings() if each != "cancel"] == ["lift"]
    assert all(end - start < 0.6 for start, end in map(result.span, result.lives))


def test_a_button_that_is_pressed_most_of_the_time_never_becomes_scenery():
    table = small_table(cameras=1, fps=10)
    for n in range(10):
        table.tap((200, 130), t=1 + 3 * n, seconds=2.6)

    assert track(table).endings() == ["lift"] * 10


def test_forgetting_a_thing_digs_no_hole_in_the_background(backend):
    layout, empty = Layout.plan((60, 40), 1, 6), np.full((40, 60), 30, np.uint8)
    binarizer = binarizer_for(backend, layout)
    for frame, rate in (cv2.circle(empty.copy(), (30, 20), 3, 200, -1), FULL_RATE), (empty, FULL_RATE // 2):
        binarizer.submit(frame)
        binarizer.collect()
        binarizer.blend(NO_HOLDS, rate, 1 << 30, 2 * GREY)

    assert binarizer.background() / GREY == pytest.approx(31, abs=1)


@pytest.mark.parametrize("seed", [500_001, 500_007, 500_034, 500_220, 500_298, 500_316])
@pytest.mark.slow
def test_random_rigs_that_start_with_things_and_a_hand_on_them(seed):
    """Each of these has a reflection or a dent that a thing hides."""
    assert max(leftovers.judge(seed).bare_s, default=0) < leftovers.LONGEST_S
