"""One finger over time, as all the cameras see it."""

from tracker.config import Tracking
from tracker.touches.smoothing import OneEuro
from tracker.types import Blob

# How far from its predicted place a finger may turn up.
SLACK_MM = 7
ACCELERATION_MM_S2 = 12_000
SURPRISE_MM = 9  # at most this much for acceleration: farther off, it is the next finger
TIMING_S = 0.012  # cameras expose at different moments, and need not say so
LANDING_MM_S = 2500  # a finger seen only once may have landed at this speed

HORIZON_S = 0.1  # no prediction reaches farther
STIR_MM = 3
CREEP_MM_S = 50


class Track:
    def __init__(self, camera: int, blob: Blob, t: float, settings: Tracking) -> None:
        self.id = 0  # until it is first reported
        self.seen: dict[int, tuple[Blob, float]] = {camera: (blob, t)}  # by the cameras that see it now
        self.last_seen = dict(self.seen)  # the same, kept through a dropped frame
        self.position_mm, self.t = blob.centre_mm, t
        self.velocity_mm_s: complex | None = None
        self.smooth = OneEuro(blob.centre_mm, t, settings.min_cutoff_hz, settings.beta)
        self.strongest = {camera: blob}
        self.misses: dict[int, int] = {}  # frames in which each camera has lacked it
        self.lost = False  # it vanished for another reason than a lift
        self.crumb = False
        self.rest_mm, self.rest_since = blob.centre_mm, t
        self._moves: list[tuple[complex, float]] = []

    def predict(self, t: float) -> complex:
        return self.position_mm + (self.velocity_mm_s or 0) * min(t - self.t, HORIZON_S)

    def lead_mm(self, ahead_s: float) -> complex:
        """Return how far the finger will have gone. Slow motion is mostly noise, and counts for less."""
        velocity = self.velocity_mm_s or 0j
        return velocity * ahead_s * abs(velocity) ** 2 / (abs(velocity) ** 2 + CREEP_MM_S**2)

    def gate_mm(self, t: float) -> float:
        elapsed_s = min(abs(t - self.t), HORIZON_S)
        if self.velocity_mm_s is None:
            return SLACK_MM + LANDING_MM_S * min(max(elapsed_s, TIMING_S / 2), 0.04)
        surprise_mm = min(ACCELERATION_MM_S2 * elapsed_s**2, SURPRISE_MM)
        return SLACK_MM + surprise_mm + abs(self.velocity_mm_s) * (TIMING_S + elapsed_s / 2)

    def sighted(self, camera: int, blob: Blob, t: float) -> None:
        # Speed comes from each camera by itself, so that their disagreement is not taken for motion.
        if (before := self.last_seen.get(camera)) and t > before[1]:
            self._moves.append(((blob.centre_mm - before[0].centre_mm) / (t - before[1]), blob.trust))
        self.seen[camera] = blob, t
        if blob.strength >= self.strongest.get(camera, blob).strength:
            self.strongest[camera] = blob

    def merge(self) -> None:
        """Make one position of what the cameras saw, each brought forward to the newest moment."""
        if not self.seen:
            return
        if self._moves:
            self.velocity_mm_s = _weighted_mean(self._moves)
            self._moves.clear()
        self.last_seen, self.misses, self.lost = self.seen.copy(), {}, False
        if len(self.seen) == 1:
            ((blob, t),) = self.seen.values()
            position_mm = blob.centre_mm
        else:
            t, velocity = max(t for _, t in self.seen.values()), self.velocity_mm_s or 0
            fresh = [(blob, t - then) for blob, then in self.seen.values() if t - then < HORIZON_S / 2]
            position_mm = _weighted_mean(
                [(blob.centre_mm + velocity * age, blob.trust) for blob, age in fresh]
            )
        self.position_mm, self.t = position_mm, t
        if self.id:
            self.smooth.update(position_mm, t)
        else:
            self.smooth.value = position_mm
        if abs(position_mm - self.rest_mm) > STIR_MM:
            self.rest_mm, self.rest_since = position_mm, t


def _weighted_mean(points: list[tuple[complex, float]]) -> complex:
    total, weights = 0j, 0.0
    for point, weight in points:
        total += point * weight
        weights += weight
    return total / weights
