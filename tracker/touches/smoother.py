"""The last stage: tracks in millimetres in, steady touches from 0 to 1 out."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass

from tracker.config import Config
from tracker.touches.one_euro import OneEuro
from tracker.types import Touch, Track

CREEP_MM_S = 50  # slower motion is mostly noise, and is predicted less
SETTLE_MM_S = 25  # a lead that has overshot goes back no faster: Android starts a fling at 50 dp a second
OUTLINE_S = 0.05  # the memory of a contact's size and angle


@dataclass(slots=True)
class _Smoothed:
    """What is remembered of one track."""

    track: Track
    place: OneEuro
    spread_mm2: float
    stretch_mm2: complex
    lead_mm: complex = 0j


class Smoother:
    """Filters each track, and leads it by the configured time."""

    def __init__(self, config: Config) -> None:
        self._cutoffs = config.tracking.min_cutoff_hz, config.tracking.beta
        self._lead_s = config.tracking.predict_ms / 1000
        self._width_mm, self._height_mm = config.surface.width_mm, config.surface.height_mm
        self._down: dict[int, _Smoothed] = {}

    def smooth(self, tracks: Sequence[Track]) -> list[Touch]:
        touches = []
        for track in tracks:
            if track.state == "down":
                place = OneEuro(track.position_mm, track.t, *self._cutoffs)
                self._down[track.id] = _Smoothed(track, place, track.spread_mm2, track.stretch_mm2)
            smoothed = self._down.pop(track.id) if track.state == "up" else self._down[track.id]
            self._update(smoothed, track)
            touches.append(self._touch(smoothed))
        return touches

    def cancel_all(self) -> list[Touch]:
        return self.smooth([each.track._replace(state="up", cancelled=True) for each in self._down.values()])

    def _update(self, smoothed: _Smoothed, track: Track) -> None:
        elapsed_s, before_mm, smoothed.track = track.t - smoothed.track.t, smoothed.place.value, track
        if elapsed_s <= 0:
            return
        smoothed.place.update(track.position_mm, track.t)
        share = elapsed_s / (elapsed_s + OUTLINE_S)
        smoothed.spread_mm2 += share * (track.spread_mm2 - smoothed.spread_mm2)
        smoothed.stretch_mm2 += share * (track.stretch_mm2 - smoothed.stretch_mm2)
        if self._lead_s:
            speed2 = abs(track.velocity_mm_s) ** 2
            change = track.velocity_mm_s * self._lead_s * speed2 / (speed2 + CREEP_MM_S**2) - smoothed.lead_mm
            # The lead changes by no more than the finger moves, so it never takes a touch backwards.
            most_mm = abs(smoothed.place.value - before_mm) + SETTLE_MM_S * elapsed_s
            smoothed.lead_mm += change * most_mm / max(abs(change), most_mm)

    def _touch(self, smoothed: _Smoothed) -> Touch:
        track, point_mm = smoothed.track, smoothed.place.value + smoothed.lead_mm
        x, y = point_mm.real / self._width_mm, point_mm.imag / self._height_mm
        if not (0 <= x <= 1 and 0 <= y <= 1):
            x, y = min(max(x, 0.0), 1.0), min(max(y, 0.0), 1.0)
        touch = Touch(track.id, track.state, x, y, track.cameras, track.cancelled)
        difference, turn = cmath.polar(smoothed.stretch_mm2)
        touch.major_mm = math.sqrt(8 * (smoothed.spread_mm2 + difference))  # an ellipse is 4 deviations long
        touch.minor_mm = math.sqrt(8 * abs(smoothed.spread_mm2 - difference))
        touch.angle = (math.degrees(turn) / 2 + 180) % 180
        return touch
