"""What the page shows can be trusted, whatever is cut."""

import contextlib
import signal
import time

import numpy as np
import pytest
from browser import port_of
from cable import Cable
from selenium.webdriver import Keys
from support.commands import eventually
from support.kiosk import LEFT, RIGHT
from support.tables import calibration_of, small_table

from tracker.calibration.file import load_calibration

SCREEN, WINDOW = (844, 476), (760, 390)
PLAIN_S = 2 * 2  # the promise, and as much again for a busy machine
MOST_PRESSES = 28  # each target twice
BOX = "document.getElementById('{}').getBoundingClientRect().toJSON()"
DRAWN = f"[document.getElementById('step').textContent, {BOX.format('target')}, {BOX.format('guide')}]"
COLOURS = """(() => {
    const ink = document.getElementById("surface").getContext("2d");
    const at = (x, y) => [...ink.getImageData(x * ink.canvas.width, y * ink.canvas.height, 1, 1).data];
    return [at(40 / 470, 100 / 265), at(430 / 470, 160 / 265)];
})()"""


@pytest.fixture
def daemon(kiosk):
    with kiosk.start("run", "--web", "0") as daemon:
        kiosk.settle()
        yield daemon


@pytest.fixture
def cable(daemon, page):
    with contextlib.closing(Cable(port_of(daemon))) as cable:
        page.resize(*SCREEN)
        page.driver.get(cable.link)
        page.shows("state", "Tracking")
        yield cable


def hold(kiosk, *fingers, seconds=0.75):
    kiosk.touch(*fingers)
    time.sleep(seconds)
    kiosk.touch()
    time.sleep(0.35)


def touch_what_is_drawn(page, kiosk, until):
    """As a person does: the place on the screen, whatever the tracker believes."""

    def look():
        step, target, _ = drawn = page.value(DRAWN)  # at one go: a hidden target is at (0, 0)
        return (target["width"] or step.startswith(until)) and drawn

    for _ in range(MOST_PRESSES):
        step, target, panel = eventually(look, 60)
        if step.startswith(until):
            return
        assert not panel["top"] - 24 < target["y"] + 4 < panel["bottom"] + 24
        hold(kiosk, ((target["x"] + 4) / SCREEN[0] * 470, (target["y"] + 4) / SCREEN[1] * 265))
        with contextlib.suppress(AssertionError):  # a press that did not count is made again
            eventually(lambda step=step: page["step"].text not in (step, "Paused"), PLAIN_S)
    raise AssertionError(f"it never came to {until}")


def test_no_press_counts_after_a_reload_or_with_the_cable_pulled(page, kiosk, daemon, cable):
    page.press("#calibrate")
    page.shows("verdict", "Calibrated")
    page.tab_to("[name=columns]")
    page.type("5", Keys.TAB, "4", Keys.ENTER)
    touch_what_is_drawn(page, kiosk, until="Target 7 of 20")
    page.photograph("target")

    page.driver.refresh()
    page.resize(*WINDOW, SCREEN)
    page.shows("messages", "only when this page is full screen")
    page.photograph("paused")
    assert not page["target"].is_displayed()
    hold(kiosk, (116, 77))
    page.resize(*SCREEN)
    page.shows("step", "Target 7 of")

    cable.pull()
    page.shows("messages", "no touch counts now", PLAIN_S)
    assert not page["target"].is_displayed()
    hold(kiosk, (200, 200))
    cable.plug()
    page.shows("step", "Target 7 of")

    kiosk.spoil("right", "unplug")
    page.shows("messages", 'Camera "right" (was unplugged|is absent)', PLAIN_S)
    kiosk.mend("right")
    touch_what_is_drawn(page, kiosk, until="Calibrated")

    saved, exact = load_calibration(kiosk.calibration), calibration_of(small_table())
    assert saved != exact and "Left out" not in daemon.log
    for fitted, true in zip(saved.cameras, exact.cameras, strict=True):
        pixels = np.array([sample.centre_px for sample in fitted.samples]).T
        assert np.hypot(*np.subtract(fitted.mapping.to_mm(*pixels), true.mapping.to_mm(*pixels))).max() < 1


def test_nothing_stale_looks_live(page, kiosk, daemon, cable):
    def veiled():
        return [each.is_displayed() for each in page.driver.find_elements("css selector", ".veil")]

    def is_plain(state, veils, name):
        eventually(lambda: page["state"].text == state and veiled() == veils, PLAIN_S)
        assert (page["fps"].text == "\N{EN DASH}") == all(veils)
        page.photograph(name)

    def recovers():
        eventually(lambda: page["state"].text == "Tracking" and veiled() == [False, False])

    page.resize(1280, 1100)
    recovers()
    kiosk.spoil("left", "stall")
    is_plain("Degraded", [True, False], "camera-stalled")
    kiosk.mend("left")
    recovers()

    kiosk.request(loop="stuck")
    is_plain("Stopped", [True, True], "loop-stuck")
    kiosk.request(loop=None)
    recovers()

    cable.pull()
    is_plain("Offline", [True, True], "cable-pulled")
    cable.plug()
    recovers()

    daemon.end(signal.SIGKILL)
    is_plain("Offline", [True, True], "killed")


def test_it_shows_the_right_camera_rate_and_words(page, kiosk):
    config = kiosk.config.read_text().replace('name = "left"', 'name = "<b id=x>left</b>"')
    kiosk.config.write_text(config.partition("[output]")[0])
    kiosk.calibration.rename(kept := kiosk.folder / "kept.json")
    with kiosk.start("run", "--web", "0") as daemon:
        page.resize(1280, 1100)
        page.open(daemon)
        page.shows("problems", "Run twintouch calibrate.\nThe touches go nowhere")
        assert page.find("#problems code").text == "twintouch calibrate" and page["state"].text == "Degraded"
        kept.rename(kiosk.calibration)
        daemon.process.send_signal(signal.SIGHUP)
        page.press("#live")
        page.shows("device", ", calibrated")
        kiosk.await_frames()

        kiosk.touch(LEFT, RIGHT)
        page.shows("cameras", "Camera <b id=x>left</b>: 1 fingertip,")
        page.shows("count", "^2$")
        (left_red, _, left_blue, _), (right_red, _, right_blue, _) = page.value(COLOURS)
        assert left_blue > left_red and right_red > right_blue  # as the legend has them
        assert int(page["fps"].text) <= 61 and not page.driver.find_elements("id", "x")

        page["relearn"].click()
        page.shows("toast", "relearnt")
        page.shows("count", "^0$")
        assert page.errors() == []
