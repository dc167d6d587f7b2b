"""Known gestures, for `demo` and `send-test`. They scale to the surface."""

import cmath
import functools
import math
from collections.abc import Callable, Iterator

from tracker.calibration.targets import Grid
from tracker.config import USUAL_TAGS, Markers
from tracker.simulator.script import Point, Script
from tracker.types import Touch


def _at(script: Script, x: float, y: float) -> Point:
    return x * script.width_mm, y * script.height_mm


def corners(script: Script) -> None:
    """Tap top left, top right, bottom right, bottom left, each 5 % in from the edges."""
    for x, y in ((0.05, 0.05), (0.95, 0.05), (0.95, 0.95), (0.05, 0.95)):
        script.tap(_at(script, x, y))


def swipe(script: Script) -> None:
    """Swipe from left to right along the middle."""
    finger = script.press(_at(script, 0.1, 0.5)).hold(0.1)
    finger.slide(_at(script, 0.9, 0.5), 1.5 * script.width_mm).hold(0.1).lift()


def pinch(script: Script) -> None:
    """Close two fingers on the centre."""
    fingers = {side: script.press(_at(script, 0.5 + 0.15 * side, 0.5 + 0.2 * side)) for side in (-1, 1)}
    for side, finger in fingers.items():
        finger.hold(0.1).slide(_at(script, 0.5 + 0.01 * side, 0.5 + 0.02 * side), 0.3 * script.width_mm)
        finger.hold(0.1).lift()


def ten(script: Script, seconds: float = 1.5) -> None:
    """Put down two hands, and turn them."""
    fingers = []
    for x, way in ((0.3, 1), (0.62, -1)):
        centre = _at(script, x, 0.55)
        for n in range(5):
            tip = complex(*centre) + cmath.rect(0.17 * script.height_mm, -math.pi / 2 + 0.55 * (n - 2))
            fingers.append(script.press((tip.real, tip.imag)).hold(0.15).turn(centre, 70 * way, seconds))
    for finger in fingers:
        finger.hold(0.15).lift()


def palm(script: Script) -> None:
    """Rest a palm, as one who writes does, and draw beside it."""
    heel = script.palm(_at(script, 0.8, 0.65))
    script.press(_at(script, 0.7, 0.45)).hold(0.3).slide(_at(script, 0.65, 0.3), 0.1 * script.width_mm).lift()
    heel.hold(2.5).lift()


def pucks(script: Script, tags: Markers = USUAL_TAGS) -> None:
    """Put down two tags. Slide one across the middle, turn the other, and tap beside it."""
    put = functools.partial(script.tag, family=tags.family, size_mm=tags.size_mm)
    slid, turned = put(7, _at(script, 0.2, 0.3)), put(12, dial := _at(script, 0.6, 0.7), angle=30)
    script.tap((dial[0] + tags.size_mm + 22, dial[1]), script.now + 0.6)
    turned.hold(0.5).turn(dial, 270, 1.5).hold(0.5).lift()
    slid.hold(0.5).slide(_at(script, 0.8, 0.3), 0.6 * script.width_mm).hold(0.4).lift()


GESTURES = {gesture.__name__: gesture for gesture in (corners, swipe, pinch, ten)}


def gestures_for(tags: Markers | None) -> list[Callable[[Script], None]]:
    return [*([functools.partial(pucks, tags=tags)] if tags else []), *GESTURES.values()]


def touch_targets(script: Script, grid: Grid) -> None:
    for x, y in grid.shares():
        script.tap(_at(script, x, y), seconds=0.35)


def true_touches(script: Script, fps: float) -> Iterator[tuple[list[Touch], float]]:
    """Yield what a perfect tracker would report in each frame, with its time."""
    before: dict[int, Touch] = {}
    for number in range(round(script.seconds * fps)):
        now = {}
        for stroke in script.fingers(number / fps):
            id_, (x, y) = script.strokes.index(stroke) + 1, stroke.position(number / fps)
            place, width_mm = (x / script.width_mm, y / script.height_mm), 2 * stroke.radius_mm
            now[id_] = Touch(
                id_, "move" if id_ in before else "down", *place, (0,), False, width_mm, width_mm
            )
        ups = [touch._replace(state="up") for id_, touch in before.items() if id_ not in now]
        yield [*ups, *now.values()], number / fps
        before = now


def error_mm(script: Script, touch: Touch, t: float) -> float | None:
    """Return how far a touch is from the nearest true finger, if any is down."""
    place = _at(script, touch.x, touch.y)
    return min((math.dist(place, stroke.position(t)) for stroke in script.fingers(t)), default=None)
