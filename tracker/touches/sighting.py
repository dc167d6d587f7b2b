"""One camera's track of one finger."""

from tracker.data.fingers import Contact, Observation
from tracker.touches.scores import CLEAR, DIMMED, DOUBTFUL, UP
from tracker.touches.sizes import STIR_MM
from tracker.types import Array

USUAL_S = 0.3  # the memory of how it usually looks: longer than a landing or a lift
REPEATED_MM, REPEATED_S = 0.4, 0.1  # a moving finger that is exactly where it was is in a repeated frame


class Sighting:
    """The last that the camera saw of it, how it looked before, and what all that adds up to."""

    def __init__(self, contact: Contact, observation: Observation) -> None:
        self.contact = self.before = contact
        self.number = 0  # the follower gives it one
        self.t = self.born_at = observation.t
        self.grid = observation.grid  # of when it last looked like a finger
        self.misses = 0  # the camera's frames since then
        # From this camera by itself, since the cameras' disagreement is no motion.
        self.velocity_mm_s, self.has_velocity, self.surprise_mm = 0j, False, 0.0
        self.leap_mm = 0j  # to what may be it, or another finger. The next frame tells
        self.repeats = False  # or it has stopped dead, so it is not brought forward
        candidate = contact.candidate
        self.strength, self.height, self.spread = candidate.strength, candidate.height, candidate.spread
        self.firm_height = candidate.height  # of when it was last believed to be down
        self.covered = 0.0  # at its first sight: see `patches.py`
        self.row, self.is_new = 0, True  # the row is of its memory in `Evidence`, where 0 is blank
        self.cues: Array | None = None  # of this frame, if they are kept
        self.odds = self.palm = 0.0  # log odds that a finger is down here, and that a palm is

    def is_settled(self) -> bool:
        """Whether it is clearly down, and as bright as it was. Most frames are such, and add no evidence."""
        dimmed = self.contact.candidate.strength < DIMMED * self.strength
        return not self.misses and not dimmed and min(self.odds, self.contact.score) > CLEAR

    def has_leapt(self) -> bool:
        return self.misses == 1 and self.leap_mm != 0

    def is_unchanged(self) -> bool:
        """Its height is off where the background is, so a likely finger may go by its strength."""
        score, candidate = self.contact.score, self.contact.candidate
        return not self.misses and (
            (score > DOUBTFUL and candidate.height > DIMMED * self.firm_height)
            or (score > UP and candidate.strength > DIMMED * self.strength)
        )

    def renew(self, contact: Contact, observation: Observation, step_s: float, surprise_mm: float) -> None:
        """`step_s` is how long the finger took to get here, which the timestamps need not say."""
        elapsed_s, moved_mm = observation.t - self.t, contact.centre_mm - self.contact.centre_mm
        self.before, self.misses, self.leap_mm = self.contact, 0, 0j
        if contact.score > 0 or self.odds < 0:
            self.grid = observation.grid
        moving = abs(self.velocity_mm_s) * step_s > STIR_MM
        self.repeats = moving and abs(moved_mm) < REPEATED_MM and elapsed_s < REPEATED_S
        if self.repeats:  # its looks count all the same: a finger that lands also stops dead
            self.contact = contact
            return
        self.velocity_mm_s, self.has_velocity, self.surprise_mm = moved_mm / step_s, True, surprise_mm
        share, last = step_s / (step_s + USUAL_S), self.contact.candidate
        self.strength += share * (last.strength - self.strength)
        self.height += share * (last.height - self.height)
        self.spread += share * (last.spread - self.spread)
        if self.odds > 0:
            self.firm_height += share * (last.height - self.firm_height)
        self.contact, self.t = contact, observation.t
