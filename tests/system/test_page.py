"""The page in a browser."""

import re

import numpy as np
from support.commands import eventually, in_background
from support.kiosk import LEFT

from tracker.calibration.file import load_calibration
from tracker.testing import Simulator


def test_the_page_shows_moving_touches_and_calibrates(page, tmp_path):
    saved = tmp_path / "demo/calibration.json"
    with in_background("demo", "--web", "0", "--save", saved.parent) as demo:
        demo.logs("Tracking taps")
        page.resize(1280, 1100)
        page.open(demo)
        page.shows("count", "^10$")
        before = page.value("document.getElementById('surface').toDataURL()")
        eventually(lambda: page.value("document.getElementById('surface').toDataURL()") != before)
        page.shows("cameras", r"Camera 1: \d\d? fingertips")
        page.photograph("desktop")

        page.resize(390, 1250)
        page.shows("count", "^10$")
        page.photograph("phone")
        assert page.value("document.documentElement.scrollWidth <= innerWidth")

        page.resize(1280, 720)
        page["calibrate"].click()
        for name, count in (("columns", 7), ("rows", 4)):
            page.driver.find_element("name", name).clear()
            page.driver.find_element("name", name).send_keys(count)
        page.photograph("setup")
        page["start"].click()
        page.shows("step", "Target [3-9] of 28")
        page.photograph("target")
        page["undo"].click()
        page.shows("step", "Calibrated", 120)
        page.photograph("done")

        assert len(re.findall(r"Touch target", demo.log)) == 28 + 2  # the undo shows two of them again
        assert [entry for entry in page.driver.get_log("browser") if entry["level"] == "SEVERE"] == []

    assert saved.with_name("calibration.json.previous").exists()
    for fitted, true in zip(load_calibration(saved).cameras, Simulator()._cameras, strict=True):
        targets_mm = np.array([complex(*sample.target_mm) for sample in fitted.samples])
        between_mm = ((targets_mm + targets_mm[:, None]) / 2).ravel()
        pixels = true.to_px(between_mm)
        x_mm, y_mm = fitted.mapping.to_mm(pixels.real, pixels.imag)
        assert len(targets_mm) <= 28 and abs(x_mm + 1j * y_mm - between_mm).max() < 1


def test_names_stay_text_and_faults_show(page, kiosk):
    kiosk.config.write_text(kiosk.config.read_text().replace('name = "left"', 'name = "<b id=x>left</b>"'))
    with kiosk.start("run", "--web", "0") as daemon:
        page.resize(1280, 1100)
        page.open(daemon)
        kiosk.settle()
        kiosk.touch(LEFT)
        page.shows("cameras", "Camera <b id=x>left</b>: 1 fingertip")
        page["relearn"].click()
        page.shows("count", "^0$")
        kiosk.spoil("left", "unplug")
        page.shows("problems", 'Camera "<b id=x>left</b>"')
        page.photograph("degraded")

        assert not page.driver.find_elements("id", "x")
    page.shows("state", "Offline")
