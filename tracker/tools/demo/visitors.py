"""Six visitors at the example exhibit, `output/browser/exhibit.html`. Places are in its vw and vh."""

from collections.abc import Iterable

from tracker.simulator.script import Point, Script

SEATS = range(6)
DESK = 30 + 34j  # a seat's width and height
LATER_S = 0.13  # each begins after the last, so that taps fall among the others' drags


def visitors(script: Script, seats: Iterable[int] = SEATS) -> None:
    """Each scrolls the list, picks a world, sets a weight, puts the world in the sky, and drags it."""
    start = script.now
    for seat in seats:
        _visit(script, seat, start + LATER_S * seat)


def _visit(script: Script, seat: int, t: float) -> None:
    is_far = seat > 2

    def on_table(place: complex) -> Point:
        return place.real * script.width_mm / 100, place.imag * script.height_mm / 100

    def at(place: complex) -> Point:
        return on_table(2 + 33 * (seat % 3) + (2j + DESK - place if is_far else 64j + place))

    def drag(start: Point, end: Point, t: float) -> float:
        (finger := script.press(start, t).hold(0.1).slide(end, 0.4 * script.width_mm).hold(0.3)).lift()
        return finger.end + 0.3

    t = drag(at(5 + 31j), at(5 + (14.5 - 6.8 * (seat % 2)) * 1j), t)
    script.tap(at(5 + (3.4 + 6.8 * (seat % 5)) * 1j), t)
    t = drag(at(16 + 19j), at(19 + 1.45 * seat + 19j), t + 0.45)
    script.tap(at(20 + 28j), t)
    ball = 11 + 33 * (seat % 3) + 11 * is_far + 50j
    drag(on_table(ball), on_table(ball + (3 - 5j if is_far else -3 + 5j)), t + 0.6)
