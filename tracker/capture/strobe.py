"""A lamp that is lit on every other frame. The frames between show no fingers, or only the room."""

from tracker.types import FLICKER, JUMP_GREY, Array

SAMPLES = 16  # of the middle row. Each other row would be a miss of the cache
SURE = 3  # swings. A frame that is none takes two away, so a beat of three frames never gets there


class Strobe:
    """Watches one camera's brightness."""

    def __init__(self) -> None:
        self._grey, self._dark, self._swings = -1.0, False, 0

    def is_unlit(self, picture: Array) -> bool:
        samples = picture[len(picture) // 2, :: picture.shape[1] // SAMPLES + 1].tobytes()
        before, self._grey = self._grey, sum(samples) / len(samples)
        step = self._grey - before if before >= 0 else 0
        if abs(step) > max(JUMP_GREY / 2, FLICKER * max(before, self._grey)):
            swung, self._dark = self._dark != (step < 0) or not self._swings, step < 0
        else:
            swung = False
        self._swings = min(self._swings + 1, 3 * SURE) if swung else max(self._swings - 2, 0)
        return self._dark and self._swings >= SURE
