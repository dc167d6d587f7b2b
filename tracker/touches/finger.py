"""One finger over time, as all the cameras see it."""

import math
from dataclasses import dataclass

from tracker.types import Candidate, Contact

FRESH_S = 0.05  # a sighting that is older than the newest by more has no say in the place
FADED, FADING_S = 0.7, 0.08  # a lifting finger falls below this share of its strength, for about this long
STIR_MM = 3


@dataclass(slots=True)
class Sighting:
    """The last that one camera saw of a finger."""

    contact: Contact
    t: float
    velocity_mm_s: complex | None  # from this camera by itself, since the cameras' disagreement is no motion
    firm: Candidate  # as it was before it began to fade
    firm_at: float
    misses: int = 0  # its frames since then


class Finger:
    """What the follower remembers of one track."""

    def __init__(self, camera: int, contact: Contact, t: float, evidence: float) -> None:
        self.id, self.evidence = 0, evidence  # it gets an id once its frames add up to enough log odds
        self.sightings = {camera: Sighting(contact, t, None, contact.candidate, t)}
        self.position_mm, self.t, self.trust = contact.centre_mm, t, contact.trust
        self.velocity_mm_s: complex | None = None
        self.cameras: tuple[int, ...] = (camera,)
        self.best = contact.candidate  # as the most trusted camera sees it
        self.seen = True
        self.hidden = False  # it vanished for another reason than a lift
        self.rest_mm, self.rest_since = contact.centre_mm, t

    def sighted(self, camera: int, contact: Contact, t: float) -> None:
        if last := self.sightings.get(camera):
            last.velocity_mm_s = (contact.centre_mm - last.contact.centre_mm) / (t - last.t)
            last.contact, last.t, last.misses = contact, t, 0
            if contact.candidate.strength > FADED * last.firm.strength or t - last.firm_at > FADING_S:
                last.firm, last.firm_at = contact.candidate, t
        else:
            self.sightings[camera] = Sighting(contact, t, None, contact.candidate, t)

    def merge(self) -> None:
        """Make one finger of what the cameras see."""
        seeing, newest = {}, -math.inf
        for camera, each in self.sightings.items():
            if not each.misses:
                seeing[camera], last = each, each
                if each.t > newest:
                    newest = each.t
        self.seen = bool(seeing)
        if newest < self.t:
            return
        if len(seeing) == 1:
            self.best, self.position_mm, self.trust, _ = last.contact
            self.cameras, self.t = tuple(seeing), newest
            if last.velocity_mm_s is not None:
                self.velocity_mm_s = last.velocity_mm_s
        else:
            self._average(seeing, newest)
        self.sightings, self.hidden = seeing, False  # a camera that misses it has handed it over
        if abs(self.position_mm - self.rest_mm) > STIR_MM:
            self.rest_mm, self.rest_since = self.position_mm, self.t

    def _average(self, seeing: dict[int, Sighting], t: float) -> None:
        """Weigh the cameras by trust, each brought forward to the newest moment."""
        cameras, place_mm, velocity = [], 0j, 0j
        total = moving = age_s = most = 0.0
        for camera, each in seeing.items():
            if t - each.t < FRESH_S:
                candidate, centre_mm, trust, _ = each.contact
                cameras.append(camera)
                place_mm, age_s, total = (
                    place_mm + centre_mm * trust,
                    age_s + (t - each.t) * trust,
                    total + trust,
                )
                if each.velocity_mm_s is not None:
                    velocity, moving = velocity + each.velocity_mm_s * trust, moving + trust
                if trust > most:
                    self.best, most = candidate, trust
        if moving:
            self.velocity_mm_s = velocity / moving
        self.position_mm = (place_mm + (self.velocity_mm_s or 0) * age_s) / total
        self.t, self.trust, self.cameras = t, total, tuple(sorted(cameras))
