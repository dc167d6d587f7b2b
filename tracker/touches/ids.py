"""Giving fingers their ids. Those that were down at a checkpoint get the ones that they had."""

from collections.abc import Mapping

from tracker.touches.sizes import DISAGREEMENT_MM

PATIENCE_S = 0.15  # for the slowest camera's first frame


class Ids:
    """None is given twice."""

    def __init__(self, first: int = 1, down_mm: Mapping[int, complex] = {}) -> None:
        self.next, self.awaited_mm = first, dict(down_mm)

    def awaits(self, place_mm: complex, t: float) -> bool:
        """Whether a finger was down here. It need only look good enough to go on."""
        if t > PATIENCE_S:
            self.awaited_mm = {}
        return any(abs(each - place_mm) < DISAGREEMENT_MM for each in self.awaited_mm.values())

    def for_finger_at(self, place_mm: complex) -> int:
        apart_mm = {id_: abs(each - place_mm) for id_, each in self.awaited_mm.items()}
        if not apart_mm or apart_mm[id_ := min(apart_mm, key=apart_mm.__getitem__)] > DISAGREEMENT_MM:
            self.next += 1
            return self.next - 1
        del self.awaited_mm[id_]
        return id_
