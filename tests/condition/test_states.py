"""The camera states, under random frames, gaps and light."""

import functools
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.tables import calibration_of, config_for, knocked, small_table

from tracker.condition.stall import Cadence
from tracker.config import Camera, Config
from tracker.data.conditions import CameraState
from tracker.detect.binarize.native import NativeBackend
from tracker.output.outputs import Outputs
from tracker.runtime.health import health_of
from tracker.runtime.loop import Loop
from tracker.settings import Settings
from tracker.support.meters import Rate
from tracker.types import FrameSet

ABSENT, SETTLING, TRACKING, BLIND, MOVED = CameraState
FINGERS_MM = {"none": None, "left": (100, 100), "seam": (235, 130), "right": (380, 150)}
SPOILERS = {
    "well": lambda frame: frame,
    "gap": lambda frame: None,
    "damaged": lambda frame: cv2.imencode(".jpg", frame)[1].tobytes()[:900],
    "black": lambda frame: frame % 3,
    "white": lambda frame: frame | 255,
    "lamp": lambda frame: cv2.multiply(frame, 2),
    "dim": lambda frame: frame // 2,
    "noise": lambda frame: cv2.add(frame, cv2.randu(0 * frame, 0, 150)),
    "turned": lambda frame: knocked(frame, 0, 40),
}
FEED = SimpleNamespace(settings=Camera(fps=10), size=(320, 240), frames=1, dropped=0, damaged=0, rate=Rate())


@functools.cache
def shots(finger):
    table = small_table()
    if FINGERS_MM[finger]:
        table.press(FINGERS_MM[finger], t=0).hold(2).lift()
    return [table.frames(0.5 + n / 10) for n in range(5)]


class Rig:
    """Checks every update against the states."""

    def __init__(self, fps):
        cv2.setRNGSeed(1)
        table, self.fps, self.n, self.down = small_table(), fps, 0, set()
        config = config_for(table)
        self.loop = Loop(Settings(config, calibration_of(table)), NativeBackend(), Outputs(config))

    def play(self, seconds, finger="none", first="well", second="well"):
        for _ in range(max(round(seconds * self.fps), 1)):
            self.n += 1
            clean = shots(finger)[self.n % 5]
            frames = [SPOILERS[how](frame) for how, frame in zip((first, second), clean, strict=True)]
            self.loop.take([FrameSet(frames, [self.n / self.fps] * 2)])
            self.check_touches()
            self.check_health()
        return self.states

    @property
    def states(self):
        return [each.state for each in self.loop.snapshot.judgement.conditions]

    def check_touches(self):
        touches, conditions = self.loop.snapshot.update.touches, self.loop.snapshot.judgement.conditions
        assert {each.id for each in touches if each.state != "down"} == self.down
        self.down = {each.id for each in touches if each.state != "up"}
        for each in touches:
            assert each.state == "up" or {self.states[n] for n in each.cameras} != {ABSENT}
            assert each.state == "up" or not all(conditions[n].is_silenced for n in each.cameras)
        assert not (self.down and set(self.states) == {ABSENT})

    def check_health(self):
        health = health_of(self.loop, [FEED] * 2)
        for camera, state in zip(health["cameras"], self.states, strict=True):
            named = any(f'"{camera["name"]}"' in problem for problem in health["problems"])
            assert (camera["state"], camera["live"], camera["ok"]) == (state, state != ABSENT, not named)
            assert state in (SETTLING, TRACKING) or (named and health["degraded"])


phases = st.tuples(
    st.sampled_from([0, 0.1, 0.3, 1]),
    st.sampled_from(list(FINGERS_MM)),
    *[st.sampled_from(["well", *SPOILERS])] * 2,
)


@settings(max_examples=25)
@given(st.sampled_from([8, 15, 30]), st.lists(phases, min_size=2, max_size=6))
def test_no_finger_is_left_down_and_health_agrees_with_the_state(fps, script):
    rig = Rig(fps)
    rig.play(9 / fps)
    for phase in script:
        rig.play(*phase)

    assert ABSENT not in rig.play(2) and not rig.down


@pytest.mark.parametrize(
    ("trouble", "state"),
    [("gap", ABSENT), ("damaged", ABSENT), ("black", BLIND), ("white", BLIND), ("turned", MOVED)],
)
def test_each_state_is_reached_and_left(trouble, state):
    rig = Rig(10)

    assert rig.play(0) == [SETTLING] * 2 and rig.play(1) == [TRACKING] * 2
    assert rig.play(6, first=trouble) == [state, TRACKING]
    assert rig.play(4) == [TRACKING] * 2
    assert rig.play(0.3, "left") and rig.down


def test_a_lens_cap_is_never_healthy_though_the_background_learns_it():
    (rig := Rig(30)).play(0.7)

    assert {rig.play(0, first="black")[0] for _ in range(90)} == {BLIND}


def test_a_camera_that_is_opened_anew_has_its_finger_cancelled_at_once():
    (rig := Rig(30)).play(0.5)
    assert rig.play(0.2, "left") and rig.down

    rig.loop.use(replace(rig.loop.snapshot.settings, written=Config(camera=[{"fps": 30}, {}])))
    rig.n += 1  # any ending takes two frames

    assert rig.play(0, first="gap") == [ABSENT, TRACKING] and not rig.down


def test_the_log_has_a_stall_once_and_neither_a_slow_start_nor_a_reload(caplog):
    caplog.set_level("INFO")
    (rig := Rig(10)).play(2, first="gap")
    rig.play(1)
    rig.play(0.5, first="gap")
    rig.play(0.2)
    rig.play(0.5, first="gap")
    rig.loop.relearn()

    assert rig.play(0, first="gap")[0] == ABSENT
    stalled, back = ("WARNING", 'Camera "1" sends no frames.'), ("INFO", 'Camera "1" is back.')
    assert [(each.levelname, each.message) for each in caplog.records] == [stalled, back, stalled]


@pytest.mark.parametrize(
    ("steps_s", "limit_s"),
    [
        ([0, 0.01, 0.01], 0.2),
        ([0, 0.2, 0.2], 0.5),
        ([0, 0.01, 0.3], 0.2),
        ([0, 0.6, 0.6], 0.2),
    ],
    ids=["fast", "slow", "after one gap", "coming and going"],
)
def test_a_stall_follows_the_measured_rate(steps_s, limit_s):
    cadence = Cadence()
    for t in np.cumsum(steps_s):
        cadence.tick(t)

    assert [cadence.has_stalled(sum(steps_s) + limit_s + off) for off in (-0.01, 0.01)] == [False, True]
