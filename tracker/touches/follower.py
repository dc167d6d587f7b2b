"""The life of each touch: down, move, and up or cancelled."""

import itertools
import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from tracker.config import Config
from tracker.touches.matching import is_echo, match, share_fused
from tracker.touches.track import Track
from tracker.types import Sight, Touch

log = logging.getLogger(__name__)

LIFT_S = 0.025  # unseen for this long, and in more than one frame, is a lift
SILENCE_S = 0.2


class Follower:
    def __init__(self, config: Config, ids: Iterator[int] | None = None) -> None:
        self._config = config
        self._ids = ids or itertools.count(1)
        self.tracks: list[Track] = []

    def see(self, sight: Sight, shifts_mm: Mapping[int, complex] | None = None) -> None:
        """Take in one camera's blobs. `shifts_mm` is the measured motion of some touches, by id."""
        tracks, camera, t = self.tracks, sight.camera, sight.t
        expected_mm = [track.predict(t) for track in tracks]
        if shifts_mm:
            for index, track in enumerate(tracks):
                if track.id in shifts_mm:
                    expected_mm[index] = track.seen[camera][0].centre_mm + shifts_mm[track.id]
        pairs = match(tracks, expected_mm, sight)
        blobs = {index: sight.blobs[column] for index, column in pairs.items()}
        share_fused(tracks, expected_mm, blobs, camera)
        for index, track in enumerate(tracks):
            if index in blobs:
                track.sighted(camera, blobs[index], t)
            elif camera in track.last_seen:
                track.seen.pop(camera, None)
                track.lost |= sight.hidden(track.last_seen[camera][0], track.strongest[camera])
                track.misses[camera] = track.misses.get(camera, 0) + 1
        if len(pairs) < len(sight.blobs):
            taken = set(pairs.values())
            for column, blob in enumerate(sight.blobs):
                if (
                    column not in taken
                    and not any(is_echo(blob, sight, track) for track in tracks)
                    and not blob.flaw()
                ):
                    tracks.append(Track(camera, blob, t, self._config.tracking))

    def step(self, t: float) -> list[Touch]:
        """Report every touch, once all the cameras that have a new frame are seen."""
        touches, living = [], []
        for track in self.tracks:
            for camera, (_, then) in [*track.seen.items()]:
                if t - then >= SILENCE_S:
                    del track.seen[camera]
                    track.lost = not track.seen
            track.merge()
            if not track.id:
                track.id = next(self._ids)
                touches.append(self._touch(track, "down"))
            elif ending := self._ending(track, t):
                touches.append(self._touch(track, "up", cancelled=ending == "cancel"))
                continue
            else:
                touches.append(self._touch(track, "move"))
            living.append(track)
        self.tracks = living
        return touches

    def crumbs(self, t: float) -> list[Track]:
        """Return the contacts that have not stirred for too long. The next step cancels them."""
        since = t - self._config.background.absorb_after_s
        found = [track for track in self.tracks if track.seen and track.rest_since <= since]
        for track in found:
            track.crumb = True
            log.warning(
                "A contact at (%.0f, %.0f) mm has not stirred for %.0f s. It is ignored from now on.",
                *(track.position_mm.real, track.position_mm.imag, t - track.rest_since),
            )
        return found

    def cancel_all(self) -> list[Touch]:
        touches = [self._touch(track, "up", cancelled=True) for track in self.tracks if track.id]
        self.tracks = []
        return touches

    def _ending(self, track: Track, t: float) -> Literal["lift", "cancel"] | None:
        if not track.seen:
            if max(track.misses.values(), default=0) > 1 and t - track.t > LIFT_S:
                return "cancel" if track.lost else "lift"
            return "cancel" if t - track.t >= SILENCE_S else None
        return "cancel" if track.crumb else None

    def _touch(self, track: Track, state: Literal["down", "move", "up"], cancelled: bool = False) -> Touch:
        point, surface = track.smooth.value, self._config.surface
        if self._config.tracking.predict_ms and track.seen and state == "move":
            point += track.lead_mm(self._config.tracking.predict_ms / 1000)
        x, y = point.real / surface.width_mm, point.imag / surface.height_mm
        if not (0 <= x <= 1 and 0 <= y <= 1):
            x, y = min(max(x, 0.0), 1.0), min(max(y, 0.0), 1.0)
        return Touch(track.id, state, x, y, tuple(sorted(track.last_seen)), cancelled)


def held_px(tracks: Sequence[Track], camera: int) -> Iterator[complex]:
    """Yield where this camera's background must not learn."""
    for track in tracks:
        if sighting := track.seen.get(camera) or track.last_seen.get(camera):
            yield sighting[0].centre_px
