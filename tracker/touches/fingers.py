"""What the follower remembers: a table with a row for each finger, and in it a column for each camera."""

import math

import numpy as np

from tracker.types import CONTACT, Array

FRESH_S = 0.05  # a sighting that is older than the newest by more has no say in the place
STIR_MM = 3


def finger_type(cameras: int) -> np.dtype[np.void]:
    return np.dtype(
        [
            ("id", np.int64),  # 0 until it goes down
            ("evidence", float),  # log odds, summed over its frames until then
            ("position_mm", complex),
            ("t", float),
            ("velocity_mm_s", complex),
            ("just_landed", bool),  # its velocity is not known yet
            ("hidden", bool),  # it vanished for another reason than a lift
            ("rest_mm", complex),
            ("rest_since", float),
            ("trust", float),
            ("spread", float),
            ("stretch", complex),
            ("cameras", np.int64),
            ("contact", CONTACT, (cameras,)),  # the last that each camera saw of it
            ("seen_at", float, (cameras,)),
            ("move_mm_s", complex, (cameras,)),  # from each camera by itself: their disagreement is no motion
            ("has_moved", bool, (cameras,)),
            ("misses", np.int64, (cameras,)),  # frames since then. -1 if it has no part in this finger
        ]
    )


class Fingers:
    """Each column of the table is an attribute, since looking one up by name costs as much as adding two."""

    id: Array
    evidence: Array
    position_mm: Array
    t: Array
    velocity_mm_s: Array
    just_landed: Array
    hidden: Array
    rest_mm: Array
    rest_since: Array
    trust: Array
    spread: Array
    stretch: Array
    cameras: Array
    contact: Array
    seen_at: Array
    move_mm_s: Array
    has_moved: Array
    misses: Array

    def __init__(self, cameras: int) -> None:
        self._bits = 1 << np.arange(cameras)
        self._use(np.zeros(0, finger_type(cameras)))

    def __len__(self) -> int:
        return len(self._table)

    def keep(self, rows: Array) -> None:
        self._use(self._table[rows])

    def add(self, camera: int, contacts: Array, t: float) -> None:
        new = np.zeros(len(self) + len(contacts), self._table.dtype)
        new[: len(self)], rows = self._table, np.arange(len(self), len(new))
        self._use(new)
        self.position_mm[rows] = self.rest_mm[rows] = contacts["centre_mm"]
        self.t[rows] = self.rest_since[rows] = t
        self.just_landed[rows], self.trust[rows] = True, contacts["trust"]
        self.seen_at[rows], self.misses[rows] = -math.inf, -1
        self.sighted(camera, rows, contacts, t)

    def sighted(self, camera: int, rows: Array, contacts: Array, t: float) -> None:
        last, seen_at, misses = self.contact[:, camera], self.seen_at[:, camera], self.misses[:, camera]
        self.move_mm_s[rows, camera] = (contacts["centre_mm"] - last["centre_mm"][rows]) / (t - seen_at[rows])
        self.has_moved[rows, camera] = misses[rows] >= 0
        last[rows], seen_at[rows], misses[rows] = contacts, t, 0

    def merge(self) -> None:
        """Make one finger of what the cameras see, each sighting brought forward to the newest moment."""
        seeing = self.misses == 0
        newest = np.where(seeing, self.seen_at, -math.inf).max(axis=1)
        seen = newest >= self.t
        age_s = np.where(seen, newest, self.t)[:, None] - self.seen_at
        seeing &= age_s < FRESH_S
        trust = self.contact["trust"] * seeing
        total = trust.sum(axis=1)
        weights, movers = trust / (total[:, None] + 1e-30), trust * self.has_moved
        moving = movers.sum(axis=1)
        known = seen & (moving > 0)
        np.divide((movers * self.move_mm_s).sum(axis=1), moving, out=self.velocity_mm_s, where=known)
        self.just_landed &= ~known
        places_mm = self.contact["centre_mm"] + self.velocity_mm_s[:, None] * np.minimum(age_s, FRESH_S)
        candidates = self.contact["candidate"]
        for merged, each in (
            (self.position_mm, places_mm),
            (self.spread, candidates["spread"]),
            (self.stretch, candidates["stretch"]),
        ):
            np.copyto(merged, (weights * each).sum(axis=1), where=seen)
        for merged, value in ((self.t, newest), (self.trust, total), (self.cameras, seeing @ self._bits)):
            np.copyto(merged, value, where=seen)
        self.hidden &= ~seen
        self.misses[seen[:, None] & (self.misses > 0)] = -1  # it has left that camera for another
        stirred = abs(self.position_mm - self.rest_mm) > STIR_MM
        np.copyto(self.rest_mm, self.position_mm, where=stirred)
        np.copyto(self.rest_since, self.t, where=stirred)

    def _use(self, table: Array) -> None:
        self._table = table
        vars(self).update((name, table[name]) for name in table.dtype.names or ())
