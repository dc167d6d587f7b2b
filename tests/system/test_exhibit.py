"""Six simulated visitors use the example exhibit, through the real tracker."""

import functools
import time

import pytest
from browser import browsing
from firefox import browsing_firefox
from support.commands import eventually, in_background
from support.sending import free_port, sending_to, update
from support.tables import pipeline_for

from tracker import Tracker
from tracker.testing import Simulator
from tracker.tools.demo.visitors import SEATS, visitors

SEAT = """((desk, ball) => [desk.children[1].textContent, desk.children[3].value, desk.children[0].scrollTop,
    ball?.textContent, parseFloat(ball?.style.left), parseFloat(ball?.style.top)])
    (document.querySelectorAll(".seat")[{0}], document.querySelector(".free[data-seat='{0}']"))"""


@functools.cache
def tracked(*seats):
    visitors(table := Simulator(fps=30), seats)
    tracker = Tracker(pipeline_for(table))
    return [(tracker.process(frames, t), t) for frames, t in table.shots()]


@pytest.mark.parametrize("browser", [browsing, browsing_firefox], ids=["Chromium", "Firefox"])
def test_each_of_six_visitors_gets_what_they_would_get_alone(browser):
    def visited(*seats):
        film = tracked(*seats)
        page.get(f"http://localhost:{port}/exhibit")
        eventually(lambda: outputs.send(update()) or page.value("twintouch.connected"))
        for touches, t in film:
            outputs.send(update(*touches, t=t))
            time.sleep(0.01)
        time.sleep(0.3)
        return [page.value(SEAT.format(each)) for each in seats]

    with sending_to(f"ws:{(port := free_port())}") as outputs, browser() as page:
        page.resize(1280, 720)
        together, alone = visited(*SEATS), [visited(each)[0] for each in SEATS]
        assert not page.errors()

    assert together == [[pytest.approx(value, abs=2) for value in each] for each in alone]
    assert len({weight for _, weight, *_ in together}) == 6
    assert all(
        world == ball != "Mercury" and scrolled > 80 and abs(top - 360) > 30
        for world, _, scrolled, ball, _, top in together
    )


def test_the_demo_plays_it(page):
    with in_background("demo", "--exhibit", "--output", f"ws:{(port := free_port())}") as demo:
        demo.logs("/exhibit")
        page.resize(1280, 720)
        page.get(f"http://localhost:{port}/exhibit")
        count = "[document.querySelectorAll('.free').length, document.querySelectorAll('.puck').length]"
        eventually(lambda: page.value(count) >= [6, 2] and page.value("twintouch.objects.length") == 2, 60)
        page.photograph("exhibit")
