"""A table is set up by the page alone. Set SCREENSHOTS to a folder, to look at each screen."""

import json
import time
import urllib.request

import numpy as np
from selenium.webdriver import ActionChains, Keys
from support.commands import eventually, in_background

from tracker.calibration.file import load_calibration
from tracker.testing import Simulator

SCREENS = [(1920, 1080), (3840, 2160), (1080, 1920), (640, 360), (360, 740)]


def look(page, name):
    for width, height in SCREENS:
        page.resize(width, height)
        page.settle()
        page.photograph(f"{name}-{width}x{height}")
        assert page.value("document.documentElement.scrollWidth <= innerWidth")
    page.resize(*SCREENS[0])


def worst_mm(path):
    """Between the targets, against the simulator's own lenses."""
    errors_mm = []
    for fitted, true in zip(load_calibration(path).cameras, Simulator()._cameras, strict=True):
        targets_mm = np.array([complex(*sample.target_mm) for sample in fitted.samples])
        between_mm = ((targets_mm + targets_mm[:, None]) / 2).ravel()
        pixels = true.to_px(between_mm)
        x_mm, y_mm = fitted.mapping.to_mm(pixels.real, pixels.imag)
        errors_mm.append(abs(x_mm + 1j * y_mm - between_mm).max())
    return max(errors_mm)


def test_from_a_bad_exposure_and_a_lamp_to_a_good_calibration_by_keyboard(page, tmp_path):
    words, table = ("demo", "--web", "0", "--backend", "opencv", "--setup"), tmp_path / "table"
    with in_background(*words, table) as demo:
        page.resize(*SCREENS[0])
        page.open(demo)
        config = (table / "config.toml").read_bytes()
        page.shows("step-title", "Aim")

        page.press("#next")
        page.shows("verdict", "faint|no finger")
        page.press("#find")
        page.shows("finder", "Hold one finger")
        page.shows("finder", "The light is set, and fingers are bright")
        page.shows("verdict", "stand out clearly")
        page.tab_to(".gain input")
        page.type(Keys.RIGHT, Keys.RIGHT)
        page.shows("adjusted", r"exposure_ms of camera left [\d.]+ 0.2\ngain of camera left [1-9]")
        look(page, "light")

        page.press("#aim")
        page.shows("verdict", "overlap, and are in focus. A knock would show")
        look(page, "aim")

        page.press("#mask")
        page.shows("verdict", "Camera left sees 1 white spot,")
        page.photograph("lamp")
        page.press("button.lamp")
        page.shows("verdict", "No lamp is left")
        look(page, "mask")

        page.press("#next")
        page.shows("verdict", "Not calibrated yet")
        page.tab_to("[name=columns]")
        page.type("4", Keys.TAB, "3", Keys.ENTER)
        page.shows("toast", "A 4x3 grid is too coarse")
        page.tab_to("[name=columns]")
        page.type("7", Keys.TAB, "4", Keys.ENTER)
        page.shows("step", "Target [3-9] of 28")
        page.press("#undo")
        page.shows("step", "Target 1[0-9] of 28")
        page.press("#skip")
        page.shows("step", "Calibrated", 120)
        look(page, "draw")
        page.press("#finish")
        page.driver.refresh()
        page.shows("outcome", r'Camera "left": 0\.\d\d mm held-out error(.|\n)*Left out target')
        look(page, "calibrate")

        page.press("#next")
        page.shows("verdict", "Not taught yet")
        look(page, "teach")
        page.press("#show-hands")
        page.shows("step", "follow it")
        page.photograph("lesson")
        page.shows("step", "Slide both hands")
        page.shows("step", "Take your hands away")
        for prompt in "just above the surface", "heel of your hand", "a cup":
            page.press("#skip")
            page.shows("step", prompt)
        page.shows("verdict", "Learning")
        page.photograph("learning")
        page.shows("lesson-text", r"Before: .* After: 0 stray events(.|\n)*The lesson is in use", 180)
        page.shows("verdict", "Taught in 1 take")
        look(page, "taught")

        page.press("#next")
        page.shows("verdict", "Not examined yet")
        page.press("#examine")
        page.shows("step", "Tap the dot")
        page.photograph("exam")
        while "Leave the surface bare" not in page["step"].text:
            page.value("skip.click()")
            time.sleep(0.15)
        page.shows("watch", "Watched for [5-9] s: 0 touches")
        page.press("#certify")
        page.shows("verdict", "Failed the exam")
        page.shows("exam-card", r"taps and rests not measured(.|\n)*bare table, in \d+ s 0 at most 0")
        page.shows("wear", r"Camera left \d+% \d+% 0\.\d mm")
        page.shows("count", "^10$")
        look(page, "test")
        assert (
            "rehearsal"
            in urllib.request.urlopen(page.find("#certificates a").get_attribute("href")).read().decode()
        )

        page.press("#rest")
        page.shows("count", "^0$")
        page.press("#knock")
        demo.logs("and is realigned")
        assert page.errors() == []

    assert worst_mm(table / "calibration.json") < 1
    stored = json.loads((table / "calibration-adjustments.json").read_text())["cameras"]
    with in_background(*words, table) as demo:
        page.open(demo)
        page.shows("adjusted", f"exposure_ms of camera right {stored['right']['exposure_ms']:g} 0.2")
        page.shows("adjusted", "ignore of camera left 1 region no regions")
        page.shows("count", "^10$")
        look(page, "live")
        page.shows("cameras", "right: 1 fingertip, 1 rejected")
        page.photograph("palm")
        page.press("#reset")
        eventually(lambda: not page["adjusted-table"].is_displayed())
        page.press("#unreset")
        page.shows("adjusted", "ignore of camera left 1 region")
        page.press("#reset")
        eventually(lambda: not page["adjusted-table"].is_displayed())

    assert (table / "config.toml").read_bytes() == config
    assert not (table / "calibration-adjustments.json").exists()


def test_a_region_is_ignored_where_it_is_drawn_on_a_mirrored_picture(page, kiosk):
    with kiosk.start("run", "--web", "0") as daemon:
        page.resize(1280, 1000)
        page.open(daemon)
        kiosk.settle()
        page.press("#mask")
        page.shows("verdict", "No lamp")
        picture = page.find("figure + figure canvas")
        quarter_x, quarter_y = picture.size["width"] // 4, picture.size["height"] // 4
        drag = ActionChains(page.driver).move_to_element_with_offset(picture, 0, -quarter_y).click_and_hold()
        drag.move_by_offset(2 * quarter_x - 2, 2 * quarter_y).release().perform()
        page.shows("cameras", "Remove region 1")

        kiosk.touch((430, 130), (300, 130))
        kiosk.board_has((300, 130))
        kiosk.touch()
        page.press("button.region")
        page.shows("adjusted", "ignore of camera right no regions")
        kiosk.await_frames()
        kiosk.touch((430, 130))
        kiosk.board_has((430, 130))
