"""One finger over time, as all the cameras see it."""

import math

from tracker.data.fingers import Contact
from tracker.touches.sizes import STIR_MM

FRESH_S = 0.05  # a sighting that is older than the newest by more has no say in the place
FADED, FADING_S = 0.7, 0.08  # a lifting finger falls below this share of its strength, for about this long
NEVER = -math.inf


class Sighting:
    """The last that one camera saw of a finger."""

    def __init__(self, contact: Contact, t: float) -> None:
        self.contact, self.t = contact, t
        self.misses = 0  # its frames since then
        # From this camera by itself, since the cameras' disagreement is no motion.
        self.velocity_mm_s, self.has_velocity = 0j, False
        self.firm, self.firm_at = contact.candidate, t  # as it was before it began to fade

    def renew(self, contact: Contact, t: float) -> None:
        self.velocity_mm_s = (contact.centre_mm - self.contact.centre_mm) / (t - self.t)
        self.has_velocity = True
        self.contact, self.t, self.misses = contact, t, 0
        if contact.candidate.strength > FADED * self.firm.strength or t - self.firm_at > FADING_S:
            self.firm, self.firm_at = contact.candidate, t


class Finger:
    """What the follower remembers of one track."""

    def __init__(self, camera: int, contact: Contact, t: float, evidence: float) -> None:
        self.id, self.evidence = 0, evidence  # it gets an id once its frames add up to enough log odds
        self.sightings = {camera: Sighting(contact, t)}
        self.position_mm, self.t, self.trust = contact.centre_mm, t, contact.trust
        self.velocity_mm_s, self.has_velocity = 0j, False
        self.cameras: tuple[int, ...] = (camera,)
        self.best = contact.candidate  # as the most trusted camera sees it
        self.seen = True
        self.hidden = False  # it vanished for another reason than a lift
        self.rest_mm, self.rest_since = contact.centre_mm, t

    def sighted(self, camera: int, contact: Contact, t: float) -> None:
        if (last := self.sightings.get(camera)) is not None:
            last.renew(contact, t)
        else:
            self.sightings[camera] = Sighting(contact, t)

    def merge(self) -> None:
        """Make one finger of what the cameras see."""
        newest, missed = NEVER, False
        for each in self.sightings.values():
            if each.misses:
                missed = True
            elif each.t > newest:
                newest = each.t
        self.seen = newest > NEVER
        if newest < self.t:
            return
        if missed:  # a camera that misses it has handed it over
            self.sightings = {camera: last for camera, last in self.sightings.items() if not last.misses}
        self._average(newest)
        self.hidden = False
        if abs(self.position_mm - self.rest_mm) > STIR_MM:
            self.rest_mm, self.rest_since = self.position_mm, self.t

    def _average(self, t: float) -> None:
        """Weigh the cameras by trust, each brought forward to the newest moment."""
        cameras, place_mm, velocity = [], 0j, 0j
        total, moving, age_s, most = 0.0, 0.0, 0.0, 0.0
        for camera, each in self.sightings.items():
            if t - each.t < FRESH_S:
                trust = each.contact.trust
                cameras.append(camera)
                total += trust
                place_mm += each.contact.centre_mm * trust
                age_s += (t - each.t) * trust
                if each.has_velocity:
                    velocity, moving = velocity + each.velocity_mm_s * trust, moving + trust
                if trust > most:
                    self.best, most = each.contact.candidate, trust
        if moving:
            self.velocity_mm_s, self.has_velocity = velocity / moving, True
        cameras.sort()
        self.position_mm = (place_mm + self.velocity_mm_s * age_s) / total
        self.t, self.trust, self.cameras = t, total, tuple(cameras)
