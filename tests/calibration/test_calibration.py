import json
import os

import cv2
import numpy as np
import pytest
from support.tables import calibration_of, pipeline_for, small_table, track

from tracker.calibration.file import load_calibration, rig_of, save_calibration
from tracker.calibration.plan import whole_pass
from tracker.calibration.presses import EmptyView, Press, Spot
from tracker.calibration.saver import Saver
from tracker.calibration.solve import Solver
from tracker.calibration.targets import Grid
from tracker.config import Config
from tracker.detect.binarize.native import NativeBackend
from tracker.errors import InputError
from tracker.pipeline import Pipeline
from tracker.setup.guide.session import calibrate_recorded
from tracker.simulator.gestures import corners
from tracker.testing import Simulator
from tracker.tools.pictures.targets import errors_png
from tracker.types import FrameSet

GRID = Grid(7, 4)


def keep(result, path):
    return Saver(path, errors_png).keep(result)


def calibrate(change=lambda targets: targets, spoil=lambda frames: frames, **options):
    table = small_table(fps=20, **options)
    config = Config(surface={"width_mm": 470, "height_mm": 265}, detection={"polarity": table.polarity})
    for target in change(GRID.targets_mm(config.surface)):
        table.tap(target, seconds=0.35)
    frame_sets = (FrameSet(spoil(frames), [t] * len(frames)) for frames, t in table.shots())
    return calibrate_recorded(
        frame_sets, whole_pass(config, GRID, options.get("cameras", 2)), NativeBackend()
    )


def worst_mm(result, spoil=lambda frames: frames, **options):
    table = small_table(**options)
    corners(table)
    for at in ((160, 90), (235, 170), (340, 60)):
        table.tap(at)
    tracked = track(table, spoil=lambda frames, t: spoil(frames), calibration=result.calibration)
    assert tracked.endings() == ["lift"] * 7
    return tracked.worst_mm()


@pytest.fixture(scope="module")
def good():
    return calibrate()


@pytest.mark.parametrize(
    "options", [{}, {"diffuse": True}, {"polarity": "dark", "split": "down"}, {"cameras": 3}], ids=str
)
def test_one_pass_calibrates_to_a_millimetre(options):
    result = calibrate(**options)

    assert not (result.notes or result.faults or result.gaps)
    assert max(camera.error_mm for camera in result.calibration.cameras) < 1
    assert worst_mm(result, **options) < 1


def test_cameras_that_are_turned_and_of_different_sizes():
    def remount(frames):
        return [np.rot90(frames[0]), cv2.resize(frames[1][::-1, ::-1], (480, 360))]

    assert worst_mm(calibrate(spoil=remount), remount) < 1


@pytest.mark.parametrize("index", [0, 10])
def test_a_target_missed_by_20_mm_is_named_and_left_out(index):
    result = calibrate(
        lambda targets: [(x + 16 * (n == index), y + 12 * (n == index)) for n, (x, y) in enumerate(targets)]
    )

    assert result.notes == [f"Left out {GRID.name(index)}: it was missed by 20 mm."]
    assert worst_mm(result) < 1


def test_a_doubled_touch_is_named_and_the_second_is_taken():
    result = calibrate(lambda targets: [*targets[:8], np.add(targets[8], 5), *targets[8:]])

    assert result.notes == ["Took the second of two touches on target 9 (row 2, column 2)."]
    assert worst_mm(result) < 1


def test_unseen_targets_and_stray_touches_are_left_out():
    def spoil(targets):
        return [*targets[1:9], (99, 130), *targets[9:13], *targets[14:20], targets[3], *targets[20:]]

    result = calibrate(spoil)

    assert [note[:90] for note in result.notes] == [
        "Left out target 1 (row 1, column 1), target 14 (row 2, column 7): no camera saw a touch th"
    ]
    assert worst_mm(result) < 1


def test_a_whole_row_that_is_missing_is_not_guessed_at():
    with pytest.raises(InputError, match="Found 21 touches, and a 7x4 grid has 28 targets"):
        calibrate(lambda targets: targets[7:])


@pytest.mark.parametrize(("grid", "cameras", "rim"), [(Grid(), 1, 1), (Grid(), 2, 1), (Grid(7, 7), 2, 0.94)])
def test_a_round_table_calibrates_and_replaces_a_file(tmp_path, good, grid, cameras, rim):
    table = Simulator(300, 300, cameras=cameras, size=(240, 240), fps=15)
    config = Config(surface={"width_mm": 300, "height_mm": 300})
    touched = [at for at, out in zip(grid.targets_mm(config.surface), grid.radii(), strict=True) if out < rim]
    for target in touched:
        table.tap(target, seconds=0.35)
    frame_sets = (FrameSet(frames, [t] * cameras) for frames, t in table.shots())
    result = calibrate_recorded(frame_sets, whole_pass(config, grid, cameras), NativeBackend())
    keep(good, path := tmp_path / "calibration.json")
    keep(result, path)
    table = Simulator(300, 300, cameras=cameras, size=(240, 240))
    for at in ((60, 60), (240, 60), (150, 280)):
        table.tap(at)

    assert result.notes == [
        f"No corner was touched, so the table counts as round, with {len(touched)} targets."
    ]
    assert track(table, calibration=load_calibration(path)).worst_mm() < 1


def test_the_accepted_error_grows_with_the_pixels():
    """On a 3 m wall a pixel is 5 mm, and so is a careful person's aim."""
    config, random = Config(surface={"width_mm": 3000, "height_mm": 1700}), np.random.default_rng(0)
    places_mm = GRID.targets_mm(config.surface) + random.normal(0, 3, (len(GRID), 2))

    def faults(pitch_mm):
        presses = [
            Press(n, n + 0.5, {0: Spot(*(place / pitch_mm), 50, 3)}) for n, place in enumerate(places_mm)
        ]
        view = EmptyView((round(3000 / pitch_mm), round(1700 / pitch_mm)), np.zeros((48, 64), np.uint8))
        return Solver(whole_pass(config, GRID, 1)).solve(presses, {0: view}).faults

    assert not faults(pitch_mm=5)
    assert "fits poorly" in faults(pitch_mm=1)[0]


def test_a_poor_fit_never_replaces_a_file(tmp_path, good):
    random, path = np.random.default_rng(0), tmp_path / "calibration.json"
    keep(good, path)
    poor = calibrate(lambda targets: targets + random.uniform(-8, 8, (len(targets), 2)))

    with pytest.raises(InputError, match=r"fits poorly(.|\n)*is unchanged"):
        keep(poor, path)
    assert load_calibration(path) == good.calibration
    assert cv2.imread(str(tmp_path / "calibration-rejected-errors.png")).any()


def test_a_part_that_no_camera_sees_is_reported_and_replaces_no_file(tmp_path, good):
    keep(good, path := tmp_path / "calibration.json")
    table = small_table(fps=20)
    grid, config = Grid(7, 4, 0.3), Config(surface={"width_mm": 470, "height_mm": 265})
    for target in grid.targets_mm(config.surface):
        table.tap(target, seconds=0.35)
    frame_sets = (FrameSet([each[55:] for each in frames], [t, t]) for frames, t in table.shots())
    result = calibrate_recorded(frame_sets, whole_pass(config, grid, 2), NativeBackend())

    with pytest.raises(InputError, match="does not cover the whole surface"):
        keep(result, path)
    assert load_calibration(path) == good.calibration


def test_saving_keeps_the_earlier_file(tmp_path, good):
    path, earlier = tmp_path / "calibration.json", calibration_of(small_table())
    save_calibration(earlier, path)
    save_calibration(good.calibration, path)

    assert load_calibration(path) == good.calibration
    assert load_calibration(tmp_path / "calibration.json.previous").to_json() == earlier.to_json()


@pytest.mark.linux("named pipes")
def test_saving_follows_a_link_and_spares_a_device(tmp_path, good):
    (tmp_path / "link").symlink_to("real")
    os.mkfifo(tmp_path / "pipe")

    save_calibration(good.calibration, tmp_path / "link")
    with pytest.raises(InputError, match="a folder or a device"):
        save_calibration(good.calibration, tmp_path / "pipe")

    assert load_calibration(tmp_path / "real") == good.calibration
    assert (tmp_path / "pipe").is_fifo()


def test_the_empty_views_tell_swapped_cables(good):
    table = small_table()
    table.ambient = lambda t: 20
    left, right = table.frames(0)

    def inputs(*frames):
        pipeline = Pipeline(rig_of(Config(), good.calibration), NativeBackend())
        for n in range(20):
            pipeline.process(FrameSet(frames, [n / 20] * 2))
        return pipeline.rig.inputs

    assert inputs(left, right) == inputs(right, right) == () and inputs(right, left) == (1, 0)


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda text: text[:500], "is damaged .* Run `twintouch calibrate` again"),
        (lambda text: "", "is damaged"),
        (lambda text: "[]", "is damaged"),
        (lambda text: text.replace('"homography"', '"h"'), r"damaged \(cameras\[1\].mapping"),
        (
            lambda text: json.dumps(json.loads(text) | {"version": 4, "more": 1}),
            "format 4.* Upgrade twintouch",
        ),
    ],
)
def test_a_damaged_or_newer_file(tmp_path, good, harm, cause):
    (path := tmp_path / "calibration.json").write_text(harm(good.calibration.to_json().decode()))

    with pytest.raises(InputError, match=cause):
        load_calibration(path)


def test_a_calibration_of_another_surface_is_refused():
    with pytest.raises(InputError, match="for a surface of 470 x 265 mm, and the config says 500 x 530"):
        pipeline_for(small_table(), surface={"width_mm": 500})
