"""A cancel, for receivers that know only lifts. A button clicks only if the finger lifts inside it."""

from collections.abc import Callable, Mapping

from tracker.types import Touch

REST_S = 0.2  # still for so long before the lift, it is no fling: Kivy takes the speed of the last 1/6 s
BEYOND = 0.03  # of the display: more than a tap may stray, and so little that what it drags stays in reach
DRAG = 0.1  # of the display: this far from where it landed, a finger has left its button
ABOVE, BELOW = -BEYOND, 1 + BEYOND


def nearer_edge(touch: Touch) -> Touch:
    """Up or down, which at worst scrolls a list. Sideways would move sliders and turn pages."""
    return touch._replace(y=ABOVE if touch.y < 0.5 else BELOW)


def within_display(touch: Touch) -> Touch:
    """A touchscreen cannot point beyond its edge, and a button near that may reach it."""
    edge = float(touch.y >= 0.5)
    return touch._replace(y=edge if abs(touch.y - edge) > 2 * DRAG else 0.5)


class Withdrawal:
    """Takes a cancelled touch off its button, unless it is a drag: that ends where it is."""

    def __init__(self, way_out: Callable[[Touch], Touch] = nearer_edge) -> None:
        self._way_out = way_out
        self._landed: dict[int, complex] = {}

    def shown(self, listed: Mapping[int, Touch]) -> dict[int, Touch]:
        """Return what is down to the receiver. One that is cancelled before it was told never is."""
        self._landed = {
            slot: self._landed.get(slot, complex(touch.x, touch.y))
            for slot, touch in listed.items()
            if slot in self._landed or not touch.cancelled
        }
        return {slot: self._placed(listed[slot], landed) for slot, landed in self._landed.items()}

    def _placed(self, touch: Touch, landed: complex) -> Touch:
        would_click = touch.cancelled and abs(complex(touch.x, touch.y) - landed) < DRAG
        return self._way_out(touch) if would_click else touch
