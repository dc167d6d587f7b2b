"""Frames that come late, twice, in bursts or not at all. One drag stays one touch."""

import numpy as np
import pytest
from support.tables import Result, knocked, pipeline_for, small_table, track

from tracker import Tracker
from tracker.light.strobe import Strobe

FPS = 30

# Each gives the number of the frame that comes in the place of frame n, if any, and its timestamp.
TIMINGS = {
    "late": lambda n: (n, n / FPS + 0.028 * (n % 7 == 3)),
    "twice": lambda n: (n - n % 2, n / FPS),
    "bursts": lambda n: (n, (n - n % 3 + 2) / FPS + 0.001 * (n % 3)),
    "long bursts": lambda n: (n, (n - n % 5 + 4) / FPS + 0.0005 * (n % 5)),
    "starved": lambda n: (n if n % 7 in (0, 1, 4) else None, n / FPS),
    "a short stall": lambda n: (None if 26 < n < 31 else n, n / FPS),
}


def played(table, timing):
    tracker, shots = Tracker(pipeline_for(table)), list(table.shots())
    moments = [timing(n) for n in range(len(shots))]
    return Result(table, [(t, tracker.process(shots[n][0], t)) for n, t in moments if n is not None])


@pytest.mark.parametrize("timing", TIMINGS)
@pytest.mark.parametrize("speed_mm_s", [200, 700])
def test_a_drag_is_one_touch(timing, speed_mm_s):
    table = small_table(fps=FPS)
    table.press((40, 80)).hold(0.1).slide((430, 180), speed_mm_s).hold(0.1).lift()

    assert played(table, TIMINGS[timing]).endings() == ["lift"]


@pytest.mark.parametrize("shaken", [0, 1])
def test_a_dead_stop_that_one_camera_takes_for_a_repeated_frame_does_not_overshoot(shaken):
    table = small_table(fps=FPS)
    table.press((175, 130), t=0.5).flick((225, 130), 150).hold(0.4).lift()

    def shake(frames, t):
        return [knocked(each, 0.5 * (n == shaken and t > 0.85)) for n, each in enumerate(frames)]

    result = track(table, spoil=shake)

    assert result.endings() == ["lift"]
    assert result.worst_mm() < 1.5


@pytest.mark.parametrize("stalled", [0, 1])
@pytest.mark.parametrize("before_s", [0.02, 0.1, 0.18])
def test_a_camera_that_stalls_does_not_hide_the_lift_that_the_other_sees(stalled, before_s):
    table = small_table()
    tap = table.press((table.width_mm / 2, 130), 1)
    tap.hold(0.25).lift()
    table.seconds = 2

    def stall(frames, t):
        return [None if n == stalled and t > tap.end - before_s else each for n, each in enumerate(frames)]

    assert track(table, spoil=stall).endings() == ["lift"]


def test_waking_from_a_stall_makes_no_click():
    table = small_table(fps=FPS)
    table.press((40, 80)).hold(0.1).slide((430, 180), 300).hold(0.1).lift()

    assert played(table, lambda n: (None if 30 < n < 50 else n, n / FPS)).endings() == ["cancel", "lift"]


@pytest.mark.parametrize("diffuse", [False, True])
@pytest.mark.parametrize("phase", [0, 1])
def test_a_lamp_that_is_lit_on_every_other_frame(diffuse, phase):
    table = small_table(diffuse=diffuse)
    table.press((60, 100), t=1).hold(0.2).slide((400, 150), 500).lift()
    table.tap((120, 100))
    room = [each // 3 for each in table.frames(0)]
    result = track(table, spoil=lambda frames, t: frames if round(t * table.fps) % 2 == phase else room)

    assert result.endings() == ["lift"] * 2
    assert result.worst_mm() < 1 + 500 / table.fps  # it stays put in an unlit frame


@pytest.mark.parametrize(
    "greys", [[100] * 12, [100, 94] * 6, [100, 60, 60] * 4, [100] * 5 + [20] + [100] * 6], ids=str
)
def test_other_changes_of_light_cost_no_frame(greys):
    strobe = Strobe()

    assert not any(strobe.is_unlit(np.full((48, 64), grey, np.uint8)) for grey in greys)


def test_stripes_that_slide_past_are_no_strobe():
    strobe, pictures = Strobe(), np.full((12, 48, 64), 20, np.uint8)
    pictures[::2, :, 20:35] = 200

    assert not any(strobe.is_unlit(each) for each in pictures)
