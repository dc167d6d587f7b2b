import json

import cv2
import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from support.commands import twintouch
from support.tables import small_table, track

from tracker.calibration.chessboard import fit_lens
from tracker.calibration.lens_file import LensFile, load_lens
from tracker.calibration.plan import whole_pass
from tracker.calibration.targets import Grid
from tracker.config import Config
from tracker.detect.binarize.native import NativeBackend
from tracker.errors import InputError
from tracker.setup.guide.session import calibrate_recorded
from tracker.simulator.fisheye import BEND
from tracker.simulator.gestures import corners, touch_targets
from tracker.types import FrameSet

MATRIX = np.array([[300.0, 0, 322], [0, 301, 238], [0, 0, 1]])
LENSES = {
    "standard": LensFile.of_matrix("standard", (640, 480), MATRIX, [-0.2, 0.05, 0.004, -0.003, 0]),
    "fisheye": LensFile.of_matrix(
        "fisheye", (640, 480), MATRIX / 1.5 + np.diag([0, 0, 1]), [0.02, -0.01, 0, 0]
    ),
}


def poses(count):
    random = np.random.default_rng(0)
    for _ in range(count):
        yield Rotation.from_rotvec(random.uniform(-0.5, 0.5, 3)), random.uniform((-6, -4, 6), (0, -1, 8))


@pytest.mark.parametrize("model", LENSES)
def test_the_model_that_predicts_better_is_chosen(model):
    board = np.array([(x, y, 0) for y in range(6) for x in range(8)], float)
    views = [LENSES[model].project(turn.apply(board) + shift) for turn, shift in poses(12)]

    fitted = fit_lens(views, (8, 6), (640, 480))

    assert fitted.model == model
    assert fitted.focal_px == pytest.approx(LENSES[model].focal_px, abs=1)


def test_a_video_of_a_board(tmp_path):
    squares = np.pad((np.indices((7, 9)).sum(0) % 2 * 255).astype(np.uint8), 1, constant_values=255)
    printed = squares.repeat(40, 0).repeat(40, 1)
    video = cv2.VideoWriter(
        str(tmp_path / "board.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 5, (640, 480), False
    )
    for turn, shift in poses(8):
        placed = MATRIX @ np.column_stack([*turn.as_matrix().T[:2] / 40, shift + np.array([-2, -2, 5])])
        video.write(cv2.warpPerspective(printed, placed, (640, 480), borderValue=255))
    video.release()

    twintouch("lens", tmp_path / "board.avi", "--board", "8x6", "--out", tmp_path / "lens.json")

    assert load_lens(tmp_path / "lens.json").focal_px == pytest.approx((300, 301), rel=0.03)
    assert "inner corners" in twintouch("lens", "board.avi", "--board", "9x7", cwd=tmp_path, status=2).stderr


@pytest.mark.parametrize(("name", "limit_px"), [("wide", 0.6), ("fisheye", 0.3)])
@pytest.mark.slow
def test_real_photos(shared, tmp_path, name, limit_px):
    cv2.imwrite(str(tmp_path / "wall.png"), np.zeros((48, 64), np.uint8))

    done = twintouch("lens", shared / "lenses" / name, "wall.png", "--board", "8x6", cwd=tmp_path)

    assert json.loads((tmp_path / "lens.json").read_text())["rms_px"] < limit_px
    assert "Skipped wall.png" in done.stderr


def test_with_a_known_lens_six_targets_are_enough(tmp_path):
    table, grid = small_table(cameras=1, fps=20), Grid(3, 2)
    focal_px = table._cameras[0].focal_px / BEND  # its lens is a fisheye with no further terms
    lens = LensFile(
        model="fisheye",
        size=table.size,
        focal_px=[focal_px] * 2,
        centre_px=(159.5, 119.5),
        distortion=[0] * 4,
    )
    (tmp_path / "lens.json").write_text(lens.model_dump_json())
    touch_targets(table, grid)

    def calibrate(**camera):
        config = Config(surface={"width_mm": 470, "height_mm": 265}, camera=[camera])
        frame_sets = (FrameSet(frames, [t]) for frames, t in table.shots())
        return calibrate_recorded(frame_sets, whole_pass(config, grid, 1), NativeBackend()).calibration

    with pytest.raises(InputError, match=r"saw 6 targets. It needs 10"):
        calibrate()
    trial = small_table(cameras=1)
    corners(trial)
    trial.tap((130, 130))

    assert track(trial, calibration=calibrate(lens=str(tmp_path / "lens.json"))).worst_mm() < 1


@pytest.mark.parametrize(
    ("turn", "wander", "remedy"),
    [(0.01, 0.1, "each edge"), (0.5, 0.1, "each edge"), (0.01, 9, "Tilt it by 30")],
    ids=["one pose", "only the middle", "never tilted"],
)
def test_views_that_say_too_little_are_refused_however_well_they_fit(turn, wander, remedy):
    board, random = (
        np.array([(x - 3.5, y - 2.5, 0) for y in range(6) for x in range(8)]),
        np.random.default_rng(0),
    )
    places = np.array([0, 0, 14]) + random.uniform(-wander, wander, (15, 3)) * (1, 0.7, 0)
    views = [
        LENSES["standard"].project(Rotation.from_rotvec(random.uniform(-turn, turn, 3)).apply(board) + each)
        for each in places
    ]

    with pytest.raises(InputError, match=remedy):
        fit_lens(views, (8, 6), (640, 480))


def test_calibration_blames_a_lens_file_that_the_touches_belie(tmp_path):
    table, grid = small_table(cameras=1, fps=15), Grid(6, 4)
    wrong = LensFile(
        model="standard", size=table.size, focal_px=[200] * 2, centre_px=(160, 120), distortion=[0.4, 0, 0, 0]
    )
    (tmp_path / "wrong.json").write_text(wrong.model_dump_json())
    touch_targets(table, grid)
    config = Config(
        surface={"width_mm": 470, "height_mm": 265}, camera=[{"lens": str(tmp_path / "wrong.json")}]
    )
    frame_sets = (FrameSet(frames, [t]) for frames, t in table.shots())

    (fault,) = calibrate_recorded(frame_sets, whole_pass(config, grid, 1), NativeBackend()).faults

    assert "fit well only without" in fault and "wrong.json" in fault
