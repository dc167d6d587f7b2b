"""The page that shows a pass's targets. A press counts only on a target that it vouches for."""

from tracker.setup.guide.session import NEVER
from tracker.support.frames import size_text
from tracker.types import Size

SILENT_S = 1  # it reports about 30 times a second


class Screen:
    """What that page said last. Times are those of the frames."""

    def __init__(self, name: str, t: float) -> None:
        self.name, self._heard_at = name, t
        self.size: Size | None = None  # at which the presses so far were made
        self._showing: tuple[Size | None, int | None] = None, None
        self._since, self._windowed = t, False

    def report(self, size: Size | None, target: int | None, t: float) -> None:
        """`size` is None unless it is full screen, and `target` is the one that it has drawn."""
        if (size, target) != self._showing or t - self._heard_at > SILENT_S:
            self._showing, self._since = (size, target), t
        self._heard_at, self._windowed = t, size is None

    def settle(self) -> None:
        """Keep to the present size."""
        self.size = self.size or self._showing[0]

    def shown(self, target: int) -> tuple[float, float]:
        """Return from when to when this target was in its place."""
        return (self._since, self._heard_at) if self._showing[1] == target else NEVER

    def trouble(self, t: float) -> str | None:
        if t - self._heard_at > SILENT_S:
            return "The page that shows the targets does not answer."
        if self._windowed:
            return "The targets are in their places only on a page that is full screen."
        if self.size and self.size != self._showing[0]:
            return f"The page has changed size, so the targets would move. It was {size_text(self.size)}."
        return None
