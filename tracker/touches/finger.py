"""One finger over time, as all the cameras see it."""

import math

from tracker.data.fingers import Contact, Observation
from tracker.touches.sighting import Sighting
from tracker.touches.sizes import DISAGREEMENT_MM, STIR_MM

NEVER = -math.inf
DRAG_MM_S = 100  # from real clips
STALLED_S = 0.12  # behind the others: more than a frame of the slowest camera


class Finger:
    """What the follower remembers of one track, and all that `decide` is told of it."""

    def __init__(self, contact: Contact, observation: Observation) -> None:
        self.id = 0  # it has one only while it is down
        self.odds = self.palm = 0.0  # the evidence that a finger is down here, and that a palm is
        self.sightings = {observation.camera: Sighting(contact, observation)}
        self.position_mm, self.t, self.trust = contact.centre_mm, observation.t, contact.trust
        self.velocity_mm_s, self.has_velocity = 0j, False
        self.cameras: tuple[int, ...] = (observation.camera,)
        self.best = contact  # as the most trusted camera sees it
        self.seen, self.misses, self.unseen_s = True, 0, 0.0
        self.hidden = False  # it vanished with its camera's sight, so its evidence waits
        self.rest_mm, self.rest_since, self.born_at = contact.centre_mm, observation.t, observation.t
        self.dragged_at = NEVER  # when it was last surely down, if it was dragged then
        self.is_awaited = False  # a touch was down here at the checkpoint that this run goes on from
        self.is_beside_another = False  # a broad pad has several peaks, and two cameras may each have a track
        self.is_leftover, self.leftover_s = False, 0.0  # see `leftovers.py`
        self.looked_at, self.doubted_mm = observation.t, contact.centre_mm

    def hand_over(self, contact: Contact, observation: Observation) -> None:
        """A camera that newly sees it goes on from what another has gathered."""
        sighting = Sighting(contact, observation)
        for other in self.sightings.values():
            if other.contact is self.best or not sighting.row:
                sighting.row = other.row
        self.sightings[observation.camera] = sighting

    def land(self, id_: int) -> None:
        self.id = id_
        for each in self.sightings.values():
            each.firm_height = each.contact.candidate.height

    def note_drag(self, now: float) -> None:
        self.dragged_at = now if abs(self.velocity_mm_s) > DRAG_MM_S else NEVER

    def is_unchanged(self) -> bool:
        """A finger lifts with a change in the picture. Without one, a doubt of its shape is no lift."""
        return any(each.is_unchanged() for each in self.sightings.values())

    def leaps_mm(self) -> list[complex]:
        """Return where it may have gone in this frame."""
        return [each.contact.centre_mm + each.leap_mm for each in self.sightings.values() if each.has_leapt()]

    def weigh(self) -> None:
        """Average the cameras' evidence by trust. With no camera left, it stays as it was."""
        odds, palm, total = 0.0, 0.0, 0.0
        for each in self.sightings.values():
            trust = each.contact.trust
            odds, palm, total = odds + trust * each.odds, palm + trust * each.palm, total + trust
        if total:
            self.odds = odds / total
            # A palm that has begun to lift no longer looks like one.
            self.palm = max(self.palm, palm / total) if self.id and self.odds < 0 else palm / total

    def merge(self, now: float) -> None:
        """Make one finger of what the cameras see."""
        newest, self.misses = NEVER, 0
        if len(self.sightings) > 1:
            self._drop_stalled(now)
        for each in self.sightings.values():
            if each.misses:
                self.misses = max(self.misses, each.misses)
            elif each.t > newest:
                newest = each.t
        self.seen = newest > NEVER
        self.unseen_s = 0 if self.seen else now - self.t
        if newest < self.t:
            return
        if self.misses:  # a camera that misses it has handed it over
            self.sightings = {camera: last for camera, last in self.sightings.items() if not last.misses}
        if len(self.sightings) > 1:
            self._drop_strays()
        self._average()
        self.hidden = False
        if abs(self.position_mm - self.rest_mm) > STIR_MM:
            self.rest_mm, self.rest_since = self.position_mm, self.t

    def _drop_stalled(self, now: float) -> None:
        """What a camera saw before it stopped must not outvote those that go on, or see it lift."""
        latest = self.t
        for each in self.sightings.values():
            latest = now if each.misses else latest
        for camera in list(self.sightings):
            each = self.sightings[camera]
            if not each.misses and each.t < latest - STALLED_S:
                del self.sightings[camera]

    def _drop_strays(self) -> None:
        """Cameras that place it far apart see two things. The first to have seen a likely finger is right."""
        seen: list[Sighting] = list(self.sightings.values())
        lead: Sighting = ([each for each in seen if each.contact.score > 0] or seen)[0]
        for camera in list(self.sightings):
            each = self.sightings[camera]
            off_mm = each.contact.centre_mm - lead.contact.centre_mm - self.velocity_mm_s * (each.t - lead.t)
            if abs(off_mm) > DISAGREEMENT_MM:
                del self.sightings[camera]

    def _average(self) -> None:
        """Weigh the cameras by trust, each brought forward to the newest moment."""
        place_mm, velocity, t = 0j, 0j, NEVER
        for each in self.sightings.values():
            t = max(t, each.t)
        total, moving, age_s, most = 0.0, 0.0, 0.0, 0.0
        for each in self.sightings.values():
            trust = each.contact.trust
            total += trust
            place_mm += each.contact.centre_mm * trust
            age_s += 0 if each.repeats else (t - each.t) * trust
            if each.has_velocity:
                velocity, moving = velocity + each.velocity_mm_s * trust, moving + trust
            if trust > most:
                self.best, most = each.contact, trust
        if moving:
            self.velocity_mm_s, self.has_velocity = velocity / moving, True
        self.position_mm = (place_mm + self.velocity_mm_s * age_s) / total
        self.t, self.trust, self.cameras = t, total, tuple(sorted(self.sightings))
