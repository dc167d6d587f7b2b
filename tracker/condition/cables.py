"""Which camera's picture comes in on which input. Each is known by its empty view from the calibration."""

from collections.abc import Iterator, Mapping, Sequence

import cv2
import numpy as np

from tracker.condition.faults import fault
from tracker.data.conditions import Fault
from tracker.geometry.rig import Rig
from tracker.types import Array

CLEARLY, SPARE = 2, 0.1  # a picture must be so many times as unlike any other view, and this much more
NOISY = 0.3  # of a picture's pixels differ from their neighbour, at least, if it has a sensor's noise


def pattern_of(view: Array) -> Array:
    """Keep what tells views apart: not their brightness, nor the vignetting that they share."""
    picture = cv2.resize(view, (64, 48), interpolation=cv2.INTER_AREA).astype(np.float32)
    detail = cv2.GaussianBlur(picture, (0, 0), 1) - cv2.GaussianBlur(picture, (0, 0), 6)
    return np.asarray(detail / (np.linalg.norm(detail) + 1e-6))


def are_one_picture(one: Array, other: Array) -> bool:
    """Two cameras may see the same, but never with the same noise."""
    row = one[len(one) // 2]
    return (
        one.shape == other.shape
        and np.array_equal(row, other[len(one) // 2])
        and bool(np.mean(row[1:] != row[:-1]) > NOISY)
        and np.array_equal(one, other)
    )


class Cables:
    """What each camera's pictures show, by the cameras' numbers in the calibration."""

    def __init__(self, rig: Rig) -> None:
        views = enumerate(each.empty_view() for each in rig.mounts)
        self._stored = {camera: pattern_of(view) for camera, view in views if view is not None}
        self._shows: dict[int, int] = {}  # of those that clearly show one camera's view
        self._twins: dict[int, int] = {}  # of those that have another's very frames

    def see(self, camera: int, pattern: Array, twin: int | None) -> None:
        """Views that look alike are never taken for each other."""
        self.forget(camera)
        if twin is not None:
            self._twins |= {camera: twin, twin: camera}
        unlike = sorted((float(np.linalg.norm(pattern - each)), n) for n, each in self._stored.items())
        if camera in self._stored and len(unlike) > 1 and unlike[1][0] > CLEARLY * unlike[0][0] + SPARE:
            self._shows[camera] = unlike[0][1]

    def forget(self, camera: int) -> None:
        self._shows.pop(camera, None)
        self._twins = {one: other for one, other in self._twins.items() if camera not in (one, other)}

    def sources(self, rig: Rig) -> list[int] | None:
        """Return who has each camera's picture now, if some are mixed up and all can be put right."""
        cameras, holders = range(len(rig.mounts)), {shown: camera for camera, shown in self._shows.items()}
        if self._twins or len(holders) < len(self._shows) or all(n == m for n, m in holders.items()):
            return None
        # One that is absent or not recognised stays where it is, or else takes a place that is left.
        holders |= {n: n for n in cameras if n not in holders and n not in self._shows}
        spare = (n for n in cameras if n not in set(holders.values()))
        holders |= dict(zip([n for n in cameras if n not in holders], list(spare), strict=True))
        sources = [holders[n] for n in cameras]
        return sources if all(_are_cut_alike(rig, *pair) for pair in enumerate(sources)) else None

    def faults(self, rig: Rig) -> Iterator[tuple[int, Fault]]:
        """Yield those of the cameras that are still wrong. All else that seems wrong with them follows."""
        for camera in range(len(rig.mounts)):
            shown = self._shows.get(camera)
            alike = _keys_of(self._shows, shown) or [camera]
            same = sorted({*alike, self._twins.get(camera, camera)})
            if shown != camera and len(same) > 1:
                yield camera, fault(rig.config, same, "doubled")
            elif shown not in (None, camera):
                mixed = {n for pair in self._shows.items() if pair[0] != pair[1] for n in pair}
                yield camera, fault(rig.config, sorted(mixed), "swapped")


def _keys_of(table: Mapping[int, int], value: int | None) -> Sequence[int]:
    return [key for key, each in table.items() if each == value]


def _are_cut_alike(rig: Rig, one: int, other: int) -> bool:
    """Whether either's frames would give the other's picture."""
    forms = [
        (rig.mounts[n].mapping.size, rig.config.camera_at(n).part, rig.config.camera_at(n).bits)
        for n in (one, other)
    ]
    return forms[0] == forms[1]
