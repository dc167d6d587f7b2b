"""Chromium, with a page in it."""

import contextlib
import os
import re
import shutil
import time
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from support.commands import eventually

FLAGS = """headless disable-gpu disable-quic no-first-run disable-background-networking
    disable-component-update disable-features=BackForwardCache,OverscrollHistoryNavigation"""


def port_of(command):
    command.logs("The page is at")
    return int(re.search(r"http://127.0.0.1:(\d+)", command.log)[1])


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, command):
        self.driver.get(f"http://127.0.0.1:{port_of(command)}/")

    def get(self, url):
        self.driver.get(url)

    def __getitem__(self, id_):
        return self.driver.find_element("id", id_)

    def shows(self, id_, pattern, timeout_s=60):
        return eventually(lambda: re.search(pattern, self[id_].text), timeout_s, lambda: self[id_].text)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def type(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def tab_to(self, selector):
        for _ in range(60):
            if self.driver.execute_script("return document.activeElement.matches(arguments[0])", selector):
                return
            self.type(Keys.TAB)
        raise AssertionError(f"the keyboard does not reach {selector}")

    def press(self, selector):
        self.tab_to(selector)
        self.type(Keys.ENTER)

    def errors(self):
        return [entry for entry in self.driver.get_log("browser") if entry["source"] == "javascript"]

    def resize(self, width, height, screen=None):
        """With no screen, the page fills it."""
        metrics = {"width": width, "height": height}
        metrics["screenWidth"], metrics["screenHeight"] = screen or (width, height)
        metrics |= {"deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def settle(self):
        time.sleep(0.5)  # two turns of the pictures

    def photograph(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            Path(folder).mkdir(parents=True, exist_ok=True)
            Path(folder, f"{name}.png").write_bytes(self.driver.get_screenshot_as_png())

    def value(self, expression):
        return self.driver.execute_script(f"return {expression}")


@contextlib.contextmanager
def browsing(*flags):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in [*FLAGS.split(), *flags, *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield Page(driver)
