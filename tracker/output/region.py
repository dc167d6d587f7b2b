"""`[output] region`: the part of the surface that the display covers."""

from collections.abc import Sequence

from tracker.config import WHOLE, Region
from tracker.output.contract import Update
from tracker.types import Blob, TaggedObject, Touch


class Cropper:
    """Turns touches on the surface into touches on the display."""

    def __init__(self) -> None:
        self._outside: set[int] = set()

    def shown(self, update: Update, region: Region) -> Update:
        things = (
            update.things
            if region == WHOLE
            else update.things.changed(lambda some: _on_display(some, region))
        )
        return update._replace(touches=self.crop(update.touches, region), things=things)

    def crop(self, touches: Sequence[Touch], region: Region) -> Sequence[Touch]:
        """A touch that lands outside is never sent, and one that slides out is held at the edge."""
        if region == WHOLE and not self._outside:
            return touches
        (left, top, right, bottom), kept = region, []
        for touch in touches:
            x, y = (touch.x - left) / (right - left), (touch.y - top) / (bottom - top)
            if touch.state == "down" and not (0 <= x <= 1 and 0 <= y <= 1):
                self._outside.add(touch.id)
            if touch.id not in self._outside:
                kept.append(touch._replace(x=min(max(x, 0.0), 1.0), y=min(max(y, 0.0), 1.0)))
            elif touch.state == "up":
                self._outside.remove(touch.id)
        return kept


def _on_display(some: Sequence[TaggedObject | Blob], region: Region) -> list[TaggedObject | Blob]:
    """One that lies beside the display is beyond 0 or 1: it may be slid onto it at any time."""
    left, top, right, bottom = region
    return [one._replace(x=(one.x - left) / (right - left), y=(one.y - top) / (bottom - top)) for one in some]
