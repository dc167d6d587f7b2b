"""Tagged objects are smoothed as touches are."""

import cmath
import math
from collections.abc import Sequence

from tracker.config import Config
from tracker.data.objects import ObjectTrack
from tracker.touches.one_euro import OneEuro
from tracker.types import TaggedObject

ARM_MM = 30  # a turn is filtered as the way of a point this far out, near a puck's rim. So 360 is no jump


class ObjectSmoother:
    """Filters each object's place and angle."""

    def __init__(self, config: Config) -> None:
        self._filters: dict[int, list[OneEuro]] = {}
        self.retune(config)

    def retune(self, config: Config) -> None:
        self._cutoffs, self._surface = (config.tracking.min_cutoff_hz, config.tracking.beta), config.surface

    def smooth(self, tracks: Sequence[ObjectTrack]) -> list[TaggedObject]:
        return [self._smoothed(each) for each in tracks]

    def _smoothed(self, track: ObjectTrack) -> TaggedObject:
        points_mm = track.centre_mm, track.axis * ARM_MM
        if track.state == "down":
            self._filters[track.id] = [OneEuro(each, track.t, *self._cutoffs) for each in points_mm]
        place, arm = self._filters.pop(track.id) if track.state == "up" else self._filters[track.id]
        place.update(points_mm[0], track.t)
        arm.update(points_mm[1], track.t)
        x = min(max(place.value.real / self._surface.width_mm, 0.0), 1.0)
        y = min(max(place.value.imag / self._surface.height_mm, 0.0), 1.0)
        angle = (math.degrees(cmath.phase(arm.value)) + 360) % 360
        return TaggedObject(track.id, track.marker, track.state, x, y, angle, track.cancelled)
