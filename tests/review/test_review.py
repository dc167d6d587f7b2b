"""Looking back over a recording."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
from support.commands import eventually, json_lines, twintouch
from support.lessons import CONFIG, COUNTS, frame_sets, hands, settings_of

from tracker import InputError
from tracker.calibration.lesson_file import load_lesson
from tracker.capture.clips import open_clip
from tracker.capture.replay import Replay
from tracker.config import Camera
from tracker.review.counts import Mark, counts_for
from tracker.review.desk import Desk
from tracker.review.excerpt import Excerpt
from tracker.review.history import POINT, Life, history_of
from tracker.review.moments import moments_of
from tracker.review.review import review_of
from tracker.settings import Settings
from tracker.teaching.prompts import told


def reviewed(table, settings=None, counts=()):
    return review_of(
        history_of((settings or settings_of()).rig(), list(frame_sets(table))), told(list(counts))
    )


def path(start, end, place_mm=0):
    return np.array([(t, place_mm + 20 * t) for t in np.arange(start, end, 0.05)], POINT)


@pytest.mark.parametrize(
    ("spans", "kinds"),
    [
        ([(1.1, 3)], []),
        ([], ["miss"]),
        ([(2, 3)], ["miss"]),
        ([(1, 1.8), (2.2, 3)], ["break"]),
        ([(1, 4)], ["ghost"]),
        ([(1, 3), (1.5, 1.7, 90)], ["ghost"]),
    ],
)
def test_touches_against_one_stroke(spans, kinds):
    lives = [Life(n, path(*each), False) for n, each in enumerate(spans, 1)]

    assert [each.kind for each in moments_of(lives, [path(1, 3)])] == kinds


def test_a_recording_that_was_tracked_rightly_has_no_moment():
    review = reviewed(hands(thumb_mm=6), counts=COUNTS)

    assert not review.moments and (review.marks.stray, review.marks.share_right) == (0, 1)
    assert not reviewed(hands(thumb_mm=6)).moments


def test_a_stroke_that_the_recording_cuts_short_is_no_ghost():
    table = hands(thumb_mm=6, seed=1)
    shown = [each for each in frame_sets(table) if each.times[0] < 1.02]
    review = review_of(history_of(settings_of().rig(), shown))

    assert len(review.history.lives) == 3 and not review.moments


def test_a_camera_that_went_missing_is_named_first():
    shown = [each._replace(frames=[None]) if each.times[0] > 0.8 else each for each in frame_sets(hands())]

    assert "sends no frames" in review_of(history_of(settings_of().rig(), shown)).summary()[0]


def test_a_count_finds_the_finger_that_never_looked_like_one():
    (moment,) = reviewed(hands(), counts=COUNTS).moments

    assert moment.kind == "miss" and abs(moment.place_mm - (200 + 70j)) < 10 and "ruled" in moment.reason


@pytest.mark.parametrize(
    ("settings", "misses", "key"),
    [
        (settings_of(threshold=200), 3, "detection.threshold"),
        (settings_of(polarity="dark"), 3, "detection.polarity"),
        (
            Settings(settings_of().written.model_copy(update={"camera": [Camera(ignore=[(0, 0, 0.36, 1)])]})),
            1,
            "ignore",
        ),
    ],
)
def test_a_setting_that_hides_fingers_is_named(settings, misses, key):
    moments = [each for each in reviewed(hands(thumb_mm=6), settings).moments if each.kind == "miss"]

    assert len(moments) == misses and all(key in each.reason for each in moments)


def test_marks_become_counts_and_an_unmarked_doubt_is_left_out():
    review = reviewed(hands(thumb_mm=6), settings_of(threshold=200))
    marks = [Mark(each.points, True) for each in review.moments]

    assert [each.fingers for each in counts_for(review, marks)] == [0, 3, 0]
    assert [each.fingers for each in counts_for(review, marks[:2])] == [0, 0]


def test_from_a_video_to_a_mended_fault_with_no_config(tmp_path):
    (video,) = hands(thumb_mm=6, polarity="dark").save(tmp_path)
    source, lesson = Replay([open_clip(video, Camera())]), video.with_suffix(".lesson")
    (desk := Desk(Excerpt(source), settings_of(), [], lesson, is_shown=True)).play(lambda share: None)
    for each in desk.review.moments:
        desk.mark(Mark(each.points, each.kind == "miss"), True)
    desk.teach()
    eventually(lambda: desk.share is None, 60)
    frames = json_lines(twintouch("replay", video).stdout)

    assert desk.before.moments and not desk.review.moments, desk.messages
    assert max(len(each["touches"]) for each in frames) == 3 and ":3" in desk.flags
    assert "is stale" in twintouch("review", video, "--surface", "600x400").stdout
    assert [each["down"] for each in desk.album.at(40)[0]["spots"]].count(True) == 3
    with pytest.raises(InputError, match="Mark a moment first"):
        desk.teach()


def test_marks_that_settle_no_count_of_fingers_ask_for_the_others(tmp_path):
    source = Replay([open_clip(hands(thumb_mm=6).save(tmp_path)[0], Camera())])
    desk = Desk(Excerpt(source), settings_of(threshold=200), [], tmp_path / "a.lesson", is_shown=False)
    desk.play(lambda share: None)
    desk.mark(Mark(desk.review.moments[0].points, True), True)

    with pytest.raises(InputError, match="other moments of its time"):
        desk.teach()
    assert len(list(Excerpt(source, seconds=0))) == 1


def test_undo_takes_away_only_what_was_taught_there(tmp_path, lesson):
    source = Replay([open_clip(hands(seed=3).save(tmp_path)[0], Camera())])
    settings = replace(settings_of(), lesson=(first := load_lesson(lesson)))
    (desk := Desk(Excerpt(source), settings, told(COUNTS), lesson, is_shown=False)).play(lambda share: None)
    for change in desk.teach, desk.undo:
        change()
        eventually(lambda: desk.share is None, 60)

    with pytest.raises(InputError, match="Nothing has been taught here"):
        desk.undo()
    assert load_lesson(lesson) == first


def test_the_command(tmp_path):
    (video,), config = hands().save(tmp_path), tmp_path / "config.toml"
    config.write_text(CONFIG)
    words = "review", video, "--config", config

    told = json.loads(twintouch(*words, *(f"--fingers={each}" for each in COUNTS), "--json").stdout)

    assert (told["stray"], told["right"]) == (0, 0)
    assert [set(each) for each in told["moments"]] == [{"t", "until", "x", "y", "kind", "reason"}]
    assert "2 touches in 6 s" in twintouch(*words).stdout
    assert "Those are seconds" in twintouch(*words, "--fingers", "50-60:5", status=2).stderr
    assert "--start" in twintouch(*words, "--start", 99, status=2).stderr
    assert "such as 400x300" in twintouch(*words, "--surface", "3x4x5", status=2).stderr


def test_a_recording_that_is_too_long_is_refused_before_it_is_played(tmp_path):
    for n in range(10):
        cv2.imwrite(str(tmp_path / f"{n}.png"), np.zeros((40, 60), np.uint8))

    with pytest.raises(InputError, match="up to 900 s"):
        Excerpt(Replay([open_clip(tmp_path, Camera(), 0.01)]))
