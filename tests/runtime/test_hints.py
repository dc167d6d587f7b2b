"""A setting that hides every finger is named."""

import pytest
from support.lessons import frame_sets

from tracker.config import Config
from tracker.detect.binarize.native import NativeBackend
from tracker.output.outputs import Outputs
from tracker.runtime.health import health_of
from tracker.runtime.loop import Loop
from tracker.settings import Settings
from tracker.testing import Simulator

PAD = {"width_mm": 160, "height_mm": 100}


def problems(polarity="bright", **config):
    table = Simulator(160, 100, cameras=1, size=(320, 200), fps=10, polarity=polarity)
    table.press((50, 50), 2).slide((110, 50), 30).lift()
    (loop := Loop(Settings(Config(**config)), NativeBackend(), Outputs(Config()))).take(frame_sets(table))
    return " ".join(health_of(loop)["problems"])


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        ({"surface": PAD, "detection": {"threshold": 200}}, "less than detection.threshold"),
        ({"surface": PAD, "polarity": "dark"}, 'polarity = "dark"'),
        ({}, "Measure it, and set [surface]"),
    ],
)
def test_the_cause_is_named(options, hint):
    assert hint in problems(**options)


def test_right_settings_get_no_hint():
    assert problems(surface=PAD, detection={"threshold": 9}) == ""
