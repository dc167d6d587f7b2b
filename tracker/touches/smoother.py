"""The last stage: tracks in millimetres in, steady touches from 0 to 1 out."""

import numpy as np

from tracker.config import Config
from tracker.touches.one_euro import OneEuro
from tracker.types import MAX_CAMERAS, Array, Ending, State, Touch, Tracks

CREEP_MM_S = 50  # slower motion is mostly noise, and is predicted less
SETTLE_MM_S = 25  # a lead that has overshot goes back no faster: Android starts a fling at about twice this
SHAPE_S = 0.05  # the memory of a contact's size and angle

CAMERAS = [tuple(n for n in range(MAX_CAMERAS) if bits >> n & 1) for bits in range(1 << MAX_CAMERAS)]


class Smoother:
    """Filters each track, and leads it by the configured time."""

    def __init__(self, config: Config) -> None:
        self._filter = OneEuro(config.tracking.min_cutoff_hz, config.tracking.beta)
        self._lead_s, self._surface = config.tracking.predict_ms / 1000, config.surface
        self._last = Tracks.none()
        self._state = np.zeros((6, 0), complex)  # a column for each of those

    def smooth(self, tracks: Tracks) -> list[Touch]:
        new = self._line_up(tracks)
        if not len(tracks.id):
            return []
        point, velocity, lead, spread, stretch, t = self._state
        elapsed_s, before = np.maximum(tracks.t - t.real, 0), point.copy()
        t += elapsed_s
        self._filter.update(point, velocity, tracks.position_mm, elapsed_s)
        share = elapsed_s / (elapsed_s + SHAPE_S)
        spread += share * (tracks.spread_mm2 - spread)
        stretch += share * (tracks.stretch_mm2 - stretch)
        if self._lead_s:
            speed2 = abs(tracks.velocity_mm_s) ** 2
            change = tracks.velocity_mm_s * (self._lead_s * speed2 / (speed2 + CREEP_MM_S**2)) - lead
            # The lead changes by no more than the finger moves, so it never takes a touch backwards.
            most = abs(point - before) + SETTLE_MM_S * elapsed_s
            lead += change * np.minimum(most / (abs(change) + 1e-9), 1)
        return self._touches(tracks, new, point + lead, spread.real, stretch)

    def cancel_all(self) -> list[Touch]:
        down = Tracks(*(column[self._last.ending == Ending.NONE] for column in self._last))
        return self.smooth(down._replace(ending=np.full(len(down.id), Ending.CANCEL)))

    def _line_up(self, tracks: Tracks) -> int:
        """Drop what has ended, and start what is new. Return how many are, at the table's end."""
        last, self._last = self._last, tracks
        if last.ending.any():
            self._state = self._state[:, last.ending == Ending.NONE]
        if new := len(tracks.id) - self._state.shape[1]:
            still = np.zeros(len(tracks.id))
            starts = np.array(
                [tracks.position_mm, still, still, tracks.spread_mm2, tracks.stretch_mm2, tracks.t]
            )
            self._state = np.hstack([self._state, starts[:, -new:]])
        return new

    def _touches(
        self, tracks: Tracks, new: int, point_mm: Array, spread: Array, stretch: Array
    ) -> list[Touch]:
        places = np.array([point_mm.real / self._surface.width_mm, point_mm.imag / self._surface.height_mm])
        # An even ellipse is four deviations long.
        sizes = np.sqrt(8 * abs(spread + np.multiply.outer((1, -1), abs(stretch))))
        angles = (np.angle(stretch, deg=True) / 2 + 180) % 180
        rows = zip(
            tracks.id.tolist(),
            tracks.ending.tolist(),
            tracks.cameras.tolist(),
            *np.minimum(np.maximum(places, 0), 1).tolist(),
            *sizes.tolist(),
            angles.tolist(),
            strict=True,
        )
        touches, known, cancel = [], len(tracks.id) - new, int(Ending.CANCEL)
        for n, (id_, ending, bits, x, y, major_mm, minor_mm, angle) in enumerate(rows):
            state: State = "up" if ending else "move" if n < known else "down"
            touch = Touch(id_, state, x, y, CAMERAS[bits], ending == cancel)
            touch.major_mm, touch.minor_mm, touch.angle = major_mm, minor_mm, angle
            touches.append(touch)
        return touches
