"""Giving fingers their ids. Those that were down at a checkpoint get the ones that they had."""

from collections.abc import Mapping

from tracker.data.fingers import Observation
from tracker.touches.scores import DOWN, KEEP, START
from tracker.touches.sizes import FUSED_MM

PATIENCE_S = 0.15  # for the slowest camera's first frame


class Ids:
    """None is given twice."""

    def __init__(self, first: int = 1, down_mm: Mapping[int, complex] = {}) -> None:
        self.next, self.awaited_mm = first, dict(down_mm)

    def vouch(self, observation: Observation) -> None:
        """A finger that was down need only look good enough to go on. It gets the score to start."""
        if observation.t > PATIENCE_S:
            self.awaited_mm = {}
        contacts = [each for each in observation.contacts if each.score > KEEP]
        for place_mm in self.awaited_mm.values() if contacts else ():
            apart_mm = [abs(each.centre_mm - place_mm) for each in contacts]
            if min(apart_mm) < FUSED_MM:
                nearest = contacts[apart_mm.index(min(apart_mm))]
                nearest.score = max(nearest.score, START + DOWN)

    def for_finger_at(self, place_mm: complex) -> int:
        apart_mm = {id_: abs(each - place_mm) for id_, each in self.awaited_mm.items()}
        if not apart_mm or apart_mm[id_ := min(apart_mm, key=apart_mm.__getitem__)] > FUSED_MM:
            self.next += 1
            return self.next - 1
        del self.awaited_mm[id_]
        return id_
