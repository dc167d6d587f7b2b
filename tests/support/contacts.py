"""Contacts and fingers made by hand, for tests of one rule."""

import numpy as np

from tracker.data.fingers import Candidate, Contact, Observation
from tracker.data.pictures import DifferenceGrid, Probes
from tracker.touches.finger import Finger

LOOKS = {
    "centre_px": 20 + 20j,
    "peak_px": 20 + 20j,
    "stretch": 0j,
    "behind": 0j,
    "spread": 0.17,
    "strength": 50,
    "height": 60,
}
LOOKS |= {"rise": 0, "log_pressure": 4, "shape": 5, "fingertip": 5, "palm": -5, "end": 5}


def contact(at=100 + 100j, score=5, trust=1, is_faint=False, peak=None, **looks):
    peak = at if peak is None else peak
    return Contact(Candidate(**LOOKS | looks), at, peak, peak, trust, score, 0, is_faint)


def grid(level=0, background=40):
    return DifferenceGrid(
        Probes(bytearray(np.int16([0, level, background]).repeat(81)), (3, 9, 9)), 1, 0j, 8, 1, 1
    )


def observation(*contacts, camera=0, t=0, level=0):
    return Observation(camera, t, list(contacts), grid(level), 1, 0.17, 60, None)


def finger(score=5, fingertip=5, height=60, strength=50, is_faint=False, at=100 + 100j, **state):
    """It was first seen as a usual finger, and now has these looks."""
    made, now = Finger(contact(at), observation()), contact(at, score, 1, is_faint, fingertip=fingertip)
    now.candidate.height, now.candidate.strength = height, strength
    made.best = made.sightings[0].contact = now
    made.sightings[0].misses = state.get("misses", 0)
    if state.pop("sightings", None) == {}:
        made.sightings.clear()
    for name, value in state.items():
        setattr(made, name, value)
    return made
