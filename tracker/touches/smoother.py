"""The last stage: tracks in millimetres in, steady touches from 0 to 1 out."""

import math
from dataclasses import replace

from tracker.config import Config
from tracker.data.fingers import Track
from tracker.touches.one_euro import OneEuro
from tracker.types import Touch

CREEP_MM_S = 50  # slower motion is mostly noise, and is predicted less
SETTLE_MM_S = 25  # a lead that has overshot goes back no faster: Android starts a fling at 50 dp a second
OUTLINE_S = 0.05  # the memory of a contact's size and angle
DEGREES = math.degrees(1)


class _Smoothed:
    """What is remembered of one track."""

    def __init__(self, track: Track, place: OneEuro) -> None:
        self.track, self.place, self.lead_mm = track, place, 0j
        self.spread_mm2, self.stretch_mm2 = track.spread_mm2, track.stretch_mm2


class Smoother:
    """Filters each track, and leads it by the configured time."""

    def __init__(self, config: Config) -> None:
        self._down: dict[int, _Smoothed] = {}
        self.retune(config)

    def retune(self, config: Config) -> None:
        """A touch that is down keeps its filter."""
        self._cutoffs = config.tracking.min_cutoff_hz, config.tracking.beta
        self._lead_s = config.tracking.predict_ms / 1000
        self._width_mm, self._height_mm = config.surface.width_mm, config.surface.height_mm

    def smooth(self, tracks: list[Track]) -> list[Touch]:
        touches = []
        for track in tracks:
            if track.state == "down":
                self._down[track.id] = _Smoothed(track, OneEuro(track.position_mm, track.t, *self._cutoffs))
            smoothed = self._down[track.id]
            if track.state == "up":
                del self._down[track.id]
            self._update(smoothed, track)
            touches.append(self._touch(smoothed))
        return touches

    def cancel_all(self) -> list[Touch]:
        return self.smooth([replace(each.track, state="up", cancelled=True) for each in self._down.values()])

    def _update(self, smoothed: _Smoothed, track: Track) -> None:
        elapsed_s, before_mm, smoothed.track = track.t - smoothed.track.t, smoothed.place.value, track
        if elapsed_s <= 0 or track.state == "up":  # what is left of a lifted finger is off its place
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
        x = min(max(point_mm.real / self._width_mm, 0.0), 1.0)
        y = min(max(point_mm.imag / self._height_mm, 0.0), 1.0)
        stretch, difference = smoothed.stretch_mm2, abs(smoothed.stretch_mm2)
        major_mm = (8 * abs(smoothed.spread_mm2 + difference)) ** 0.5  # an ellipse is 4 deviations long
        minor_mm = (8 * abs(smoothed.spread_mm2 - difference)) ** 0.5
        doubled: float = math.atan2(stretch.imag, stretch.real)
        angle = (doubled * DEGREES / 2 + 180) % 180
        return Touch(track.id, track.state, x, y, track.cameras, track.cancelled, major_mm, minor_mm, angle)
