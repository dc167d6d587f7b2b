"""One finger over time, as all the cameras see it."""

from tracker.types import Contact

# How far from its predicted place a finger may turn up.
SLACK_MM = 7
ACCELERATION_MM_S2 = 12_000
SURPRISE_MM = 9  # at most this much for acceleration: farther off, it is the next finger
TIMING_S = 0.012  # cameras expose at different moments, and need not say so
LANDING_MM_S = 2500  # a finger seen only once may have landed at this speed

HORIZON_S = 0.1  # no prediction reaches farther
STIR_MM = 3


class Finger:
    """What the follower remembers of one track."""

    def __init__(self, camera: int, contact: Contact, t: float) -> None:
        self.id = 0  # until it is first reported
        self.seen: dict[int, tuple[Contact, float]] = {camera: (contact, t)}  # by the cameras that see it now
        self.last_seen = dict(self.seen)  # the same, kept through a dropped frame
        self.position_mm, self.t = contact.centre_mm, t
        self.velocity_mm_s: complex | None = None
        self.strongest = {camera: contact.candidate}
        self.misses: dict[int, int] = {}  # frames in which each camera has lacked it
        self.lost = False  # it vanished for another reason than a lift
        self.stale = False
        self.rest_mm, self.rest_since = contact.centre_mm, t
        self._moves: list[tuple[complex, float]] = []

    def predict(self, t: float) -> complex:
        return self.position_mm + (self.velocity_mm_s or 0) * min(t - self.t, HORIZON_S)

    def gate_mm(self, t: float) -> float:
        elapsed_s = min(abs(t - self.t), HORIZON_S)
        if self.velocity_mm_s is None:
            return SLACK_MM + LANDING_MM_S * min(max(elapsed_s, TIMING_S / 2), 0.04)
        surprise_mm = min(ACCELERATION_MM_S2 * elapsed_s**2, SURPRISE_MM)
        return SLACK_MM + surprise_mm + abs(self.velocity_mm_s) * (TIMING_S + elapsed_s / 2)

    def sighted(self, camera: int, contact: Contact, t: float) -> None:
        # Speed comes from each camera by itself, so that their disagreement is not taken for motion.
        if (before := self.last_seen.get(camera)) and t > before[1]:
            self._moves.append(((contact.centre_mm - before[0].centre_mm) / (t - before[1]), contact.trust))
        self.seen[camera] = contact, t
        if contact.candidate.strength >= self.strongest.get(camera, contact.candidate).strength:
            self.strongest[camera] = contact.candidate

    def merge(self) -> None:
        """Make one position of what the cameras saw, each brought forward to the newest moment."""
        if not self.seen:
            return
        if self._moves:
            self.velocity_mm_s = _weighted_mean(self._moves)
            self._moves.clear()
        self.last_seen, self.misses, self.lost = self.seen.copy(), {}, False
        if len(self.seen) == 1:
            ((contact, t),) = self.seen.values()
            position_mm = contact.centre_mm
        else:
            t, velocity = max(t for _, t in self.seen.values()), self.velocity_mm_s or 0
            fresh = [(contact, t - then) for contact, then in self.seen.values() if t - then < HORIZON_S / 2]
            position_mm = _weighted_mean(
                [(contact.centre_mm + velocity * age, contact.trust) for contact, age in fresh]
            )
        self.position_mm, self.t = position_mm, t
        if abs(position_mm - self.rest_mm) > STIR_MM:
            self.rest_mm, self.rest_since = position_mm, t


def _weighted_mean(points: list[tuple[complex, float]]) -> complex:
    total, weights = 0j, 0.0
    for point, weight in points:
        total += point * weight
        weights += weight
    return total / weights
