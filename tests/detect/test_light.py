"""Light, dirt and broken pictures."""

import math

import cv2
import numpy as np
import pytest
from support.tables import geometry_only, pipeline_for, small_table, track

from tracker import Tracker
from tracker.detect.binarize.layout import GREY
from tracker.simulator.table import exact_calibration
from tracker.testing import Simulator
from tracker.types import FrameSet


@pytest.fixture(params=[{}, {"fps": 30, "polarity": "dark"}, {"fps": 120, "cameras": 3}], ids=str)
def table(request):
    return small_table(**request.param)


def test_daylight_is_followed_under_a_finger(table):
    table.ambient = lambda t: 8 * t
    table.press((120, 100)).hold(4).lift()
    table.tap((120, 100))

    assert track(table).endings() == ["lift"] * 2


def test_a_lamp_makes_no_ghost_and_no_blindness(table):
    table.ambient = lambda t: 50 * (0.6 < t < 1.6)
    table.tap((120, 100), t=1)
    table.tap((300, 100), t=2)
    result = track(table)

    assert result.endings() == ["lift"] * 2
    assert result.worst_mm() < 1


def test_a_finger_that_lands_as_a_lamp_goes_on_is_not_lost(table):
    table.ambient = lambda t: 50 * (t > 1)
    table.tap((120, 100), t=1)

    assert track(table).endings() == ["lift"]


def test_mains_flicker(table):
    table.gain = lambda t: 1 + 0.06 * math.sin(math.tau * 100.3 * t)
    table.press((120, 100)).hold(1).slide((300, 150)).lift()

    assert track(table).endings() == ["lift"]


def test_a_hand_that_was_there_at_the_start_leaves_no_ghost_and_no_blind_spot(table):
    table.press((120, 100), t=0).hold(1).slide((170, 140), 200).hold(0.3).lift()
    table.tap((120, 100))
    result = track(table)

    assert result.endings() == ["lift"] * 2
    assert result.span(1)[0] < 1.3
    assert max(result.errors_mm(2)) < 1


@pytest.mark.parametrize("model", ["adaptive", "mean", "window", "median"])
def test_every_model_keeps_a_held_finger(backend, model):
    table = small_table(fps=10)
    table.press((120, 100), t=1).hold(150 if model == "adaptive" else 8).lift()
    table.tap((120, 100), t=table.now + 0.3, seconds=0.3)
    result = track(table, backend, background={"model": model, "window_s": 2, "samples": 5})

    assert result.endings() == ["lift"] * 2
    assert result.span(1)[1] >= table.strokes[0].end


@pytest.mark.slow
def test_fingers_that_rock_for_minutes_do_not_wear_the_background_away(backend):
    table = small_table(fps=10, diffuse=True)
    for x, y in ((60, 60), (90, 70), (200, 150)):
        table.press((x, y), t=2).turn((x + 3, y), 360 * 200, 200)
    pipeline = pipeline_for(table, backend)
    tracker, backgrounds = Tracker(pipeline), []
    for number in range(2000):
        touches = tracker.process(table.frames(number / 10), number / 10)
        if number in (15, 1999):
            backgrounds.append(pipeline.detector.planes()[0].background / GREY)

    assert [touch.id for touch in touches] == [1, 2, 3]
    assert (backgrounds[1] - backgrounds[0]).min() > -2


def test_what_never_stirs_is_cancelled_logged_and_absorbed(backend, caplog):
    table = small_table(fps=30)
    table.press((120, 100)).hold(3).lift()
    table.tap((120, 100), t=4.5)
    result = track(table, backend, background={"absorb_after_s": 2})

    assert result.endings() == ["cancel", "lift"]
    assert result.span(1)[1] == pytest.approx(2.5, abs=0.1)
    assert "(120, 100) mm has not stirred for 2 s" in caplog.text


TROUBLES = {
    "covered lens": lambda frame, random: np.zeros_like(frame),
    "flash": lambda frame, random: np.full_like(frame, 255),
    "noise": lambda frame, random: random.integers(0, 256, frame.shape, np.uint8),
}


@pytest.mark.parametrize("trouble", TROUBLES)
def test_whole_frame_trouble_cancels_and_starts_nothing(table, trouble):
    random = np.random.default_rng(0)
    table.press((120, 100)).hold(0.8).lift()
    table.tap((300, 100), t=3)

    def spoil(frames, t):
        return [TROUBLES[trouble](frame, random) for frame in frames] if 0.8 < t < 1.8 else frames

    assert track(table, spoil=spoil).endings() == ["cancel", "lift"]


def with_reflection(frame):
    """A lamp's, which is as large and bright as a fingertip."""
    lamp = cv2.GaussianBlur(cv2.circle(np.zeros_like(frame), (200, 60), 4, 120, cv2.FILLED), (0, 0), 1.5)
    return frame + lamp


@pytest.mark.parametrize("gain", [0, 0.2, 0.5, 2, 5, 255])
@pytest.mark.parametrize("start_s", [-1, 0.5])
def test_the_scene_is_no_finger_when_sight_returns(backend, gain, start_s):
    table = small_table(fps=30)
    table.tap((120, 100), t=1.6)

    def spoil(frames, t):
        return [
            cv2.convertScaleAbs(with_reflection(each), alpha=gain if start_s < t < 1 else 1)
            for each in frames
        ]

    assert track(table, backend, spoil).endings() == ["lift"]


@pytest.mark.parametrize(("fps", "washed_frames"), [(15, 1), (15, 6), (60, 1), (60, 24)])
@pytest.mark.parametrize("gain", [0, 5, 255])
def test_a_held_finger_is_found_when_its_camera_comes_back_badly_exposed(fps, washed_frames, gain):
    table = small_table(fps=fps, cameras=1)
    table.press((120, 100), t=0.8).hold(2.5).lift()

    def spoil(frames, t):
        since = round((t - 2) * fps)
        if t > 1.2 and since < 0:
            return [None]
        return [cv2.convertScaleAbs(frames[0], alpha=gain if 0 <= since < washed_frames else 1)]

    assert track(table, spoil=spoil).endings() == ["cancel", "lift"]


def test_a_held_finger_is_found_after_its_camera_has_come_and_gone_with_a_white_frame_each_time():
    table = small_table(fps=30, cameras=1)
    table.press((120, 100), t=0.8).hold(5).lift()

    def spoil(frames, t):
        if 1.2 < t < 5:
            return [None if round(t * 30) % 18 else frames[0] | 255]
        return frames

    assert track(table, spoil=spoil).endings() == ["cancel", "lift"]


@pytest.mark.parametrize("gain", [0.5, 5])
def test_light_that_changed_during_an_outage_is_learnt(gain):
    table = small_table(cameras=1)
    table.gain = lambda t: gain if t > 1.5 else 1
    table.press((120, 100), t=3).hold(0.3).lift()

    assert track(table, spoil=lambda frames, t: [None] if 1 < t < 2 else frames).endings() == ["lift"]


def test_compressed_video_that_looks_noise_free():
    table = small_table()
    table.press((120, 100)).slide((350, 150)).lift()

    def compress(frames, t):
        jpegs = [cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 50])[1] for frame in frames]
        return [cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE) for jpeg in jpegs]

    assert track(table, spoil=compress, calibration=geometry_only(table)).endings() == ["lift"]


def test_thresholds_follow_the_noise_of_each_part():
    table, random = small_table(cameras=1, noise_grey=1), np.random.default_rng(0)
    table.press((400, 130), t=2, strength=0.1).hold(0.3).lift()

    def noisy_left(frames, t):
        frames[0][:, :100] = np.clip(frames[0][:, :100] + random.normal(0, 4, (240, 100)), 0, 255)
        return frames

    assert track(table, spoil=noisy_left, calibration=geometry_only(table)).endings() == ["lift"]


def test_an_ignored_region_starts_no_touch():
    table = small_table(cameras=1)
    table.tap((60, 130))
    table.tap((400, 130))
    result = track(table, camera=[{"ignore": [[0, 0, 0.4, 1]]}])

    assert [round(result.place_mm(life[0][1])[0]) for life in result.lives.values()] == [400]


def test_a_fixed_threshold_overrides_the_measured_one():
    table = small_table()
    table.press((120, 100), strength=0.5).hold(0.2).lift()

    assert track(table).endings() == ["lift"]
    assert track(table, detection={"threshold": 60}).endings() == []


def bands(frame, t):
    rows = np.arange(len(frame))[:, None]
    return frame + 12 + 12 * np.sin(rows / 9 + 3060 * t)


def blind(frame, t):
    y, x = np.indices(frame.shape)
    return frame + 50 * np.clip(2 * t - 1, 0, 1) * (np.sin((x + 0.6 * y - 0.2 * t) / 3.5) > 0) * (
        abs(y - 110) < 70
    )


def hot_pixels(frame, t):
    frame[30::40, 25::50] = frame[30::40, 26::50] = 255 if t % 0.7 > 0.5 else 35
    return frame


def knock(frame, t):
    return np.roll(with_reflection(frame), (1, 2) if t > 1 else (0, 0), (0, 1))


@pytest.mark.parametrize(
    "trouble", [bands, blind, hot_pixels, knock, lambda frame, t: frame + 12 + 12 * math.sin(629 * t)]
)
def test_no_ghost_and_no_lost_tap(trouble):
    table = small_table(fps=30)
    for n in range(4):
        table.tap((70 + 107 * n, 130), t=2.2 + 0.4 * n, seconds=0.2)

    def spoil(frames, t):
        return [trouble(frame.astype(np.float32), t).clip(0, 255).astype(np.uint8) for frame in frames]

    assert track(table, spoil=spoil).endings() == ["lift"] * 4


@pytest.mark.parametrize("calibrated", [True, False])
def test_a_spot_far_dimmer_than_the_usual_finger_is_no_touch(calibrated):
    table = small_table(fps=30, noise_grey=1)
    table.tap((100, 100), seconds=0.3)
    table.press((60, 180), strength=0.12).hold(0.3).lift()
    result = track(table, calibration=None if calibrated else geometry_only(table))

    assert result.endings() == ["lift"]


def test_a_hand_that_fills_a_small_pad_is_not_taken_for_noise():
    table = Simulator(
        120, 90, cameras=1, size=(160, 120), fps=20, polarity="dark", diffuse=True, noise_grey=0.7
    )
    table.press((50, 25), 1).hold(2).lift()
    table.hover((20, 10), 1).hold(2).lift()
    pipeline = pipeline_for(table, calibration=exact_calibration(table))

    noises = [
        pipeline.process(FrameSet(frames, [t])).detections[0].grid.noise_grey for frames, t in table.shots()
    ]

    assert max(noises[10:]) < 5 * noises[10]
