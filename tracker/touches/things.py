"""Objects and blobs are smoothed as touches are, and keep quite still while they rest."""

import cmath
import math
from collections.abc import Sequence

from tracker.config import Config
from tracker.data.objects import BlobTrack, ObjectTrack
from tracker.touches.one_euro import OneEuro
from tracker.types import Blob, TaggedObject

ARM_MM = 30  # a turn is filtered as the way of a point this far out, near a puck's rim. So 360 is no jump
TAG_SLACK_MM, BLOB_SLACK_MM = 0.5, 2  # a thing at rest has moved once it is this far off,
NOISES = 3  # and by this many times its noise
SETTLE_S = 0.3  # it rests again when it has stayed so near one place for this long


class Steady:
    """Filters some points of one thing."""

    def __init__(self, points_mm: Sequence[complex], t: float, config: Config, slack_mm: float) -> None:
        tracking, self._slack_mm = config.tracking, slack_mm
        self._filters = [OneEuro(each, t, tracking.min_cutoff_hz, tracking.beta) for each in points_mm]
        self.points_mm = self._anchors_mm = points_mm
        self._moved_at, self._noise_mm = -math.inf, 0.0

    def update(self, points_mm: Sequence[complex], t: float) -> None:
        for each, point_mm in zip(self._filters, points_mm, strict=True):
            each.update(point_mm, t)
        smooth_mm = [each.value for each in self._filters]
        if (off_mm := _farthest(smooth_mm, self._anchors_mm)) > max(self._slack_mm, NOISES * self._noise_mm):
            self._moved_at, self._anchors_mm = t, smooth_mm
        elif off_mm:
            self._noise_mm += (min(_farthest(smooth_mm, points_mm), 2 * self._slack_mm) - self._noise_mm) / 8
        if t - self._moved_at < SETTLE_S:
            self.points_mm = smooth_mm
        else:
            self._anchors_mm = self.points_mm


def _farthest(some: Sequence[complex], others: Sequence[complex]) -> float:
    return max(abs(one - other) for one, other in zip(some, others, strict=True))


class ThingSmoother:
    """Filters each object's and each blob's place and angle."""

    def __init__(self, config: Config) -> None:
        self._steady: dict[tuple[type, int], Steady] = {}
        self.retune(config)

    def retune(self, config: Config) -> None:
        self._config = config

    def object(self, track: ObjectTrack) -> TaggedObject:
        centre_mm, arm = self._filtered(track, (track.centre_mm, track.axis * ARM_MM), TAG_SLACK_MM)
        return TaggedObject(
            track.id, track.marker, track.state, *self._shares(centre_mm), _degrees(arm), track.cancelled
        )

    def blob(self, track: BlobTrack) -> Blob:
        centre_mm, doubled_axis, *sides_mm = track.outline
        points_mm = centre_mm, doubled_axis * ARM_MM / 2, complex(*sides_mm) / 2
        centre_mm, arm, radii_mm = self._filtered(track, points_mm, BLOB_SLACK_MM)
        shape = 2 * radii_mm.real, 2 * radii_mm.imag, _degrees(arm) / 2
        return Blob(track.id, track.state, *self._shares(centre_mm), *shape, track.cancelled)

    def _filtered(
        self, track: ObjectTrack | BlobTrack, points_mm: Sequence[complex], slack_mm: float
    ) -> Sequence[complex]:
        key = type(track), track.id
        if track.state == "down":
            self._steady[key] = Steady(points_mm, track.t, self._config, slack_mm)
        steady = self._steady.pop(key) if track.state == "up" else self._steady[key]
        steady.update(points_mm, track.t)
        return steady.points_mm

    def _shares(self, place_mm: complex) -> tuple[float, float]:
        surface = self._config.surface
        x, y = place_mm.real / surface.width_mm, place_mm.imag / surface.height_mm
        return min(max(x, 0.0), 1.0), min(max(y, 0.0), 1.0)


def _degrees(arm: complex) -> float:
    return (math.degrees(cmath.phase(arm)) + 360) % 360
