"""`Tracker`, as users' programs call it."""

import gc
import itertools
import pickle
import re
import threading
import time

import cv2
import numpy as np
import pytest
from support.commands import eventually
from support.tables import Result, pipeline_for, small_table, track

from tracker import InputError, Tracker
from tracker.calibration.adjustments import Adjustments, save_adjustments
from tracker.calibration.corrections import no_corrections, save_corrections
from tracker.calibration.file import load_calibration, save_calibration
from tracker.condition.inspector import CALM_S, FIRST_S
from tracker.detect.binarize import native
from tracker.settings import load_settings
from tracker.support.writing import fill_folder
from tracker.types import FrameSet

DAY_S = 86_400


@pytest.fixture
def table():
    table = small_table()
    table.press((100, 100)).hold(0.3).slide((130, 150), 150).hold(0.3).lift()
    return table


def test_grey_bgr_and_borrowed_frames_give_the_same_touches(table, tmp_path):
    config, calibration = table.save_settings(tmp_path)
    buffers, seen = np.zeros((2, 240, 640), np.uint8)[:, :, ::2], 0
    with (
        Tracker.open(config, str(calibration), "opencv") as plain,
        Tracker.open(config, calibration, backend="opencv") as coloured,
        Tracker.open(calibration=calibration, backend="opencv") as reusing,
    ):
        for frames, t in table.shots():
            touches, buffers[:] = plain.process(frames, t), frames
            assert coloured.process([cv2.cvtColor(each, cv2.COLOR_GRAY2BGR) for each in frames], t) == touches
            assert reusing.process(list(buffers), [t, t]) == touches
            seen += len(touches)

    assert seen and coloured.device_name == "CPU"


def test_what_was_set_on_the_page_counts(tmp_path):
    table = small_table(polarity="dark")
    table.tap((100, 100))
    _, calibration = table.save_settings(tmp_path)
    save_adjustments(Adjustments(polarity="dark"), calibration)

    with Tracker.open(calibration=calibration, backend="opencv") as tracker:
        assert Result(table, [(t, tracker.process(frames, t)) for frames, t in table.shots()]).endings() == [
            "lift"
        ]


def test_finish_cancels_what_is_down(table):
    follower = Tracker(pipeline_for(table))
    for frame_set in itertools.islice(table.shots(), 40):
        follower.process(*frame_set)

    assert [(touch.id, touch.state, touch.cancelled) for touch in follower.finish()] == [(1, "up", True)]
    assert follower.finish() == []


def test_a_frame_without_the_finger_is_no_lift(table):
    empty = table.frames(0)

    assert track(table, spoil=lambda frames, t: empty if t == 0.7 else frames).endings() == ["lift"]


def test_missing_frames_are_no_lift(table):
    assert track(table, spoil=lambda frames, t: [None] * 2 if 0.6 < t < 0.75 else frames).endings() == [
        "lift"
    ]


def test_a_silent_camera_cancels_only_its_own_touches():
    table = small_table()
    for finger in [table.press((x, 100)) for x in (30, 440)]:
        finger.hold(1).lift()
    result = track(table, spoil=lambda frames, t: [None, frames[1]] if t > 0.8 else frames)

    assert result.endings() == ["cancel", "lift"]
    assert result.span(1)[1] == pytest.approx(1.0, abs=0.02)


def with_left_frames_only(sent):
    """Track a finger that the left camera alone sees, from frame 30 to frame 270."""
    table = small_table(fps=30)
    table.press((30, 100), t=1).hold(8).lift()
    return track(table, spoil=lambda frames, t: [frames[0] if sent(round(30 * t)) else None, frames[1]])


def test_a_camera_that_comes_back_for_single_frames_holds_no_finger_down():
    result = with_left_frames_only(lambda frame: frame < 45 or frame in (120, 195))

    assert result.endings() == ["cancel"] * 3
    assert [result.span(id_)[1] for id_ in (2, 3)] == pytest.approx([4.2, 6.7], abs=0.04)


def test_a_camera_at_three_frames_a_second_is_not_taken_for_a_stalled_one():
    result = with_left_frames_only(lambda frame: frame < 10 or frame % 10 == 0)

    assert result.endings() == ["lift"]


def test_cameras_that_expose_at_different_moments():
    table = small_table(fps=30)
    table.press((30, 130)).slide((440, 130), 1000).lift()
    follower, frames = Tracker(pipeline_for(table)), []
    for (left, _), t in table.shots():
        frames.append((t + 0.015, follower.process([left, table.frames(t + 0.015)[1]], [t, t + 0.015])))

    assert Result(table, frames).endings() == ["lift"]


@pytest.mark.parametrize("jump_s", [-3600, -0.1, 25 * DAY_S])
def test_timestamps_that_jump(table, jump_s):
    table.tap((300, 100))
    follower = Tracker(pipeline_for(table))
    result = Result(
        table, [(t, follower.process(frames, t + jump_s * (t > 1))) for frames, t in table.shots()]
    )

    assert result.endings() == ["lift"] * 2
    assert result.worst_mm() < 1.5


@pytest.mark.parametrize(
    ("camera", "expected"),
    [("", (0.125, 0.2)), ("flip = true", (0.375, 0.2)), ("rotation = 90", (0.4, 0.25))],
)
def test_uncalibrated_pictures_of_different_sizes_tile_the_surface(tmp_path, camera, expected):
    (config := tmp_path / "config.toml").write_text(f"[[camera]]\n{camera}")
    frames = [np.full((400, 400), 30, np.uint8), np.full((300, 200), 30, np.uint8)]
    with Tracker.open(config, backend="opencv") as follower:
        for n in range(10):
            follower.process(frames, n / 60)
        cv2.circle(frames[0], (100, 80), 5, 150, cv2.FILLED)
        (touch,) = follower.process(frames, 10 / 60)

    assert (touch.x, touch.y) == pytest.approx(expected, abs=0.003)


@pytest.mark.parametrize("shrink", [1, 2])
def test_shrinking_moves_no_touch(table, shrink):
    assert track(table, camera=[{"shrink": shrink}] * 2).worst_mm() < 1.5


GREY = np.zeros((240, 320), np.uint8)


@pytest.mark.parametrize(
    ("frames", "t", "cause"),
    [
        ([GREY], 0, "for 2 cameras, not 1"),
        ([GREY, GREY[:100]], 0, "calibrated at 320x240 pixels, and its frames are 320x100"),
        ([GREY, GREY.astype(float)], 0, "uint8"),
        ([GREY, np.zeros((240, 320, 4), np.uint8)], 0, "grey .* or BGR"),
        ([GREY, np.broadcast_to(GREY[0, 0], (9000, 9000))], 0, "a side may be 1 to 8192"),
        ([GREY, GREY], [0], "one for each"),
        ([GREY, GREY], float("nan"), "time in seconds"),
    ],
)
def test_wrong_arguments_are_named(table, frames, t, cause):
    with pytest.raises(InputError, match=cause):
        Tracker(pipeline_for(table)).process(frames, t)


def test_what_the_stages_hand_on_can_be_stored_and_compared(table):
    pipeline = pipeline_for(table)
    traces = [pipeline.process(FrameSet(frames, [t, t])) for frames, t in itertools.islice(table.shots(), 45)]
    before = pickle.dumps(traces[39])

    assert traces[39].tracks and not re.search(rb"tracker\.(detect|touches\.(?!data))", before)
    assert pickle.loads(before).tracks == traces[39].tracks
    assert repr(pickle.loads(before)) == repr(traces[39])


def test_a_program_and_a_recording_start_with_the_stored_corrections(tmp_path):
    table, move = small_table(), np.array([[1, 0, 0.05], [0, 1, 0], [0, 0, 1]])
    table.tap((60, 130), 0.2, 0.1)  # before any look could correct it
    config, path = table.save_settings(tmp_path)
    true = load_calibration(path)
    before = true.cameras[0].model_copy(
        update={"mapping": true.cameras[0].mapping.corrected(np.linalg.inv(move))}
    )
    save_calibration(stale := true.model_copy(update={"cameras": (before, true.cameras[1])}), path)
    save_corrections(no_corrections(stale).updated({0: move}, {0: 9}), path)
    (copy := tmp_path / "copy").mkdir()
    fill_folder(copy, load_settings(config, path).files())

    with Tracker.open(copy / "config.toml", copy / "calibration.json", "opencv") as tracker:
        first = next(touch for frames, t in table.shots() for touch in tracker.process(frames, t))

    assert (first.x * 470, first.y * 265) == pytest.approx((60, 130), abs=1)


def test_cameras_on_threads_give_the_same_touches(monkeypatch):
    def lives(worth_a_thread_px):
        monkeypatch.setattr(native, "WORTH_A_THREAD_PX", worth_a_thread_px)
        table = small_table(fps=30)
        table.press((60, 130)).slide((410, 130), 800).lift()
        return track(table).lives

    in_turn = lives(1e9)

    assert lives(-1) == in_turn and len(in_turn) == 1


@pytest.mark.parametrize("until_s", [FIRST_S + CALM_S + 0.1, 9], ids=["during a look", "between looks"])
def test_a_pipeline_that_is_replaced_is_freed_at_once(backend, until_s):
    """A daemon makes too little garbage for a full collection, so a cycle would stay after each reload."""
    table = small_table(diffuse=True, fps=20)
    table.tag(7, (300, 130)).hold(0.5).lift()
    table.press((100, 100)).hold(3)
    tracker = Tracker(pipeline_for(table, backend, markers={"family": "4x4_50", "size_mm": 48}))
    for frames, t in itertools.islice(table.shots(), round(20 * until_s)):
        tracker.process(frames, t)

    def alive():
        kinds = (type(each).__name__ for each in gc.get_objects())
        return sum(each in ("Rig", "View", "Judge", "Search", "Picture") for each in kinds)

    gc.collect()
    before = alive()
    del tracker
    eventually(lambda: not any(each.name.startswith("tags") for each in threading.enumerate()))
    at_once = alive()
    gc.collect()

    assert before > at_once == alive()


def test_a_caller_that_pauses_gets_the_same_touches_and_has_the_chores_done_meanwhile():
    table = small_table(fps=30)
    table.press((60, 130)).slide((410, 130), 800).lift()
    shots, trackers = list(table.shots()), [Tracker(pipeline_for(table)) for _ in range(2)]

    def paused(shot):
        touches = trackers[0].process(*shot)
        time.sleep(0.003)
        eventually(lambda: shot is shots[0] or not trackers[0]._pipeline.chores)
        return touches

    assert list(map(paused, shots)) == [trackers[1].process(*each) for each in shots]
