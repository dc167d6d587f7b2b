"""What a receiver has yet to hear. Moves overwrite each other; only downs and ups wait their turn."""

import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from tracker.types import Touch

CANCEL_REPORTS = 3  # so that losing one does not make it a click
SAME_PLACE = 0.03  # of the surface


@dataclass(eq=False)
class Entry:
    """One touch that a receiver knows of, or is owed."""

    touch: Touch
    slot: int | None = None  # its id on the line, from its first report
    owed: int = 1  # reports that must still list it
    rests_until: float | None = None  # by time.monotonic, from the first report of its cancel

    @property
    def is_over(self) -> bool:
        return self.touch.state == "up" and not self.owed and time.monotonic() >= (self.rests_until or 0)


class Ledger:
    """Decides which touches each report lists, and in which slots."""

    def __init__(self, capacity: int, slots: int, rest_s: float = 0.0) -> None:
        """A cancelled touch stays listed for `rest_s`."""
        self._capacity, self._rest_s = capacity, rest_s
        self._free = deque(range(slots))
        self._entries: list[Entry] = []
        self._down: dict[int, Entry] = {}
        self._withheld: set[int] = set()

    @property
    def has_news(self) -> bool:
        return any(entry.owed or entry.is_over for entry in self._entries)

    @property
    def is_empty(self) -> bool:
        return not self._entries

    @property
    def withheld(self) -> int:
        """How many fingers that are down found no room."""
        return len(self._withheld)

    def update(self, touches: Sequence[Touch]) -> None:
        for touch in touches:
            if touch.state == "up":
                self._withheld.discard(touch.id)
                self._end(touch)
        for touch in touches:
            if touch.state == "up" or touch.id in self._withheld:
                continue
            if entry := self._down.get(touch.id):
                entry.touch, entry.owed = touch, 1
            elif len(self._down) < self._capacity:
                self._down[touch.id] = Entry(touch)
                self._entries.append(self._down[touch.id])
            else:
                self._withheld.add(touch.id)

    def cancel_all(self) -> None:
        for entry in list(self._down.values()):
            self._end(entry.touch._replace(state="up", cancelled=True))

    def cancel_ended(self) -> None:
        """For a receiver that has heard nothing for a while: what ended meanwhile must be no late click."""
        self._entries = [each for each in self._entries if each.slot is not None or each.touch.state != "up"]
        for entry in self._entries:
            if entry.touch.state == "up":
                entry.touch = entry.touch._replace(cancelled=True)
                entry.owed, entry.rests_until = CANCEL_REPORTS, None

    def report(self) -> dict[int, Touch]:
        """Return what the next report lists, by slot."""
        freed = self._drop_told()
        listed: dict[int, Touch] = {}
        for entry in self._entries[: self._capacity]:
            if entry.slot is None:
                if not self._free or any(_taps_again(entry.touch, other) for other in listed.values()):
                    break
                entry.slot = self._free.popleft()
            entry.owed = max(entry.owed - 1, 0)
            if entry.touch.cancelled and entry.rests_until is None:
                entry.rests_until = time.monotonic() + self._rest_s
            listed[entry.slot] = entry.touch
        self._free.extend(freed)  # only now: a slot must be absent once before it is a new finger
        return listed

    def _end(self, touch: Touch) -> None:
        if entry := self._down.pop(touch.id, None):
            moved = (touch.x, touch.y) != (entry.touch.x, entry.touch.y)
            entry.touch, entry.owed = touch, CANCEL_REPORTS if touch.cancelled else int(entry.owed or moved)

    def _drop_told(self) -> list[int]:
        told = [entry for entry in self._entries if entry.is_over]
        self._entries = [entry for entry in self._entries if entry not in told]
        return [entry.slot for entry in told if entry.slot is not None]


def _taps_again(new: Touch, earlier: Touch) -> bool:
    """A double tap must not arrive as two fingers at once."""
    lifted = earlier.state == "up" and not earlier.cancelled
    return lifted and abs(complex(new.x - earlier.x, new.y - earlier.y)) < SAME_PLACE
