"""The exam, and its certificate."""

import itertools
import json
import zipfile
from datetime import datetime

import cv2
import numpy as np
import pytest
from support.commands import twintouch
from support.room import Room
from support.tables import calibration_of, knocked, small_table

from tracker.calibration.exam_file import certificates_in
from tracker.config import Config
from tracker.settings import Settings
from tracker.setup.exam.certificate import as_html
from tracker.setup.exam.course import course_for
from tracker.setup.exam.marking import Sitting, mark
from tracker.testing import Simulator
from tracker.tools.demo.pupil import obey
from tracker.types import FrameSet


def marked(asks, spoil=lambda frames, t: frames, act=obey, table="", **sitting):
    """Sit the first exercise of each of these kinds."""
    hands = small_table(fps=15)
    rig = Settings(Config(), calibration_of(hands)).rig()
    course = [next(each for each in course_for(rig)[8:] if each.ask == ask) for ask in asks]
    starts = itertools.accumulate((each.seconds for each in course), initial=1)
    prompts = [each.prompt(start, rig.config) for each, start in zip(course, starts, strict=False)]
    for each in prompts:
        act(hands, each, each.start + 0.4)
    hands.seconds = prompts[-1].end
    frame_sets = [FrameSet(spoil(frames, t), [t, t]) for frames, t in hands.shots()]
    return mark(rig, frame_sets, prompts, Sitting(table=table, made=datetime(2027, 1, 2), **sitting))


def failed(certificate):
    return {each.key for each in certificate.figures if each.value is not None and not each.holds}


def test_the_course_takes_about_three_minutes_and_crosses_the_seam():
    rig = Settings(Config(), calibration_of(Simulator())).rig()
    course = course_for(rig)
    crossing = [each for each in course if each.ask == "follow"][4:]

    assert 140 < sum(each.seconds for each in course) < 200 and max(each.fingers for each in course) == 10
    assert [(each.path[0].real < 0.4, each.path[-1].real > 0.6) for each in crossing] == [(True, True)]


def test_what_was_skipped_is_no_pass():
    certificate = marked(["tap", "pair"])

    assert not failed(certificate) and not certificate.passed and "do each part" in certificate.advice[0]
    assert [each.value for each in certificate.figures if each.key == "bare"] == [None]


def test_a_tap_that_leaves_no_touch_is_a_miss_at_its_dot():
    certificate = marked(["tap"], act=lambda *_: None)
    (fault,) = certificate.faults

    assert (
        failed(certificate) == {"tap"} and fault.kind == "miss" and fault.x == pytest.approx(0.97, abs=0.01)
    )


def test_a_line_that_is_lifted_midway_is_broken():
    def hopping(table, prompt, t):
        (x, y), (end, _) = prompt.path_mm[0], prompt.path_mm[-1]
        table.press((x, y), t).hold(1).flick((200, y), 250).lift()
        table.press((220, y)).flick((end, y), 250).lift()

    assert [each.kind for each in marked(["follow"], act=hopping).faults] == ["break"]


def test_a_touch_under_a_hovering_hand_is_a_ghost_and_a_late_lift_is_none():
    def grazing(table, prompt, t):
        table.tap((100, 100), t - 0.2, 1.3)
        table.tap((300, 100), t + 3)

    certificate = marked(["hover"], act=grazing)

    assert [(each.kind, each.key) for each in certificate.faults] == [("ghost", "hover")]


NOISE = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("spoil", "key", "advice"),
    [
        (
            lambda frame, n, t: cv2.add(frame // 3, NOISE.integers(0, 40, frame.shape, np.uint8)),
            "contrast",
            "Light",
        ),
        (lambda frame, n, t: knocked(frame, NOISE.normal(0, 1.2) * (t > 1)), "resting", "Jitter"),
    ],
)
def test_a_poor_rig_fails_by_the_right_figure(spoil, key, advice):
    certificate = marked(["rest"], lambda frames, t: [spoil(each, n, t) for n, each in enumerate(frames)])

    assert key in failed(certificate) and certificate.advice[0].startswith(advice)


def test_a_fault_beside_a_reflection_is_blamed_on_it():
    def lit(frames, t):
        return [frames[0], cv2.circle(frames[1], (int(spot.real), int(spot.imag)), 12, 255, -1)]

    spot = small_table()._cameras[1].to_px(np.array(456 + 93j))

    assert marked(["tap", "rest", "pair"], lit).advice[0].startswith("A reflection")


def test_ghosts_of_the_watch_count_and_a_name_stays_text():
    certificate = marked(["tap"], table="<script>&", watched_s=7200, ghosts=1, places=[(0.5, 0.5)])
    page = as_html(certificate, [certificate.model_copy(update={"made": datetime(2026, 3, 4)})])

    assert failed(certificate) == {"bare"} and "2.0 hours" in page and "under 2.4 an hour" in page
    assert "<script>" not in page and "&lt;script&gt;&amp;" in page and "<th>2026-03-04</th>" in page


def test_a_cancelled_exam_leaves_nothing(tmp_path):
    room = Room(tmp_path)
    room.steps.examine("display")
    room.wait(1)
    room.steps.cancel()

    assert not room.loop.snapshot.diverted and not list((tmp_path / "c-exams").iterdir())


@pytest.mark.slow
def test_a_whole_exam_replays_to_the_same_figures_and_its_certificate_goes_into_backups(tmp_path):
    room = Room(tmp_path)
    room.steps.examine("display")
    room.obey()
    assert not room.touches
    room.wait(8)
    room.table.tap((400, 200), room.t, 0.3)  # on the button that ends the watch
    room.wait(0.5)
    room.steps.examiner.finish()
    room.wait_for_the_work()
    (certificate,) = certificates_in(exams := tmp_path / "c-exams")

    assert certificate.passed and (exams / f"{certificate.name}.html").exists(), certificate
    again = twintouch("exam", exams / certificate.name, "--json").stdout
    assert json.loads(again) == json.loads(certificate.to_json())

    room.table.save_settings(tmp_path)
    (tmp_path / "calibration.json").rename(tmp_path / "c.json")
    twintouch("backup", "b.zip", "--config", "config.toml", "--calibration", "c.json", cwd=tmp_path)
    twintouch("restore", "b.zip", "--config", "new/t.toml", "--calibration", "new/t.json", cwd=tmp_path)
    assert certificates_in(tmp_path / "new/t-exams") == [certificate]
    assert json.loads(zipfile.ZipFile(tmp_path / "b.zip").read("backup.json"))["version"] == 2
