"""Chromium, with a page in it."""

import contextlib
import os
import re
import shutil

from selenium import webdriver
from support.commands import eventually

FLAGS = (
    "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
)


class Page:
    def __init__(self, driver, folder):
        self.driver, self._folder = driver, folder

    def open(self, command):
        command.logs("The page is at")
        self.driver.get(re.search(r"http://\S+", command.log)[0])

    def __getitem__(self, id_):
        return self.driver.find_element("id", id_)

    def shows(self, id_, pattern, timeout_s=60):
        return eventually(lambda: re.search(pattern, self[id_].text), timeout_s)

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "screenWidth": width, "screenHeight": height}
        metrics |= {"deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def photograph(self, name):
        self._folder.mkdir(parents=True, exist_ok=True)
        (self._folder / f"{name}.png").write_bytes(self.driver.get_screenshot_as_png())

    def value(self, expression):
        return self.driver.execute_script(f"return {expression}")


@contextlib.contextmanager
def browsing(folder):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield Page(driver, folder)
