"""Calibration on running cameras."""

import itertools
import re
import time

import numpy as np
import pytest
from support.commands import eventually, twintouch
from support.tables import calibration_of, knocked, small_table

from tracker.calibration.corrections import Correction, load_corrections, no_corrections, save_corrections
from tracker.calibration.file import load_calibration, save_calibration
from tracker.calibration.saver import Saver
from tracker.calibration.targets import Grid
from tracker.config import Config
from tracker.detect.binarize.native import NativeBackend, NativeBinarizer
from tracker.errors import DeviceError, InputError
from tracker.output.outputs import Outputs
from tracker.runtime.installation import Installation
from tracker.runtime.loop import Loop
from tracker.settings import Settings
from tracker.setup.guide.guide import Guide
from tracker.tools.pictures.targets import errors_png
from tracker.types import FrameSet

GRID, FULL = Grid(5, 4), (1920, 1080)


class Person:
    """One at a small table, with a page that says what it is told to."""

    def __init__(self, folder):
        self.table, self.path, self.touches, self.t = small_table(fps=20), folder / "calibration.json", [], 0
        self.loop = Loop(Settings(calibration=calibration_of(self.table)), NativeBackend(), Outputs(Config()))
        self.loop.subscribe(lambda _, update: self.touches.extend(update.touches))
        self.guide = Guide(
            self.loop, Saver(self.path, errors_png), Installation(self.loop, self.path).use_calibration
        )
        self.spoil, self.report = lambda frames: frames, lambda: None

    def start(self, *plan, screen=None, **options):
        self.guide.start(self.guide.plan(*plan, **options)[0], screen)
        self.wait(0.6)

    def wait(self, seconds):
        for _ in range(round(seconds * self.table.fps)):
            self.t += 1 / self.table.fps
            self.report()
            self.loop.take([FrameSet(self.spoil(self.table.frames(self.t)), [self.t] * 2)])

    def hold(self, *places, seconds=0.65):
        self.table.strokes.clear()
        for place in places or [self.guide.session.targets_mm[self.guide.target]]:
            self.table.tap(place, self.t, seconds)
        self.wait(seconds + 0.3)

    def finish(self, slip=lambda step: 0):
        steps = itertools.count()
        while self.guide.phase == "touching":
            self.hold(np.add(self.guide.session.targets_mm[self.guide.target], slip(next(steps))))
        eventually(lambda: self.loop.take([FrameSet([None] * 2, [self.t] * 2)]) or not self.guide.running)
        return next(steps)

    def error_mm(self, *places):
        self.wait(0.6)
        errors_mm = []
        for x, y in places:
            self.touches.clear()
            self.hold((x, y), seconds=0.2)
            errors_mm.append(abs(complex(self.touches[-1].x * 470 - x, self.touches[-1].y * 265 - y)))
        return max(errors_mm)


@pytest.fixture
def person(tmp_path):
    return Person(tmp_path)


def test_a_pass_with_a_step_back_and_a_skip_sends_no_touch_and_applies_at_once(person):
    guide = person.guide
    person.start(GRID)
    for _ in range(3):
        person.hold()
    person.table.tap(guide.session.targets_mm[3], person.t, 0.8)
    person.wait(0.15)
    guide.back()  # with the next finger down already
    person.wait(1)
    assert guide.target == 2
    guide.skip()

    assert person.finish() == 17 and guide.phase == "done" and not person.touches
    assert "Left out target 3 " in " ".join(guide.messages)
    assert person.loop.snapshot.calibration == load_calibration(person.path)
    assert person.error_mm((60, 60), (400, 200)) < 1


def test_the_table_alone_skips_goes_back_and_cancels(person):
    two, targets = [(100, 150), (130, 150)], []
    person.start(GRID)
    person.hold(seconds=2.5)  # one finger is a press, however long
    for fingers in (two, [*two, (115, 120)], [*two, (115, 120)]):
        targets.append(person.guide.target)
        person.hold(*fingers, seconds=3.5)

    assert [*targets, person.guide.target] == [1, 2, 1, 0] and not person.guide.session.presses
    person.hold(*two, (115, 120), seconds=1)  # let go too early
    assert person.guide.target == 0
    person.hold(*two, (100, 120), (130, 120), seconds=2)
    assert person.guide.phase == "cancelled"


@pytest.mark.parametrize(("realign", "touches"), [(True, 4), (False, 16)])
def test_one_camera_is_realigned_or_redone_and_the_other_is_kept(person, realign, touches):
    before = person.loop.snapshot.calibration
    person.spoil = lambda frames: [knocked(frames[0], 5 - 3j, 1.5), frames[1]]
    person.start(GRID, ["1"], realign=realign)

    assert person.finish() <= touches + 4 * (not realign) and person.guide.phase == "done"
    assert load_calibration(person.path).cameras[1] == before.cameras[1]
    assert person.error_mm((30, 30), (30, 235), (130, 130)) < 1


def test_a_redone_camera_that_is_a_whole_column_off_is_refused(person):
    person.start(Grid(), ["2"])
    order, targets_mm = person.guide.session.plan.order, person.guide.session.targets_mm
    for target in order[1:]:  # the first touch was too short, and nobody noticed
        person.hold(targets_mm[target])
    person.guide.skip()
    person.finish()

    assert person.guide.phase == "failed" and "on other targets" in person.guide.messages[0]


def test_a_pass_that_skips_half_of_the_surface_is_refused(person):
    person.start(Grid(9, 4))
    while person.guide.target is not None:
        person.hold() if person.guide.target < 18 else person.guide.skip()
    person.finish()

    assert "Only 18 of the 36 targets" in person.guide.messages[0] and not person.path.exists()


def test_a_round_table_calibrates_while_its_corners_are_waited_out(person):
    guide, grid = person.guide, Grid()
    person.start(grid)
    while guide.target is not None:
        if grid.radii()[guide.target] < 1:
            person.hold()
        else:
            person.t += 12.5 if guide.target else 36
            person.wait(0.1)
    person.finish()

    assert guide.phase == "done" and "counts as round, with 29 targets" in " ".join(guide.messages)


def test_the_other_cameras_keep_their_corrections(person):
    before = person.loop.snapshot.calibration
    save_calibration(before, person.path)
    moves = [
        Correction(camera=n, matrix=np.eye(3).tolist(), moved_mm=n, at="2020-01-01T00:00Z") for n in (1, 2)
    ]
    save_corrections(no_corrections(before).model_copy(update={"cameras": tuple(moves)}), person.path)
    person.start(GRID, ["1"], realign=True)
    person.finish()

    assert load_corrections(load_calibration(person.path), person.path).cameras == (moves[1],)


def test_a_reload_ends_a_pass(person):
    person.start(GRID)
    person.loop.use(Settings(Config(camera=[{"gain": 3}, {}])))
    person.wait(0.1)

    assert person.guide.phase == "failed" and "reloaded" in person.guide.messages[0]


def test_a_slip_among_the_four_touches_is_refused_with_its_cause_and_no_figure(person):
    person.start(GRID, ["1"], realign=True)
    person.finish(slip=lambda step: (step == 1) * np.array([-15, 10]))

    assert person.guide.phase == "failed" and not person.path.exists()
    assert "no turn of it explains" in person.guide.messages[0] and " mm" not in person.guide.messages[0]


def test_a_press_counts_only_on_a_target_that_the_page_vouches_for(person):
    guide, page = person.guide, {"name": "table", "size": FULL}
    person.report = lambda: page and guide.hear(page["name"], page["size"], page.get("stale", guide.target))
    person.start(GRID, screen="table")
    person.hold()
    pauses = []
    for change in ({"size": None}, {"size": (1080, 1920)}, {"name": "tablet"}, {"stale": 0}):
        page = {"name": "table", "size": FULL} | change
        person.wait(1.2)
        person.hold()
        pauses.append(guide.pause or "")
        assert guide.target == 1

    assert ["full screen" in pauses[0], "1920x1080" in pauses[1], "not answer" in pauses[2]] == [True] * 3
    page = {"name": "tablet", "size": FULL}
    guide.hand_to("tablet")
    person.hold()
    assert (guide.target, guide.pause) == (2, None)


def test_a_page_that_has_not_reported_yet_is_not_accused(person):
    person.start(GRID, screen="table")
    assert person.guide.pause is None

    person.hold()
    assert person.guide.target == 0 and "not answer" in person.guide.pause


def test_it_waits_for_a_lost_camera(person):
    person.start(GRID)
    person.spoil = lambda frames: [frames[0], None]
    person.wait(1.1)
    person.hold()

    assert (person.guide.target, person.guide.pause) == (0, 'Camera "2" sends no frames.')


def test_a_finger_that_lifts_in_damaged_frames_is_forgotten(person):
    person.start(GRID)
    person.table.tap((60, 60), person.t, 0.4)
    person.wait(0.3)
    person.spoil = lambda frames: [b"\xff\xd8", frames[1]]
    person.wait(0.5)
    person.spoil = lambda frames: frames
    person.wait(1)

    assert person.guide.session.finder.chord.fingers == 0


def test_a_grid_that_is_too_coarse_is_known_before_the_first_target(person):
    with pytest.raises(InputError, match="3x3 grid is too coarse"):
        person.guide.plan(Grid(3, 3))
    assert 'camera "1" would see about 9 targets' in person.guide.plan(Grid(5, 3))[1]
    assert person.guide.plan(GRID)[1] is person.guide.plan(Grid(4, 2), realign=True)[1] is None


@pytest.mark.parametrize(("later_s", "outcome"), [(40, "so it is left out"), (61, "No target was touched")])
def test_with_no_touch_it_leaves_a_target_out_and_then_gives_up(person, later_s, outcome):
    person.start(GRID)
    person.t += later_s
    person.wait(0.1)

    assert outcome in person.guide.messages[0] and not person.path.exists()
    assert person.guide.target == 1 if later_s < 60 else len(person.loop.stills()) == 2


def test_a_calibration_outlives_a_device_error(person, monkeypatch, caplog):
    def fail(*_):
        monkeypatch.undo()
        raise DeviceError("OpenCL failed")

    monkeypatch.setattr(NativeBinarizer, "collect", fail)
    person.start(GRID)
    person.hold()

    assert person.guide.target == 1 and "goes on with the CPU" in caplog.text


def test_the_terminal_guides_goes_back_skips_and_cancels(kiosk):
    before = kiosk.calibration.read_bytes()
    with kiosk.start("calibrate", "--margin", 0.05) as command:
        command.logs("Touch target 1 (row 1, column 1) of 45: 24 mm across, 13 mm down.")

        def press():
            for fingers, seconds in (([(24, 13)], 0.8), ([], 0.5)):
                kiosk.touch(*fingers)
                time.sleep(seconds)
            return "Touch target 2" in command.log

        time.sleep(0.5)
        eventually(press)
        command.process.stdin.write(b"u\n")
        command.logs("Touch target 1", 2)
        command.process.stdin.write(b"s\n")
        command.logs("Skipped target 1")
        command.process.stdin.write(b"c\n")

        assert command.process.wait(30) == 0
        assert "Nothing has changed" in command.log and kiosk.calibration.read_bytes() == before


def test_the_terminal_realigns_one_camera(kiosk):
    with kiosk.start("calibrate") as command:
        assert command.process.wait(60) == 2 and "Nothing says where the targets are" in command.log
    twintouch("targets", cwd=kiosk.folder)
    with kiosk.start("calibrate", "--realign", "--camera", "right") as command:
        command.logs("Touch target 4 (row 1, column 4) of 45")
    with kiosk.start("calibrate", "--camera", "middle") as command:
        assert command.process.wait(60) == 2 and "The cameras are: left, right." in command.log
    assert "live pass" in twintouch("calibrate", "a.avi", "--realign", status=2).stderr


def test_a_realign_reports_the_movement_and_no_error_that_it_cannot_know(person):
    person.spoil = lambda frames: [knocked(frames[0], 8, 0), frames[1]]
    person.start(GRID, ["1"], realign=True)
    person.finish()

    assert re.search(r"realigned, by up to 1\d\.\d mm", person.guide.messages[0])
    assert "held-out" not in " ".join(person.guide.messages)


def test_a_realign_makes_do_with_three_targets_if_a_turn_has_taken_one_out_of_view(person):
    person.spoil = lambda frames: [knocked(frames[0], -14j, 5), frames[1]]
    person.start(GRID, ["1"], realign=True)
    while person.guide.phase == "touching":
        target = person.guide.target
        person.hold(person.guide.session.targets_mm[target])
        if person.guide.target == target:
            person.guide.skip(on_purpose=False)
    person.finish()

    assert person.guide.phase == "done" and "out of view" in " ".join(person.guide.messages)
    assert person.error_mm((100, 100), (130, 200)) < 2


def test_a_slip_in_a_realign_is_still_refused(person):
    person.start(GRID, ["1"], realign=True)
    x, y = person.guide.session.targets_mm[person.guide.target]
    person.hold((x + 15, y + 10))
    person.finish()

    assert person.guide.phase == "failed" and "no turn of it explains" in person.guide.messages[0]
