"""What hands do, on several kinds of table."""

import itertools

import numpy as np
import pytest
from support.tables import small_table, track

from tracker.simulator.body import Body, Pad
from tracker.simulator.gestures import corners, ten
from tracker.testing import Simulator

TABLES = {
    "usual": {},
    "30 fps": {"fps": 30},
    "120 fps": {"fps": 120},
    "top and bottom": {"split": "down"},
    "dark": {"polarity": "dark"},
    "three cameras": {"cameras": 3},
    "diffuse": {"diffuse": True},
}


@pytest.fixture(params=TABLES)
def table(request):
    return small_table(**TABLES[request.param])


def test_taps_land_within_a_millimetre_and_a_frame(table):
    corners(table)
    result = track(table)

    assert result.endings() == ["lift"] * 4
    assert result.worst_mm() < 1
    for id_, stroke in enumerate(table.strokes, 1):
        down, up = result.span(id_)
        first_shown = next(n for n in itertools.count() if n / table.fps >= stroke.start)
        assert round(down * table.fps) - first_shown <= 1
        assert up - stroke.end < 0.03 + 2 / table.fps


def test_a_swipe_over_every_seam_is_one_touch(table):
    table.press((30, 30)).hold(0.1).slide((440, 235), 1200).hold(0.1).lift()
    result = track(table)

    assert result.endings() == ["lift"]
    assert result.worst_mm() < 2.5


def test_fingers_that_touch_stay_two(table):
    fingers = {side: table.press((120 + 40 * side, 100)) for side in (-1, 1)}
    for side, finger in fingers.items():
        finger.slide((120 + 6 * side, 100), 150).hold(0.3).slide((120 + 40 * side, 100), 150).lift()
    result = track(table)

    assert result.endings() == ["lift"] * 2
    assert result.worst_mm() < 2.5


def test_fingers_that_pass_close_at_speed_keep_their_ids(table):
    first, second = table.press((60, 125)), table.press((410, 141))
    first.hold(0.1).slide((410, 125), 900).lift()
    second.hold(0.1).slide((60, 141), 900).lift()
    result = track(table)

    assert result.endings() == ["lift"] * 2
    assert result.worst_mm() < 3


def test_neighbours_tapping_in_turn_are_taps(table):
    for n in range(6):
        table.tap((120 + 20 * (n % 2), 100), t=0.5 + 0.12 * n, seconds=0.12)
    result = track(table)

    assert result.endings() == ["lift"] * 6
    assert result.worst_mm() < 1.5


def test_hovering_hands_and_palms_are_no_touches(table):
    table.hover((60, 60)).slide((400, 80), 500).lift()
    palm = table.palm((235, 150))
    table.tap((150, 120), t=palm.start + 0.2)
    palm.hold(0.5).slide((300, 160), 200).lift()
    result = track(table)

    assert result.endings() == ["lift"]
    assert result.worst_mm() < 1


def test_a_finger_that_is_covered_by_a_palm_is_cancelled(table):
    table.press((120, 130)).hold(0.403).lift()
    table.press((120, 130), t=0.903, radius_mm=35).hold(0.4).lift()

    assert track(table).endings() == ["cancel"]


@pytest.mark.parametrize("fps", [30, 60, 120])
def test_a_finger_that_grows_into_a_palm_is_cancelled(fps):
    table = small_table(fps=fps)
    table.press((120, 130)).hold(0.403).lift()
    for n in range(6):
        table.press((120, 130), t=0.903 + 0.05 * n, radius_mm=7 + 5 * n).hold(0.05 if n < 5 else 0.4).lift()

    assert track(table).endings() == ["cancel"]


def test_cameras_hand_a_finger_over_at_the_seam():
    table = Simulator()
    table.press((100, 200)).slide((840, 200), 1500).lift()

    assert track(table).cameras_of(1) == [{0}, {0, 1}, {1}]


@pytest.mark.parametrize("diffuse", [False, True])
def test_ten_fingers(backend, diffuse):
    table = Simulator(diffuse=diffuse)
    ten(table)
    result = track(table, backend)

    assert result.endings() == ["lift"] * 10
    assert result.worst_mm() < 2


def test_a_resting_finger_is_steady():
    table = small_table(noise_grey=4)
    table.press((235, 130)).hold(1.5).lift()
    result = track(table)

    assert np.std([result.place_mm(touch) for _, touch in result.lives[1]], axis=0).max() < 0.1


def test_prediction_leads_by_its_time():
    table = small_table()
    table.press((40, 130)).flick((430, 130), 600).lift()
    plain, early = (track(table, tracking={"predict_ms": ms}) for ms in (0, 10))
    x_mm = [[result.place_mm(touch)[0] for _, touch in result.lives[1][5:30]] for result in (plain, early)]

    assert np.median(np.subtract(x_mm[1], x_mm[0])) == pytest.approx(6, abs=0.3)


def test_optical_flow_keeps_the_id_of_a_sudden_flick():
    table = small_table(fps=30)
    table.press((40, 130)).hold(0.3).flick((160, 130), 750).hold(0.2).lift()

    assert track(table, tracking={"optical_flow": True}).endings() == ["lift"]


@pytest.mark.parametrize("strength", [1, 2.5])
@pytest.mark.parametrize("diffuse", [False, True])
def test_a_flat_thumb_is_one_steady_touch(strength, diffuse):
    table = small_table(diffuse=diffuse)
    table.press((120, 100), radius_mm=12, strength=strength).hold(0.3).slide((200, 140), 200).lift()
    result = track(table)

    assert result.endings() == ["lift"]
    assert result.worst_mm() < 3


def test_a_hard_press_does_not_hide_a_light_one():
    table = small_table()
    table.press((120, 100), radius_mm=6.5, strength=3).hold(1.4).lift()
    for n, at in enumerate([(150, 100), (120, 150), (40, 60)]):
        table.press(at, t=0.7 + 0.4 * n, radius_mm=4.5, strength=0.5).hold(0.2).lift()

    assert track(table).endings() == ["lift"] * 4


@pytest.mark.parametrize("diffuse", [False, True])
def test_a_fingertip_that_slowly_spreads_is_cancelled(diffuse):
    table = small_table(fps=30, diffuse=diffuse)
    finger = table.press((120, 130))
    finger.hold(2.5).lift()

    def spread(frames, t):
        finger.radius_mm = min(5.5 + 8 * max(t - 0.8, 0), 20)
        return frames

    assert track(table, spoil=spread).endings() == ["cancel"]


def test_a_scribble_keeps_its_id_at_30_fps():
    table = small_table(fps=30)
    finger = table.press((100, 100)).hold(0.2)
    for n in range(1, 12):
        finger.slide((100 + 5 * n, 100 + 70 * (n % 2)), 1100)
    finger.lift()

    assert track(table).endings() == ["lift"]


def test_taps_are_taps_before_a_slow_camera():
    table = small_table(fps=7.5)
    for n in range(4):
        table.tap((80 + 90 * n, 100), t=1.5 + 0.7 * n, seconds=0.3)

    assert track(table).endings() == ["lift"] * 4


def test_a_lift_counts_if_either_camera_sees_it():
    table = small_table()
    table.tap((235, 130), seconds=0.3)

    assert track(table, spoil=lambda frames, t: [frames[0], None] if t > 0.65 else frames).endings() == [
        "lift"
    ]


@pytest.mark.parametrize("rest_s", [0, 0.1])
def test_a_prediction_never_steps_back(rest_s):
    table = small_table()
    table.press((40, 130)).hold(0.1).slide((140, 130), 900).flick((400, 130), 900).hold(rest_s).lift()
    result = track(table, tracking={"predict_ms": 16})

    assert np.diff([result.place_mm(touch)[0] for _, touch in result.lives[1]]).min() > -0.6


@pytest.mark.parametrize(("way", "angle"), [(1, 0), (1 + 1j, 45), (1j, 90), (-1 + 1j, 135)])
@pytest.mark.parametrize("x", [100, 400], ids=["plain", "mirrored"])
def test_a_contact_has_its_size_and_angle(way, angle, x):
    table = small_table()
    pad = Pad(x + 100j, way / abs(way), 10, 6, 1)
    table._body = lambda t: Body([], [pad] * (t > 0.5), [])
    _, touch = track(table).lives[1][-1]

    assert (touch.major_mm, touch.minor_mm) == pytest.approx((20, 12), rel=0.15)
    assert abs((touch.angle - angle + 90) % 180 - 90) < 8
    assert touch._asdict()["angle"] == touch.angle and touch != touch._replace(major_mm=0)
