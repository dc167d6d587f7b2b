"""Focus, light and masks, as the page sets them."""

import asyncio
import itertools
import json
import re

import cv2
import numpy as np
import pytest
from support.commands import twintouch
from support.kiosk import LEFT
from support.tables import calibration_of, small_table

from tracker.calibration.adjustments import Adjustments, load_adjustments, save_adjustments
from tracker.calibration.file import save_calibration
from tracker.calibration.saver import Saver
from tracker.config import Config
from tracker.detect.binarize.native import NativeBackend
from tracker.errors import InputError
from tracker.output.outputs import Outputs
from tracker.runtime.loop import Loop
from tracker.settings import Settings, load_settings
from tracker.setup.meters import blur_mm, contrast, lamps
from tracker.setup.steps import SetupSteps
from tracker.setup.ticks.ticks import Ticks
from tracker.tools.demo.table import DemoInstallation, DemoTable
from tracker.tools.pictures.targets import errors_png
from tracker.types import FrameSet
from tracker.web.service import Service


class Bench:
    """A small table whose cameras obey the page's steps."""

    def __init__(self, folder, cameras=({}, {}), lamps=1, output=(), **options):
        self.table, self.path = small_table(fps=15, **options), folder / "calibration.json"
        config = Config(surface={"width_mm": 470, "height_mm": 265}, camera=cameras, output=dict(output))
        self.loop = Loop(Settings(config), NativeBackend(), Outputs(config))
        self.installation = DemoInstallation(self.loop, self.path, DemoTable(lamp=False))
        self.steps, self.t = SetupSteps(self.installation, Saver(self.path, errors_png)), 0
        self.lamps, self.spoil = lamps, lambda frame: frame

    def wait(self, seconds):
        for _ in range(round(seconds * self.table.fps)):
            self.t += 1 / self.table.fps
            frames = []
            for index, camera in enumerate(self.installation.settings.config.camera):
                gain = self.lamps * (camera.exposure_ms or 4) / 4 * 2 ** ((camera.gain or 0) / 32)
                self.table.gain = lambda t, gain=gain: gain
                frames.append(self.spoil(self.table.frames(self.t)[index]))
            self.loop.take([FrameSet(frames, [self.t] * 2)])

    def press(self, at=(235, 130)):
        self.wait(0.7)
        self.table.press(at, self.t)
        self.wait(0.3)
        return self.loop.stills()[0]

    def find_light(self, *places):
        self.steps.find_light()
        while self.steps.finder.phase == "clear":
            self.wait(0.2)
        for at in places:
            self.table.strokes.clear()
            self.table.press(at, self.t)
            self.wait(5.5)
        self.table.strokes.clear()

    def ask(self, **question):
        async def answered():
            answer = asyncio.ensure_future(
                Service(self.installation, self.steps).answer(json.dumps(question))
            )
            while not answer.done():
                await asyncio.sleep(0)
                self.wait(0.1)
            return answer.result()

        return asyncio.run(answered())


@pytest.mark.parametrize(
    ("lamps", "options"), [(1, {}), (0.15, {"diffuse": True}), (6, {"polarity": "dark"})], ids=str
)
def test_one_button_finds_the_light_and_the_polarity(tmp_path, lamps, options):
    bench = Bench(tmp_path, [{"exposure_ms": 0.1}, {"exposure_ms": 16}], lamps, **options)
    bench.find_light((60, 100), (410, 160))
    found, still = bench.installation.settings.config, bench.press()

    assert bench.steps.finder.phase == "done" and found.detection.polarity == bench.table.polarity
    assert all(each.exposure_ms <= 8 and (each.gain > 0) == (lamps < 1) for each in found.camera)
    assert contrast(still) > 100 and 140 < np.percentile(still.frame, 99.99) < 240
    assert load_adjustments(bench.path) == bench.installation.settings.adjustments


def test_a_search_that_sees_no_finger_changes_nothing(tmp_path):
    bench = Bench(tmp_path)
    bench.find_light((60, 100))
    assert bench.steps.finder.message == 'Hold one finger still, in view of camera "2".'
    with pytest.raises(InputError, match="being found"):
        bench.steps.reset()
    bench.t += 90
    bench.wait(0.1)

    assert bench.steps.finder.phase == "failed" and not any(tmp_path.iterdir())
    assert bench.installation.settings.config == bench.installation.settings.written


def test_the_meters_follow_the_blur_and_the_noise(tmp_path):
    def measured(sigma_px=0.01, **options):
        bench = Bench(tmp_path, **options)
        bench.spoil = lambda frame: cv2.GaussianBlur(frame, (0, 0), sigma_px)
        return bench.press()

    sharp, soft = measured(), measured(4)
    added_mm = np.sqrt(blur_mm(soft) ** 2 - blur_mm(sharp) ** 2)

    assert blur_mm(sharp) < 2.75 < blur_mm(soft)
    # A pixel is 1.2 mm. A fingertip is no straight edge, so it reads low.
    assert added_mm == pytest.approx(4 * 1.2, rel=0.35)
    assert contrast(measured(noise_grey=16)) == pytest.approx(contrast(measured(noise_grey=8)) / 2, rel=0.25)


@pytest.mark.parametrize(("flip", "rotation"), [*itertools.product((False, True), (0, 90, 180, 270))])
def test_a_lamp_is_offered_and_ignored_however_the_picture_is_turned(tmp_path, flip, rotation):
    bench = Bench(tmp_path, [{"flip": flip, "rotation": rotation}, {}])
    bench.spoil = lambda frame: cv2.circle(frame, (60, 170), 9, 255, -1)
    bench.wait(0.7)
    left, _ = bench.ask(ask="cameras", meter="lamps")["cameras"]
    (lamp,), upright = left["lamps"], bench.loop.stills()[0].picture("raw", 100)
    assert (
        upright[
            round((lamp[1] + lamp[3]) / 2 * len(upright)), round((lamp[0] + lamp[2]) / 2 * upright.shape[1])
        ]
        == 255
    )

    bench.ask(ask="ignore", camera=0, region=lamp)
    bench.wait(0.7)

    assert not lamps(bench.loop.stills()[0]) and lamps(bench.loop.stills()[1])
    assert bench.ask(ask="cameras")["cameras"][0]["ignored"] == [pytest.approx(lamp)]


def test_a_palm_has_one_label(tmp_path):
    bench = Bench(tmp_path)
    bench.installation.use_calibration(calibration_of(bench.table))
    bench.table.palm((120, 170), 0.7)

    touch, *rest = bench.press((60, 60)).outlines

    assert (touch.id, touch.label) == (1, None)
    assert [each.label for each in rest if each.label] == ["palm or object"]


def test_the_halves_of_a_stereo_module_share_their_controls(tmp_path):
    halves = [{"part": (x, 0, x + 0.5, 1), "device": "stereo", "exposure_ms": 2} for x in (0, 0.5)]
    bench = Bench(tmp_path, halves)
    bench.steps.set_controls(1, {"exposure_ms": 5})

    assert [each.exposure_ms for each in bench.installation.settings.config.camera] == [5, 5]


def test_a_change_of_light_is_a_problem_that_a_restart_remembers(tmp_path):
    bench = Bench(tmp_path, [{"exposure_ms": 4}] * 2)
    save_calibration(calibration := calibration_of(bench.table), bench.path)  # it says nothing of its light
    bench.installation.use_calibration(calibration)
    (config := tmp_path / "config.toml").write_bytes(bench.installation.settings.written.to_toml())
    made = bench.path.stat().st_mtime

    def changed(**controls):
        bench.steps.set_controls(1, controls)
        now = 'The light has changed: camera "2"' in " ".join(bench.installation.health()["problems"])
        assert load_settings(config, bench.path).rig().in_other_light == [1] * now
        return now

    steps = [changed(exposure_ms=8), changed(exposure_ms=4.2), changed(gain=9)]

    assert steps == [True, False, True] and bench.path.stat().st_mtime == made


@pytest.mark.parametrize(
    ("ignore", "region", "dead"),
    [
        ([(0, 0, 1, 1)], (0, 0, 1, 1), True),
        ([(0, 0, 0.5, 1), (0.5, 0, 1, 1)], (0, 0, 0.2, 1), True),
        ([(0, 0, 1, 0.7)], (0, 0, 1, 1), True),
        ([(0, 0, 1, 0.5)], (0, 0.6, 1, 1), False),
        ([(0.1, 0.1, 0.3, 0.3)], (0, 0, 1, 1), False),
    ],
)
def test_a_mask_that_deadens_the_display_is_a_problem(tmp_path, ignore, region, dead):
    bench = Bench(tmp_path, [{}, {"ignore": ignore}], output={"region": region})
    bench.installation.use_calibration(calibration_of(bench.table))

    assert ('Camera "2" ignores so much' in " ".join(bench.installation.health()["problems"])) == dead


def test_what_makes_no_sense_is_refused_by_name(tmp_path):
    bench = Bench(tmp_path)
    for question, cause in (
        ({"ask": "controls", "camera": 0, "exposure_ms": 40}, "from 0.1 to 16, not 40"),
        ({"ask": "controls", "camera": -1, "gain": 1}, "no camera 0"),
        ({"ask": "ignore", "camera": 0}, "needs region"),
        ({"ask": "ignore", "camera": 0, "region": [0.5, 0, 0.4, 1]}, "left < right"),
        ({"ask": "calibrate", "columns": 4, "rows": 4}, "too coarse"),
        ({"ask": "calibrate", "realign": True}, "no calibration to build on"),
    ):
        assert cause in bench.ask(**question)["error"]
    assert not any(tmp_path.iterdir())


def test_the_pages_targets_lie_where_the_display_is(tmp_path):
    bench = Bench(tmp_path, output={"region": (0.5, 0, 1, 0.5)})

    assert bench.ask(ask="calibrate", columns=5, rows=5, margin=0)["calibration"]["targets"][::24] == [
        (0, 0),
        (1, 1),
    ]
    assert bench.steps.guide.session.targets_mm[::24] == [(235, 0), (470, 132.5)]


def test_every_command_obeys_the_adjustments_and_says_that_they_win(kiosk, tmp_path):
    adjusted = Adjustments().with_cameras(["left"], {"exposure_ms": 5, "ignore": [(0, 0.25, 0.35, 0.55)]})
    save_adjustments(adjusted, kiosk.calibration)
    line = 'exposure_ms of camera "left" is 5.0, as set on the page. The config has 4.0.'
    kiosk.config.write_text(kiosk.config.read_text() + "[daemon]\nkeep_last_s = 1\n")
    with kiosk.start():
        kiosk.settle()
        kiosk.touch(LEFT, (180, 100))
        kiosk.board_has((180, 100))
        doctor = twintouch("doctor", "--config", kiosk.config, "--calibration", kiosk.calibration)
        recording = twintouch("record", "--last").stdout.strip()

        assert line in twintouch("status").stdout and line in doctor.stdout
    assert load_adjustments(tmp_path / recording / "calibration.json") == adjusted


def test_a_damaged_file_is_named_and_a_reset_loses_nothing(tmp_path):
    path, file = tmp_path / "c.json", tmp_path / "c-adjustments.json"
    file.write_text('{"cameras": {"left": {"gain": -3}}}')
    with pytest.raises(InputError, match=r"c-adjustments.json is damaged \(cameras.left.gain"):
        load_adjustments(path)
    save_adjustments(Adjustments(), path)

    assert load_adjustments(path) == Adjustments() and "-3" in file.with_suffix(".json.previous").read_text()


def verdicts_of(bench):
    ticks = Ticks(bench.steps, lambda: bench.t)
    for _ in range(12):
        bench.wait(0.2)
        ticks.look(bench.loop.stills(), "light")
    return {step: each["text"] for step, each in ticks.verdicts(bench.installation.health()).items()}


def test_a_bright_finger_does_not_stand_out_as_a_dark_one(tmp_path):
    bench = Bench(tmp_path)
    bench.press()
    bench.steps.set_polarity("dark")
    bench.table.strokes[0].hold(1).slide((235, 200)).lift()

    assert 'check "Fingers are"' in verdicts_of(bench)["light"]


@pytest.mark.parametrize("calibrated", [False, True])
def test_neither_a_black_picture_nor_an_ignored_camera_is_ticked(tmp_path, calibrated):
    black, ignoring = Bench(tmp_path), Bench(tmp_path, [{}, {"ignore": [(0, 0, 1, 1)]}])
    black.spoil = np.zeros_like
    for bench in (black, ignoring) if calibrated else ():
        bench.installation.use_calibration(calibration_of(bench.table))

    for said in verdicts_of(black), verdicts_of(ignoring):
        assert all(re.search("is black|has a fault", said[step]) for step in ("aim", "light", "mask"))


def test_a_pass_with_a_dark_camera_is_refused_at_once(tmp_path):
    bench = Bench(tmp_path)
    bench.spoil = np.zeros_like
    bench.wait(1.5)

    assert "sees next to nothing" in bench.ask(ask="calibrate")["error"] and not bench.steps.guide.running


def test_a_reset_can_be_undone(tmp_path):
    bench = Bench(tmp_path)
    bench.steps.set_controls(0, {"gain": 7})
    for ask in "reset", "reset", "unreset":
        bench.ask(ask=ask)

    assert load_adjustments(bench.path).over(bench.installation.settings.written).camera[0].gain == 7
    assert "no reset to undo" in bench.ask(ask="unreset")["error"]


def test_relearning_is_no_fault(tmp_path):
    bench = Bench(tmp_path)
    bench.wait(0.7)
    before = bench.installation.health()["problems"]
    bench.installation.relearn()

    assert bench.installation.health()["problems"] == before
