"""The set-up page says what is so now, whatever it has seen before."""

import contextlib
import json
import signal
import time

import pytest
from browser import browsing
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from support.commands import eventually, in_background, twintouch
from support.sending import free_port
from test_page import SCREEN, hold, touch_what_is_drawn

from tracker.calibration.file import load_calibration
from tracker.setup.ticks.evidence import JUDGED_S

OVERLAP = (235, 130)


@pytest.fixture(scope="module")
def page():
    with browsing() as page:
        yield page


@pytest.fixture
def table(page, kiosk):
    """It can be restarted at the same address."""

    class Table:
        port = free_port()

        def start(self):
            self.daemon = running.enter_context(kiosk.start("run", "--web", self.port))
            kiosk.settle()

        def restart(self):
            self.daemon.end(signal.SIGKILL)
            eventually(lambda: page.value("state.textContent") == "Offline")
            self.start()
            page.shows("state", "Tracking")

    with contextlib.ExitStack() as running:
        (table := Table()).start()
        page.resize(*SCREEN)
        page.open(table.daemon)
        page.shows("state", "Tracking")
        yield table
        page.driver.get("about:blank")


def has_ticks(page, steps):
    def ticks():
        return " ".join(page.value("[...document.querySelectorAll('.passed')].map((each) => each.id)"))

    eventually(lambda: ticks() == steps, otherwise=lambda: f"{ticks()}: {page['verdict'].text}")


def start_pass(page, columns, rows):
    page.press("#calibrate")
    page.shows("step-title", "Calibrate")
    page.tab_to("[name=columns]")
    page.type(columns, Keys.TAB, rows, Keys.ENTER)


def test_a_pass_that_a_restart_cut_off_is_lost_and_the_calibration_in_use_is_named(page, kiosk, table):
    start_pass(page, "5", "4")
    touch_what_is_drawn(page, kiosk, until="Target 2 of")
    table.restart()

    error_mm = load_calibration(kiosk.calibration).cameras[0].error_mm
    for _ in "before a reload", "and after it":
        page.shows("verdict", "The last pass was lost")
        page.shows("outcome", rf'In use: the calibration of 20.*"left": {error_mm:.2f} mm held-out error')
        assert page["errors"].is_displayed() and "passed" not in page["calibrate"].get_attribute("class")
        page.driver.refresh()

    page.shows("state", "Tracking")
    start_pass(page, "5", "4")
    page.shows("step", "Target 1 of")
    page.press("#cancel")
    page.shows("outcome", "cancelled")
    table.restart()
    page.shows("verdict", "^Calibrated")


def test_a_tick_goes_with_what_it_stood_for(page, kiosk, table):
    page.press("#aim")
    kiosk.touch(OVERLAP)
    has_ticks(page, "aim light mask calibrate")
    kiosk.touch()
    page.driver.refresh()
    has_ticks(page, "aim light mask calibrate")

    page.press("#light")
    page.tab_to(".exposure_ms input")
    page.type(*[Keys.RIGHT] * 40)
    has_ticks(page, "aim mask")
    page.press("#reset")
    page.shows("cameras", "Exposure\n4 ms(.|\n)*Exposure\n4 ms")
    has_ticks(page, "aim mask calibrate")

    page.press("#live")
    kiosk.spoil("right", "unplug")
    has_ticks(page, "calibrate")
    page.press("#relearn")
    page.shows("toast", 'No picture comes from camera "right"')
    kiosk.mend("right")
    has_ticks(page, "mask calibrate")

    page.press("#aim")
    assert not page["toast"].is_displayed()
    kiosk.touch(OVERLAP)
    has_ticks(page, "aim light mask calibrate")
    kiosk.touch()
    table.restart()
    has_ticks(page, "mask calibrate")


def test_a_thin_grid_is_refused_and_neither_two_fingers_nor_a_skip_is_taken_for_more(page, kiosk, table):
    for rows in "10", "12":
        start_pass(page, "2", rows)
        page.shows("toast", f"A 2x{rows} grid is too coarse")
    start_pass(page, "5", "4")
    page.shows("step", "Target 1 of")
    assert not page["toast"].is_displayed()

    hold(kiosk, (24, 14), (70, 40), seconds=0.9)
    hold(kiosk, seconds=0)
    assert page["step"].text == "Target 1 of 20"

    for number in range(1, 21):
        page.shows("step", f"Target {number} of")
        page["skip"].click()
    page.shows("outcome", "With 20 skipped, too few are left")

    kiosk.calibration.unlink()
    table.daemon.process.send_signal(signal.SIGHUP)
    page.shows("outcome", "^No calibration is in use.$")


def test_a_double_click_removes_one_region(page, kiosk, table):
    regions = [[0, 0, 0.1, 0.1], [0.2, 0, 0.3, 0.1]]
    stored = kiosk.calibration.with_name("c-adjustments.json")
    stored.write_text(json.dumps({"cameras": {"left": {"ignore": regions}}}))
    table.daemon.process.send_signal(signal.SIGHUP)
    page.resize(1280, 1000)
    page.press("#mask")
    page.shows("cameras", "Remove region 2")

    ActionChains(page.driver, duration=0).click(page.find("button.region")).pause(0.4).click().perform()
    page.settle()

    assert json.loads(stored.read_text())["cameras"]["left"]["ignore"] == regions[1:]


def test_a_replaced_token_is_named(page, kiosk):
    with kiosk.start("run", "--web", f"0.0.0.0:{(port := free_port())}") as daemon:
        daemon.logs("behind a token")
        token = twintouch("link").stdout.strip().partition("?")[2]
        page.driver.get(f"http://127.0.0.1:{port}/?{token}")
        page.shows("state", "Tracking|Degraded")
        twintouch("link", "--new-token")

        page.shows("problems", "has been replaced. Open the link that twintouch link prints")
        page.driver.refresh()
        assert "device-width" in page.find("meta[name=viewport]").get_attribute("content")
        assert "token is wrong" in page.find("p").text


def test_a_rehearsal_says_that_it_is_one(page, tmp_path):
    with in_background("demo", "--web", "0", "--backend", "opencv", "--setup", tmp_path / "table") as demo:
        page.open(demo)
        page.shows("simulated", "Simulated")
        demo.end(signal.SIGINT)

        demo.logs("That was a rehearsal. No real table is set up")


def test_aim_keeps_its_tick_with_no_hand_on_the_table(page, kiosk, table):
    page.press("#aim")
    kiosk.touch(OVERLAP)
    has_ticks(page, "aim light mask calibrate")
    kiosk.touch()
    time.sleep(JUDGED_S + 1)

    assert "in focus" in page["verdict"].text


def test_light_and_mask_say_what_hides_the_fingers(page, kiosk, table):
    page.press("#light")
    kiosk.touch(OVERLAP)
    page.shows("verdict", "stand out clearly")
    Select(page["polarity"]).select_by_visible_text("dark")
    page.shows("verdict", 'check "Fingers are"')
    page.press("#test")
    page.press("#draw")
    page.shows("step", "^Draw to test it")  # the calibration is of another light
    page.press("#finish")

    page.press("#mask")
    page.shows("verdict", "No lamp")
    page.settle()
    page.tab_to("figure form input")
    page.type("0", Keys.TAB, "0", Keys.TAB, "100", Keys.TAB, "100", Keys.ENTER)
    page.shows("verdict", "Camera left has a fault")
    page.press("#calibrate")
    page.press("#start")
    page.shows("toast", "ignores so much that it sees nothing")


def test_relearn_and_find_the_light_flash_no_fault_and_move_nothing(page, kiosk, table):
    page.press("#light")
    page.shows("step-title", "Light")
    page.driver.execute_script(
        "window.seen = new Set();"
        "setInterval(() => seen.add(`${state.textContent} ${relearn.offsetTop + next.offsetTop}`), 5)"
    )
    for _ in range(6):
        page.press("#relearn")
        time.sleep(0.13)
    page.press("#find")
    page.shows("finder", "Hold one finger")
    states, tops = zip(*(each.rpartition(" ")[::2] for each in page.value("[...seen]")), strict=True)

    assert set(states) == {"Tracking", "Finding the light"} and len(set(tops)) == 1


def test_a_double_click_starts_one_pass_and_a_second_tab_sees_it_go_back(page, kiosk, table):
    page.press("#calibrate")
    page.shows("step-title", "Calibrate")
    ActionChains(page.driver, duration=0).click(page["start"]).pause(0.03).click().perform()
    page.shows("step", "Target 1 of")
    assert page["toast"].text == ""
    page.press("#skip")
    page.shows("step", "Target 2 of")

    first = page.driver.current_window_handle
    page.driver.switch_to.new_window("tab")
    page.open(table.daemon)
    page.shows("step", "Target 2 of 45, paused")
    page.press("#undo")
    page.shows("step", "Target 1 of 45, paused")
    page.resize(320, 480)
    page.settle()
    page.photograph("pass-on-a-phone")
    assert page.value("cancel.getBoundingClientRect().bottom <= guide.getBoundingClientRect().bottom")
    page.driver.close()
    page.driver.switch_to.window(first)


def test_a_download_that_fails_stays_on_the_page(page, kiosk, table):
    kiosk.config.write_text("broken")
    page.press("[data-file='backup.zip']")

    page.shows("toast", "is not valid TOML")
    assert len(page.driver.window_handles) == 1


def test_the_legend_has_tags(page):
    with in_background("demo", "--web", "0", "--backend", "opencv", "--markers") as demo:
        page.open(demo)
        page.shows("legend", "A tag")
