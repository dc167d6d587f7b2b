"""Cameras that move, and much else that only looks like it."""

import math
from typing import NamedTuple

import cv2
import numpy as np
import pytest
from support.tables import Result, calibration_of, knocked, pipeline_for, small_table

from tracker.condition.inspector import Inspector
from tracker.condition.landmarks import CORNERS
from tracker.geometry.mount import encode_thumbnail, thumbnail_of
from tracker.types import FrameSet
from training.knocks import knock


class Verdict(NamedTuple):
    faults: list  # each with its camera
    watched: set
    realigned_mm: dict


WELL = Verdict([], {0, 1}, {})


def verdict_of(pipeline):
    _, conditions, placements, _ = pipeline.feedback.judgement
    return Verdict(
        [(fault, camera) for camera, each in enumerate(conditions) for fault in each.faults],
        {camera for camera, each in placements.items() if each.watched},
        {camera: each.realigned_mm for camera, each in placements.items() if each.realigned_mm},
    )


def judged(table, spoil, seconds=8, **settings):
    """Spoil the first camera from the second second on."""
    pipeline, frames, table.seconds = pipeline_for(table, **settings), [], seconds
    for (first, *others), t in table.shots():
        frame_set = FrameSet([spoil(first, t) if t >= 1 else first, *others], [t] * (1 + len(others)))
        frames.append((t, pipeline.process(frame_set).touches))
    return verdict_of(pipeline), Result(table, frames)


def kinds(verdict):
    return [(fault.kind, camera) for fault, camera in verdict.faults]


def with_views(table, change):
    whole = calibration_of(table)
    cameras = [each.model_copy(update={"thumbnail": change(each.empty_view())}) for each in whole.cameras]
    return whole.model_copy(update={"cameras": cameras})


@pytest.fixture
def table():
    return small_table(fps=10)


@pytest.mark.parametrize(("shift", "degrees"), [(2 + 1j, 0), (-7 + 3j, 1), (0, -2.5)])
@pytest.mark.parametrize("stored_size", [(160, 120), (64, 48)])
def test_a_knock_is_corrected_within_five_seconds(table, shift, degrees, stored_size):
    for n, at in enumerate([(30, 30), (150, 240), (400, 100)]):
        table.tap(at, t=6 + 0.5 * n, seconds=0.3)
    stored = with_views(table, lambda view: encode_thumbnail(cv2.resize(view, stored_size, interpolation=3)))

    verdict, result = judged(table, lambda frame, t: knocked(frame, shift, degrees), calibration=stored)

    assert list(verdict.realigned_mm) == [0]
    # The small view of older calibrations leaves doubt after a hard knock, and that is said.
    assert all(stored_size == (64, 48) and each.amount < 4 for each, _ in verdict.faults)
    assert result.endings() == ["lift"] * 3 and result.worst_mm() < 1.5


def test_the_reflections_of_lamps_are_no_touches_after_a_knock(table):
    def lit(frame):
        for centre in ((90, 70), (150, 170), (200, 100)):
            frame = cv2.add(frame, cv2.GaussianBlur(cv2.circle(0 * frame, centre, 4, 110, -1), (0, 0), 0.8))
        return frame

    frames = table.frames
    table.frames = lambda t: [lit(each) for each in frames(t)]
    whole = calibration_of(table)
    views = [{"thumbnail": encode_thumbnail(thumbnail_of(each))} for each in table.frames(0)]
    cameras = [each.model_copy(update=view) for each, view in zip(whole.cameras, views, strict=True)]

    verdict, result = judged(
        table,
        lambda frame, t: knocked(frame, 9 - 7j),
        4,
        calibration=whole.model_copy(update={"cameras": cameras}),
    )

    assert list(verdict.realigned_mm) == [0] and result.endings() == []


@pytest.mark.parametrize("shift", [2, 7])
def test_a_finger_stays_down_through_a_correction(table, shift):
    table.press((100, 100), 0.9).hold(6).lift()

    verdict, result = judged(table, lambda frame, t: knocked(frame, shift))

    assert verdict.realigned_mm and result.endings() == ["lift"] and result.errors_mm(1)[-1] < 1


@pytest.mark.parametrize("frames_later", range(1, 6))
def test_a_finger_that_lands_just_after_a_correction_is_not_taken_for_the_background(frames_later):
    table, landing = small_table(fps=30), math.inf
    pipeline = pipeline_for(table)
    for n in range(50):
        if n == landing:
            table.press((40, 100), t=0)
        first, second = table.frames(0)
        touches = pipeline.process(FrameSet([knocked(first, 8), second], [n / 30] * 2)).touches
        if verdict_of(pipeline).realigned_mm:
            landing = min(landing, n + frames_later)

    assert [pytest.approx((each.x * 470, each.y * 265), abs=1) for each in touches] == [(40, 100)]


def test_corrections_do_not_add_up_and_end_when_the_camera_is_back(table):
    def wander(frame, t):
        return knocked(frame, [3, 3j, -4, 0][int(t / 5)])

    at_once = judged(table, lambda frame, t: knocked(frame, -4), 5)[0].realigned_mm
    assert at_once and judged(table, wander, 14.9)[0].realigned_mm == pytest.approx(at_once, abs=0.5)
    assert judged(table, wander, 19.9)[0] == WELL


def test_it_is_only_reported_if_the_config_says_so(table):
    verdict, _ = judged(table, lambda frame, t: knocked(frame, 8), tracking={"realign": False})

    assert kinds(verdict) == [("moved", 0)] and not verdict.realigned_mm
    assert verdict.faults[0][0].amount == pytest.approx(10, abs=2)


@pytest.mark.parametrize(
    ("shift", "degrees", "sent"), [(2.5, 0, 2), (8, 0, 1), (0, 40, 1)], ids=["a little", "far", "lost"]
)
def test_a_camera_that_is_off_by_half_a_fingertip_sends_no_touch(table, shift, degrees, sent):
    table.tap((60, 130), t=6, seconds=0.3)
    table.tap((420, 130), seconds=0.3)

    verdict, result = judged(
        table, lambda frame, t: knocked(frame, shift, degrees), tracking={"realign": False}
    )

    assert result.endings() == ["lift"] * sent and result.worst_mm() < 5.5
    assert ("no touch is sent" in verdict.faults[0][0].text) == (sent == 1)


@pytest.mark.parametrize("tap_t", [3.3, 3.5, 3.6, 3.7, 3.8])
def test_no_tap_clicks_far_off_while_a_hard_knock_is_being_judged(table, tap_t):
    """The look at 3 s sees it, and the correction takes two more."""
    table.tap((100, 130), t=tap_t, seconds=0.25)

    _, result = judged(table, lambda frame, t: knocked(frame, 14 + 6j), 5)

    assert not result.lives or result.worst_mm() < 5.5


def test_a_part_of_the_surface_that_has_left_the_view(table):
    verdict, _ = judged(table, lambda frame, t: knocked(frame, 30j))

    assert kinds(verdict)[-1] == ("cut off", 0) and 0.01 < verdict.faults[-1][0].amount < 0.1


@pytest.mark.parametrize(
    ("kind", "spoil"),
    [
        ("lost", lambda frame, t: knocked(frame, 0, 40)),
        ("dark", lambda frame, t: frame % 4),
        ("dazzled", lambda frame, t: cv2.multiply(frame, 9)),
    ],
)
def test_a_camera_that_cannot_be_put_right_is_named_and_forgiven(table, kind, spoil):
    verdict, _ = judged(table, spoil, 9)

    assert kinds(verdict) == [(kind, 0)] and not verdict.realigned_mm
    assert not judged(table, lambda frame, t: spoil(frame, t) if t < 9 else frame, 13)[0].faults


@pytest.mark.parametrize("fps", [7, 30])
def test_a_camera_that_is_turned_away_just_after_a_look_is_lost_within_five_seconds(fps):
    table, knock_t = small_table(fps=fps), math.inf
    pipeline, (first, second) = pipeline_for(table), table.frames(0)
    turned, t = knocked(first, 0, 40), 0
    while t < min(knock_t + 5, 7):
        pipeline.process(FrameSet([turned if t > knock_t else first, second], [t] * 2))
        if 0 in verdict_of(pipeline).watched:
            knock_t = min(knock_t, t)
        t += 1 / fps

    assert kinds(verdict_of(pipeline)) == [("lost", 0)]


def test_a_dark_table_that_takes_a_tap_is_not_blind(table):
    table.tap((100, 100), t=5, seconds=0.3)

    verdict, result = judged(table, lambda frame, t: cv2.subtract(frame, 50), 6.9)

    assert result.endings() == ["lift"] and not verdict.faults


def picture(shift=0):
    """What a projector's leak adds to the middle of the view."""
    squares = np.random.default_rng(1).integers(0, 25, (20, 27), np.uint8).repeat(12, 0).repeat(12, 1)
    return cv2.copyMakeBorder(knocked(squares, shift)[30:210, 40:280], 30, 30, 40, 40, cv2.BORDER_CONSTANT)


def sun(t):
    return (
        (20 + 20 * np.sin(np.arange(320) / 6 + t / 5) * (np.arange(240) < 130)[:, None]).clip(0).astype("u1")
    )


@pytest.mark.parametrize(
    "spoil",
    [
        lambda frame, t: cv2.add(frame, picture(6 * int(t / 3))),
        lambda frame, t: cv2.add(frame, sun(t)),
        lambda frame, t: knocked(frame, 3 * math.sin(9 * t)),
        lambda frame, t: cv2.multiply(frame, 2) if t > 3 else frame,
        lambda frame, t: cv2.add(frame, np.uint8(12 + 12 * np.sin(np.mgrid[:240, :320][0] / 4 + 37 * t))),
    ],
    ids=["the display", "sun", "a shaken table", "a brighter lamp", "rolling bands"],
)
def test_hands_and_light_are_no_knock(table, spoil):
    table.palm((100, 100), 1).slide((180, 150), 30)
    table.hover((60, 30), 2).hold(9)

    assert judged(table, spoil)[0] == WELL


def test_a_picture_that_was_there_in_calibration_and_scrolls_is_never_followed(table):
    stored = with_views(table, lambda view: encode_thumbnail(view + thumbnail_of(picture())))

    verdict, _ = judged(table, lambda frame, t: cv2.add(frame, picture(3)), calibration=stored)

    assert not verdict.realigned_mm


@pytest.mark.parametrize(("shift", "expected"), [(0, []), (6j, [("disagree", 0), ("disagree", 1)])])
def test_with_no_landmarks_the_overlap_shows_a_knock(table, shift, expected):
    for n in range(9):
        table.tap((225 + 2 * n, 50 + 20 * n), t=2.5 + 0.6 * n, seconds=0.4)
    stored = with_views(table, lambda view: encode_thumbnail(0 * view + 30))

    verdict, _ = judged(table, lambda frame, t: knocked(frame, shift), 10.5, calibration=stored)

    assert sorted(kinds(verdict)) == [*expected, ("unmarked", 0), ("unmarked", 1)] and not verdict.watched


def bare_table(*tapes_px, light=lambda t: 0, codec=lambda frame: frame, noise=2):
    """Return a table whose first camera sees only noise and squares of tape, and its calibration."""
    table, random = small_table(fps=10), np.random.default_rng(1)

    def view(t):
        frame = 30 + random.normal(0, noise, (240, 320)) + light(t)
        for x, y in tapes_px:
            frame[y - 4 : y + 4, x - 4 : x + 4] += 60
        return codec(cv2.GaussianBlur(frame, (0, 0), 0.8).astype(np.uint8))

    frames, whole = table.frames, calibration_of(table)
    table.frames = lambda t: [view(t), frames(t)[1]]
    stored = {"thumbnail": encode_thumbnail(thumbnail_of(view(0)))}
    cameras = [whole.cameras[0].model_copy(update=stored), whole.cameras[1]]
    return table, whole.model_copy(update={"cameras": cameras})


TAPES_PX = (40, 25), (280, 25), (40, 215), (280, 215)


def bands(t):
    return 12 * np.sin(np.arange(240)[:, None] / 4 + 37 * t)


@pytest.mark.parametrize(
    ("tapes", "light", "corners"),
    [(0, lambda t: 0, CORNERS), (0, bands, CORNERS), (1, lambda t: 0, CORNERS[1:])],
    ids=["noise", "rolling bands", "one mark, which a camera can turn about"],
)
def test_a_camera_whose_knock_would_not_show_says_where_it_needs_marks(tapes, light, corners):
    table, stored = bare_table(*TAPES_PX[:tapes], light=light)

    verdict, _ = judged(table, lambda frame, t: frame, 4, calibration=stored)

    assert kinds(verdict) == [("unmarked", 0)] and verdict.watched == {1}
    assert f": {', '.join(corners)}. Then calibrate" in verdict.faults[0][0].text


@pytest.mark.parametrize("light", [lambda t: 0, bands], ids=["steady", "rolling bands"])
def test_with_tape_in_its_corners_it_is_realigned(light):
    table, stored = bare_table(*TAPES_PX, light=light)

    verdict, _ = judged(table, lambda frame, t: knocked(frame, 4), 6, calibration=stored)

    assert not verdict.faults and verdict.realigned_mm == {0: pytest.approx(5.5, abs=1.5)}


def vignette(t):
    y, x = np.mgrid[-120:120, -160:160]
    return 150 * np.exp(-(x**2 + y**2) / 150**2)


def jpeg(frame):
    return cv2.imdecode(cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 35])[1], cv2.IMREAD_GRAYSCALE)


def test_the_seams_of_a_jpeg_are_no_marks_since_they_stay_with_the_sensor():
    table, stored = bare_table(light=vignette, codec=jpeg, noise=0.5)

    verdict, _ = judged(table, lambda frame, t: frame, 4, calibration=stored)

    assert kinds(verdict) == [("unmarked", 0)] and verdict.watched == {1}


def test_the_seams_of_a_jpeg_do_not_outvote_tape():
    table, stored = bare_table(*TAPES_PX, light=vignette, codec=jpeg)
    moved, _ = bare_table(*[(x + 4, y) for x, y in TAPES_PX], light=vignette, codec=jpeg)

    verdict, _ = judged(table, lambda frame, t: moved.frames(t)[0], 6, calibration=stored)

    assert not verdict.faults and verdict.realigned_mm == {0: pytest.approx(5.5, abs=1.5)}


def test_a_marked_camera_that_was_turned_overnight_is_lost_and_needs_no_marks():
    table, stored = bare_table(*TAPES_PX)
    frames = table.frames
    table.frames = lambda t: [knocked(frames(t)[0], 0, 40), frames(t)[1]]

    assert kinds(judged(table, lambda frame, t: frame, 4, calibration=stored)[0]) == [("lost", 0)]


def test_the_same_frames_give_the_same_touches():
    def run():
        (table := small_table(fps=10)).press((100, 100), 0.9).slide((150, 200), 30).lift()
        return judged(table, lambda frame, t: knocked(frame, 3), 5)[1].lives

    assert run() == run()


@pytest.mark.parametrize("seed", [1_000_002, 1_000_003])
def test_a_random_rig_with_whole_hands(seed):
    assert knock(seed)[3:] == ("corrected", False, False, False)


def test_a_calm_look_is_spread_over_many_frames_and_the_cameras_take_turns(monkeypatch):
    table, looking = small_table(fps=60), {}
    pipeline, table.seconds, look = pipeline_for(table), 3.6, Inspector.look
    monkeypatch.setattr(
        Inspector, "look", lambda *given: looking.setdefault(given[2].t, []).append(given[0]) or look(*given)
    )
    for frames, t in table.shots():
        pipeline.process(FrameSet(frames, [t, t]))
    calm = [inspectors for t, inspectors in looking.items() if t > 2]

    assert verdict_of(pipeline) == WELL
    assert len(calm) >= 20 and {len(each) for each in calm} == {1} and len({each[0] for each in calm}) == 2


def test_while_a_shift_is_being_measured_a_tap_counts_only_where_it_is_in_its_place():
    table = small_table(cameras=1, fps=30)
    pipeline, landed = pipeline_for(table), []
    for frames, t in ((table.frames(n / 30), n / 30) for n in range(150)):
        trace = pipeline.process(FrameSet([knocked(frames[0], 0, 1.7 * (t > 1))], [t]))
        if not table.strokes and any(each.kind == "shifted" for each in trace.judgement.conditions[0].faults):
            table.tap((235, 130), t, 0.1)  # the middle of the turn
            table.tap((450, 245), t, 0.1)
        landed += [round(each.x, 1) for each in trace.touches if each.state == "down"]

    assert len(table.strokes) == 2 and landed == [0.5]
