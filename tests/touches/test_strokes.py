"""Whole strokes: what hides a finger, fades it or rests beside it makes no event."""

import numpy as np
import pytest
from scipy import ndimage
from support.tables import calibration_of, geometry_only, small_table, track


def sleeve(start_s, speed_px_s, width_px=50):
    """A dark band that enters the picture from the left."""

    def spoil(frames, t):
        covered = abs(np.arange(320) + width_px - speed_px_s * (t - start_s)) < width_px / 2
        return [np.where(covered, frame // 12, frame) for frame in frames]

    return spoil


@pytest.mark.parametrize("fps", [30, 60])
@pytest.mark.parametrize("diffuse", [False, True])
def test_a_finger_behind_a_sleeve_keeps_its_id_and_its_place(fps, diffuse):
    table = small_table(fps=fps, cameras=1, diffuse=diffuse)
    table.press((200, 130)).hold(2).lift()
    result = track(table, spoil=sleeve(0.8, 300))

    assert result.endings() == ["lift"]
    assert result.worst_mm() < 6


def test_a_finger_that_goes_while_it_is_hidden_is_cancelled():
    table = small_table(cameras=1)
    table.press((200, 130)).hold(1).lift()
    table.seconds = 2.5

    assert track(table, spoil=sleeve(0.8, 300)).endings() == ["cancel"]


def test_fingers_that_merge_for_a_while_keep_their_ids():
    table = small_table(fps=30, diffuse=True)
    for side in (-1, 1):
        finger = table.press((120 + 30 * side, 100), t=0.5)
        finger.slide((120 + 4.5 * side, 100), 100).hold(1).slide((120 + 30 * side, 100), 100).lift()

    assert track(table).endings() == ["lift"] * 2


@pytest.mark.parametrize("diffuse", [False, True])
def test_a_finger_that_eases_off_stays_down(diffuse):
    table = small_table(fps=30, diffuse=diffuse)
    finger = table.press((60, 130))
    finger.slide((400, 130), 250).lift()

    def ease(frames, t):
        finger.strength = 1 - 0.7 * np.exp(-(((t - 1.5) / 0.25) ** 2))
        return frames

    assert track(table, spoil=ease).endings() == ["lift"]


@pytest.mark.parametrize("gain", [0.4, 0.6, 1.6, 2.5])
@pytest.mark.parametrize("after_s", [-0.03, 0, 0.05, 0.1])
def test_a_finger_that_lands_as_the_exposure_changes_is_found(gain, after_s):
    table = small_table(fps=30)
    table.gain = lambda t: gain if t > 0.99 else 1
    table.press((120, 100), t=1 + after_s).hold(0.5).lift()

    assert track(table).endings() == ["lift"]


@pytest.mark.parametrize("calibrated", [True, False])
@pytest.mark.parametrize("finger_mm", [9.4, 12.7])
def test_a_wrong_size_in_less_light_loses_no_tap(calibrated, finger_mm):
    table = small_table(fps=30, diffuse=True)
    for n in range(4):
        table.tap((70 + 107 * n, 130))
    calibration = calibration_of(table) if calibrated else geometry_only(table)
    table.gain = lambda t: 0.55

    assert track(table, calibration=calibration, detection={"finger_mm": finger_mm}).endings() == ["lift"] * 4


def test_a_dragged_finger_that_skips_in_plain_view_stays_down():
    table = small_table(fps=30, diffuse=True)
    table.press((40, 130)).flick((420, 130), 300).lift()
    empties = np.array(table.frames(0), np.float32)

    def skip(frames, t):
        """For three frames it is above the surface, so it is dim and out of focus."""
        above = empties + 0.4 * ndimage.gaussian_filter(frames - empties, (0, 5, 5))
        return list(above.astype(np.uint8)) if 0.81 < t < 0.91 else frames

    assert track(table, spoil=skip).endings() == ["lift"]


@pytest.mark.parametrize("after_frame_s", np.arange(0, 0.033, 0.004))
def test_a_flick_keeps_its_id_whenever_it_sets_off(after_frame_s):
    table = small_table(fps=30)
    finger = table.press((40, 130), t=0.5).hold(0.3 + after_frame_s)
    for ms in range(1, 110):  # at 30 m/s², up to 2 m/s
        x_mm, speed_mm_s = finger.position(9)[0], min(30 * ms, 2000)
        finger.flick((x_mm + speed_mm_s / 1000, 130), speed_mm_s)
    finger.lift()

    assert track(table).endings() == ["lift"]


def test_a_spot_with_a_twentieth_of_a_fingers_light_is_no_touch():
    table = small_table(fps=30, noise_grey=0.4)
    table.press((120, 100), strength=0.05).hold(1.5).lift()

    assert track(table).endings() == []


@pytest.mark.parametrize("fps", [30, 60])
def test_two_fingers_that_type_side_by_side_make_taps_and_no_drag(fps):
    table = small_table(fps=fps)
    for n in range(10):
        table.tap((100 + 22 * (n % 2), 130), 1 + 0.16 * n, 0.15)

    assert track(table).endings() == ["lift"] * 10


@pytest.mark.parametrize("diffuse", [False, True])
@pytest.mark.parametrize("peeling_s", [0.1, 0.5, 1])
def test_a_palm_that_rolls_on_and_peels_off_never_clicks_and_a_finger_beside_it_does(diffuse, peeling_s):
    table = small_table(fps=30, diffuse=diffuse)
    palm = table.palm((120, 130), 1)
    palm.hold(2.5).lift()
    table.tap((120, 65), 2.1)

    def peel(frames, t):
        palm.radius_mm = 32 * np.clip(min(t - 1, 3.5 - t) / peeling_s, 0.01, 1) ** 0.5
        return frames

    assert track(table, spoil=peel).endings().count("lift") == 1


@pytest.mark.parametrize("speed_mm_s", [60, 200])
def test_a_moving_finger_keeps_its_id_behind_a_sleeve(speed_mm_s):
    table = small_table(fps=30, cameras=1)
    table.press((200 - speed_mm_s * 0.8, 130)).flick((200 + speed_mm_s, 130), speed_mm_s).lift()

    assert track(table, spoil=sleeve(0.8, 300)).endings() == ["lift"]
