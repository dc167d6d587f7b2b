"""What is done on the scripted tables. Places suit a surface of about 900 x 500 mm, with its seam halfway."""

import math
from collections.abc import Callable
from typing import NamedTuple

from tracker.simulator import gestures
from tracker.simulator.faults import Bands, HotPixels, Knock
from tracker.simulator.room import Flicker, Ramp, Sun
from tracker.simulator.table import Simulator


class Scene(NamedTuple):
    """Scenes of one name share a row of the figures."""

    name: str
    script: Callable[[Simulator], None]
    fps: float = 60
    late_s: float = 0  # how long after the first camera the second one films


def taps(table: Simulator) -> None:
    gestures.corners(table)
    for at, radius_mm, strength in (((200, 150), 4.5, 0.55), ((650, 350), 7, 1.5)):
        table.press(at, radius_mm=radius_mm, strength=strength).hold(0.15).lift()
    for _ in range(2):
        table.tap((table.width_mm / 2, 250), seconds=0.1)


def held(table: Simulator) -> None:
    table.ambient = lambda t: 3 * t
    table.press((300, 200)).hold(12).lift()


def seam(table: Simulator) -> None:
    for y, speed_mm_s in ((100, 300), (250, 1000), (400, 2000)):
        table.press((250, y)).hold(0.2).slide((650, y + 30), speed_mm_s).hold(0.2).lift()


def pinch(table: Simulator) -> None:
    fingers = {side: table.press((250 + 50 * side, 250)) for side in (-1, 1)}
    for side, finger in fingers.items():
        finger.hold(0.2).slide((250 + 6 * side, 250), 120).hold(0.4).slide((250 + 50 * side, 250), 120).lift()


def thumbs(table: Simulator) -> None:
    for x, radius_mm in ((150, 8), (400, 10), (650, 12)):
        table.press((x, 200), radius_mm=radius_mm, strength=1.3).hold(0.3).slide((x + 80, 260), 200).lift()


def hard_press(table: Simulator) -> None:
    hard = table.press((250, 200), radius_mm=6.5, strength=3)
    for n, at in enumerate([(285, 200), (250, 150), (190, 170)]):
        table.press(at, hard.start + 0.3 + 0.4 * n, radius_mm=4.5, strength=0.55).hold(0.2).lift()
    hard.hold(1.6).lift()


def flick(table: Simulator) -> None:
    table.press((200, 100)).hold(0.2).slide((600, 160), 2000).lift()


def scribbles(table: Simulator) -> None:
    """Much depends on where the turns fall between the frames, so each starts a quarter of a frame later."""
    for quarter in range(4):
        finger = table.press((300, 250), 0.5 + 1.2 * quarter + quarter / 4 / table.fps).hold(0.2)
        for n in range(1, 8):
            finger.slide((300 + 8 * n, 250 + 70 * (n % 2)), 1100)
        finger.lift()


def typing(table: Simulator) -> None:
    for n in range(20):
        table.tap((360 + 20 * (7 * n % 10), 250 + 20 * (n % 3)), 0.5 + 0.13 * n, seconds=0.11)


def _tap_and_drag(table: Simulator) -> None:
    table.tap((250, 200), 1.2, seconds=0.3)
    table.press((200, 300)).hold(0.2).slide((700, 220), 700).hold(0.2).lift()


def flicker(table: Simulator) -> None:
    table.world.room.flicker = Flicker(start=0, grey=15, hertz=100.2)
    _tap_and_drag(table)


def lamp(table: Simulator) -> None:
    table.world.room.lamp = Ramp(start=1.3, seconds=0.05, size=40)
    _tap_and_drag(table)


def sun(table: Simulator) -> None:
    table.world.room.sun = Sun(Ramp(0.6, 1, 50), 0.5, 300 + 250j, 0.8 + 0.6j, 40, 0, 6, 180, 120)
    _tap_and_drag(table)


def bands(table: Simulator) -> None:
    for sensor in table.world.sensors:
        sensor.bands = Bands(grey=15, in_picture=3, hertz=487, hardness=1)
    _tap_and_drag(table)


def hot_pixels(table: Simulator) -> None:
    for sensor in table.world.sensors:
        sensor.hot_pixels = [HotPixels(40 * n, 50 * n, 1 + n % 2, 0.3 + 0.1 * n) for n in range(1, 11)]
    _tap_and_drag(table)


def shake(table: Simulator) -> None:
    for sensor in table.world.sensors:
        sensor.knock = Knock(1, 0.5 + 0.5j, stays=False, shakes=True)
    _tap_and_drag(table)


def nudge(table: Simulator) -> None:
    table.world.sensors[0].knock = Knock(1, 3, stays=True, shakes=False)
    for n in range(10):
        table.tap((250 + 80 * math.cos(n), 250 + 80 * math.sin(n)), 1.1 + 0.5 * n, seconds=0.3)


SCENES = [
    Scene("Light and firm taps, corners, a double tap", taps),
    Scene("Held for 12 s while the room brightens", held),
    Scene("Across the seam, at 0.3 to 2 m/s", seam),
    Scene("The same, with one camera 7 ms late", seam, late_s=0.007),
    Scene("Ten fingers", gestures.ten),
    Scene("A pinch to 12 mm", pinch),
    Scene("Beside a palm", gestures.palm),
    *(
        Scene("Flicker, a lamp, sun, rolling bands, hot pixels or a shake", script)
        for script in (flicker, lamp, sun, bands, hot_pixels, shake)
    ),
    Scene("Flat thumbs of 16 to 24 mm", thumbs),
    Scene("Light taps around a hard press", hard_press),
    Scene("A flick at 2 m/s, at 30 fps", flick, fps=30),
    Scene("Scribbles of 70 mm at 5 Hz, at 30 fps", scribbles, fps=30),
    Scene("Typing, at 30 fps", typing, fps=30),
    Scene("A camera nudged by 3 pixels, until it is realigned", nudge),
]
