"""A lamp that is lit on every other frame. The frames between show no fingers, or only the room."""

from tracker.types import FLICKER, JUMP_GREY, Array

SAMPLES = 16  # of the middle row. Each other row would be a miss of the cache
WIDELY = 0.4  # of them must share in a swing. A tag that slides past makes a few swing, and far
SURE = 3  # swings. A frame that is none takes two away, so a beat of three frames never gets there
SETTLED, ROUND = 60, 6  # frames. After so many with no swing, only two of each round are looked at


class Strobe:
    """Watches one camera's brightness."""

    def __init__(self) -> None:
        self._samples, self._dark, self._swings, self._calm = b"", False, 0, 0

    def is_unlit(self, picture: Array) -> bool:
        self._calm = 0 if self._swings else self._calm + 1
        if self._calm > SETTLED and self._calm % ROUND > 1:
            self._samples = b""
            return False
        samples = picture[len(picture) // 2, :: picture.shape[1] // SAMPLES + 1].tobytes()
        before, self._samples = self._samples, samples
        if step := _step(before, samples):
            swung, self._dark = self._dark != (step < 0) or not self._swings, step < 0
        else:
            swung = False
        self._swings = min(self._swings + 1, 3 * SURE) if swung else max(self._swings - 2, 0)
        return self._dark and self._swings >= SURE


def _step(before: bytes, now: bytes) -> float:
    """Return by how much the whole picture's light has changed, or 0."""
    if len(before) != len(now):
        return 0
    greys = sum(before) / len(now), sum(now) / len(now)
    if abs(step := greys[1] - greys[0]) <= max(JUMP_GREY / 2, FLICKER * max(greys)):
        return 0
    sharing = sum((new - old) / step > 0.5 for old, new in zip(before, now, strict=True))
    return step if sharing >= WIDELY * len(now) else 0
