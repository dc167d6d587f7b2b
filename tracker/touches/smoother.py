"""The last stage: tracks in millimetres in, steady touches from 0 to 1 out."""

from collections.abc import Sequence

from tracker.config import Config
from tracker.touches.one_euro import OneEuro
from tracker.types import Touch, Track

CREEP_MM_S = 50  # slower motion is mostly noise, and is predicted less


class Smoother:
    """Filters each track, and leads it by the configured time."""

    def __init__(self, config: Config) -> None:
        self._settings, self._surface = config.tracking, config.surface
        self._down: dict[int, tuple[OneEuro, Track]] = {}

    def smooth(self, tracks: Sequence[Track]) -> list[Touch]:
        settings, touches = self._settings, []
        for track in tracks:
            if track.state == "down":
                steady = OneEuro(track.position_mm, track.t, settings.min_cutoff_hz, settings.beta)
            else:
                steady = self._down[track.id][0]
                steady.update(track.position_mm, track.t)
            self._down[track.id], point = (steady, track), steady.value
            if track.state == "up":
                del self._down[track.id]
            elif settings.predict_ms and track.state == "move":
                speed = abs(track.velocity_mm_s)
                point += (
                    track.velocity_mm_s * settings.predict_ms / 1000 * speed**2 / (speed**2 + CREEP_MM_S**2)
                )
            touches.append(self._touch(track, point))
        return touches

    def cancel_all(self) -> list[Touch]:
        return self.smooth([track._replace(state="up", cancelled=True) for _, track in self._down.values()])

    def _touch(self, track: Track, point_mm: complex) -> Touch:
        x, y = point_mm.real / self._surface.width_mm, point_mm.imag / self._surface.height_mm
        if not (0 <= x <= 1 and 0 <= y <= 1):
            x, y = min(max(x, 0.0), 1.0), min(max(y, 0.0), 1.0)
        return Touch(track.id, track.state, x, y, track.cameras, track.cancelled)
