"""TUIO as Qt's own plugin, TuioTouch, takes it."""

from pathlib import Path

import pytest
from support.commands import Background, eventually
from support.sending import finger, free_port, sending_to, update

BUTTON, SLIDER, LIST = 1 / 6, 1 / 2, 5 / 6


@pytest.fixture
def qt():
    """Yield a function that touches the window, and returns all that it has said once it says `until`."""
    port = free_port()
    with Background("/usr/bin/python3", Path(__file__).with_name("qt_window.py"), port) as window:
        window.logs("shown")

        def touch(x, cancelled, until):
            with sending_to(f"tuio:127.0.0.1:{port}") as outputs:
                (sender,) = outputs.all
                outputs.send(update(finger("down", x)))
                eventually(lambda: sender.latency.count)
                outputs.send(update(finger("up", x, cancelled=cancelled)))
            eventually(lambda: until in window.out, otherwise=lambda: window.out)
            return window.out.split()

        yield touch


def test_a_tap_clicks_a_button_and_a_cancel_does_not(qt):
    qt(BUTTON, cancelled=True, until="released")

    assert qt(BUTTON, cancelled=False, until="clicked") == ["released", "released", "clicked"]


def test_a_cancel_leaves_a_slider_where_it_was(qt):
    assert qt(SLIDER, cancelled=True, until="slider") == ["slider=50"]


def test_a_cancel_flings_no_list(qt):
    assert qt(LIST, cancelled=True, until="Inactive") == ["Pressed", "Dragging", "Inactive"]
