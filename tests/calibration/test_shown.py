"""The grid and its margin come from the picture that showed the targets."""

import cv2
import pytest
from support.commands import twintouch
from support.tables import small_table, track

from tracker.calibration.file import load_calibration
from tracker.calibration.shown import grid_shown
from tracker.calibration.targets import Grid
from tracker.config import Config
from tracker.errors import InputError
from tracker.simulator.gestures import corners, touch_targets
from tracker.tools.pictures.targets import targets_png

GRID = Grid(7, 4, 0.12)


def test_the_flags_must_agree_with_a_picture_of_their_grid(tmp_path):
    (picture := tmp_path / "shown.png").write_bytes(targets_png(GRID, (320, 200)))
    whole, half = Config(), Config().with_output(region=(0, 0, 0.5, 1))

    assert cv2.imread(str(picture)).any()
    assert grid_shown(None, None, [tmp_path / "gone.png", picture], whole) == (GRID, picture)
    assert grid_shown("7x4", 0.12, [picture], half)[0] == Grid(7, 4, 0.12, (0, 0, 0.5, 1))
    assert grid_shown("9x5", None, [picture], half) == (Grid(), None)
    with pytest.raises(InputError, match=r"shown.png have --margin 0.12, not 0.05"):
        grid_shown(None, 0.05, [picture], whole)


def test_calibrate_takes_what_targets_drew(tmp_path):
    twintouch("targets", "--grid", "7x4", "--margin", 0.12, "--out", tmp_path / "mine.png")
    touch_targets(table := small_table(fps=15), GRID)
    videos, (config, path) = table.save(tmp_path), table.save_settings(tmp_path)
    twintouch("calibrate", *videos, "--config", config, "--out", path, "--backend", "opencv")
    corners(table := small_table())

    assert track(table, calibration=load_calibration(path)).worst_mm() < 1.5


def test_recordings_with_no_picture_of_their_targets_need_the_margin(tmp_path):
    videos = small_table(fps=5).save(tmp_path)

    assert (
        "give the --margin" in twintouch("calibrate", *videos, "--out", tmp_path / "c.json", status=2).stderr
    )
