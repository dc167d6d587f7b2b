"""The stage for things with no tag."""

from collections.abc import Sequence

import cv2
import numpy as np

from tracker.blobs.follower import BlobFollower
from tracker.blobs.ground import Ground, pitch_mm_of
from tracker.blobs.regions import Scene, regions_in
from tracker.config import Config
from tracker.data.conditions import CameraState, Condition
from tracker.data.objects import BlobTrack, ObjectTrack, Outline
from tracker.data.pictures import Decoded
from tracker.types import Array

BLEND_MM = 40  # within this of a picture's edge, its neighbour takes over


class Blobs:
    """The cameras' pictures are joined first, since a thing may be larger than their overlap."""

    def __init__(self, config: Config, next_id: int) -> None:
        self._follower, self._grounds = BlobFollower(next_id), dict[int, Ground]()
        self._shares: dict[Ground, Array] = {}
        self.retune(config)

    @property
    def next_id(self) -> int:
        return self._follower.next_id

    def retune(self, config: Config) -> None:
        self._settings, self._pitch_mm = config.blobs, pitch_mm_of(config.surface)

    def follow(
        self, decoded: Decoded, conditions: Sequence[Condition], tags: Sequence[ObjectTrack]
    ) -> list[BlobTrack]:
        if not self._settings:
            return self._stop() if self._grounds else []
        for camera, picture in decoded.pictures.items():
            if camera not in self._grounds or self._grounds[camera].view is not picture.view:
                self._grounds[camera] = Ground(picture.view, self._grounds.get(camera))
            self._grounds[camera].take(picture)
        seeing = [each for n, each in self._grounds.items() if each.is_ready and conditions[n].sees]
        regions = regions_in(self._scene(seeing), self._settings) if seeing else None
        for camera in decoded.pictures:
            if conditions[camera].state is not CameraState.BLIND:
                self._grounds[camera].learn(regions)

        def is_tagged(one: Outline) -> bool:
            return any(abs(each.centre_mm - one.centre_mm) < one.major_mm / 2 for each in tags)

        def is_cancelled(one: Outline) -> bool:
            return is_tagged(one) or not any(each.sees(one.centre_mm) for each in seeing)

        return self._follower.follow(
            [each for each in (regions.outlines if regions else ()) if not is_tagged(each)],
            decoded.now,
            is_cancelled,
        )

    def forget(self) -> None:
        """Take what the cameras see next as bare."""
        self._grounds.clear()

    def cancel_all(self) -> list[BlobTrack]:
        return self._follower.cancel_all()

    def _stop(self) -> list[BlobTrack]:
        self.forget()
        return self.cancel_all()

    def _scene(self, grounds: list[Ground]) -> Scene:
        if grounds != list(self._shares):
            weights = np.clip(np.array([each.inside_mm for each in grounds]) / BLEND_MM, 0, 1) ** 2
            self._shares = dict(zip(grounds, weights / np.maximum(weights.sum(axis=0), 1e-9), strict=True))
        grey, bare = np.zeros_like(grounds[0].grey), np.zeros_like(grounds[0].grey)
        for ground, share in self._shares.items():
            cv2.accumulateProduct(ground.grey, share, grey)
            cv2.accumulateProduct(ground.bare, share, bare)
        return Scene(grey, grey - bare, max(each.noise_grey for each in grounds), self._pitch_mm)
