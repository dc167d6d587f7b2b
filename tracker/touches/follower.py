"""The third stage: contacts in, tracks out. It decides each one's life: down, move, and up or cancelled."""

import logging
from collections.abc import Iterator, Sequence

import numpy as np

from tracker.geometry.rig import Rig
from tracker.touches import motion
from tracker.touches.fingers import Fingers
from tracker.touches.flow import FlowCue
from tracker.touches.locator import KEEP
from tracker.touches.matching import FUSED_MM, match, share_fused
from tracker.touches.vanishing import is_hidden
from tracker.types import Array, Ending, FrameSet, KeepOut, Observation, Tracks

log = logging.getLogger(__name__)

# The levels of the score, in log odds.
START = 0.5  # evidence is what a finger scores above this
DOWN = 2.5  # and it goes down with this much, which a clear fingertip has in its first frame
GLANCE_S = 0.03  # frames that are closer together show much the same, and count for less

LIFT_S = 0.025  # unseen for this long, and in more than one frame, is a lift
SLOW_LIFT_S = 0.045  # and for this long, in one frame
SILENCE_S = 0.2  # a camera has stalled after this long, and
SILENCE_FRAMES = 2.5  # this many of its frames
WITNESS_TRUST = 0.01  # with less, a finger may only have left the picture


class Follower:
    """Merges the cameras' contacts into fingers, and keeps their ids."""

    def __init__(self, rig: Rig, ids: Iterator[int]) -> None:
        self._rig, self._ids, self._now = rig, ids, 0.0
        self._flow = FlowCue() if rig.config.tracking.optical_flow else None
        self._fingers = Fingers(0)
        self._frames: dict[int, tuple[float, float]] = {}  # each camera's last time, and the step to it
        self.keep_out: dict[int, KeepOut] = {}  # for the cameras of the last frame set

    def follow(self, observations: Sequence[Observation], frame_set: FrameSet) -> Tracks:
        self._now = max(self._now, *frame_set.times)
        if not self._frames:
            self._fingers = Fingers(len(frame_set.frames))
        for each in observations:
            before = self._frames.get(each.camera, (each.t - GLANCE_S, 0))[0]
            self._frames[each.camera] = each.t, each.t - before
            self._see(each, frame_set.frames[each.camera])
        self._drop_silent_cameras()
        fingers = self._fingers
        fingers.merge()
        endings, stale = self._endings()
        held, centres_px = fingers.misses >= 0, fingers.contact["candidate"]["centre_px"]
        self.keep_out = {
            camera: KeepOut(centres_px[held[:, camera], camera], centres_px[held[:, camera] & stale, camera])
            for camera, *_ in observations
        }
        return self._step(endings)

    def forget(self) -> None:
        self._fingers.keep(np.zeros(0, int))

    def _see(self, observation: Observation, frame: Array | None) -> None:
        """Take in one camera's contacts."""
        fingers, (camera, t, contacts, _) = self._fingers, observation
        contacts = contacts[contacts["score"] > KEEP]
        elapsed_s, misses = t - fingers.t, fingers.misses[:, camera]
        expected_mm = motion.predict(fingers.position_mm, fingers.velocity_mm_s, elapsed_s)
        if self._flow and frame is not None:
            rows = (misses == 0).nonzero()[0]
            flowed_mm = self._flow.measure(
                camera, frame, self._rig.views[camera], fingers.contact[rows, camera]
            )
            expected_mm[rows] = np.where(np.isnan(flowed_mm), expected_mm[rows], flowed_mm)
        off_mm = contacts["centre_mm"] - expected_mm[:, None]
        handover_mm2 = motion.handover_mm2(np.minimum(fingers.trust[:, None], contacts["trust"]))
        variance_mm2 = motion.variance_mm2(
            fingers.velocity_mm_s[:, None], fingers.just_landed[:, None], elapsed_s[:, None], off_mm
        )
        variance_mm2 = variance_mm2 + handover_mm2 * (fingers.cameras != 1 << camera)[:, None]
        rows, columns = match(abs(off_mm), variance_mm2, contacts["score"])

        misses += misses >= 0
        missing = misses > 0
        missing[rows] = False
        found = contacts[columns]
        if missing.any():
            rows, found = share_fused(expected_mm, (missing & (misses == 1)).nonzero()[0], rows, found)
            for row in missing.nonzero()[0]:
                fingers.hidden[row] |= is_hidden(fingers.contact[row, camera], observation)
        fingers.sighted(camera, rows, found, t)
        fingers.evidence[rows] += (found["score"] - START) * min(self._frames[camera][1] / GLANCE_S, 1)

        if len(columns) < len(contacts):
            spare = contacts["score"] > START
            spare[columns] = False
            spare &= ~(abs(contacts["centre_mm"][:, None] - found["centre_mm"]) < FUSED_MM[0]).any(axis=1)
            if count := np.count_nonzero(spare):
                fingers.add(camera, contacts[spare], t)
                fingers.evidence[-count:] = contacts["score"][spare] - START

    def _drop_silent_cameras(self) -> None:
        fingers = self._fingers
        for camera, (t, step_s) in self._frames.items():
            if self._now - t >= max(SILENCE_S, SILENCE_FRAMES * step_s):
                had = fingers.misses[:, camera] >= 0
                fingers.misses[:, camera] = -1
                # Another camera may have seen the lift since.
                witnessed = (fingers.misses >= 0) & (fingers.contact["trust"] > WITNESS_TRUST)
                fingers.hidden |= had & ~witnessed.any(axis=1)

    def _endings(self) -> tuple[Array, Array]:
        """Return how each finger ends, and which of them for not having stirred."""
        fingers = self._fingers
        seen, most = (fingers.misses == 0).any(axis=1), fingers.misses.max(axis=1)
        gone = ~seen & ((self._now - fingers.t > np.where(most > 1, LIFT_S, SLOW_LIFT_S)) | (fingers.id == 0))
        stale = seen & (fingers.rest_since <= self._now - self._rig.config.background.absorb_after_s)
        for row in stale.nonzero()[0]:
            place_mm, rest_s = fingers.position_mm[row], self._now - fingers.rest_since[row]
            log.warning(
                "A contact at (%.0f, %.0f) mm has not stirred for %.0f s. It is ignored from now on.",
                *(place_mm.real, place_mm.imag, rest_s),
            )
        return np.where(stale | (gone & fingers.hidden), Ending.CANCEL, gone * Ending.LIFT), stale

    def _step(self, endings: Array) -> Tracks:
        fingers, finger_mm2 = self._fingers, self._rig.config.detection.finger_mm**2
        waiting = (fingers.id == 0).nonzero()[0]
        for row in waiting:
            if fingers.evidence[row] >= DOWN and not endings[row]:
                fingers.id[row] = next(self._ids)
            elif fingers.evidence[row] < 0:
                endings[row] = Ending.LIFT
        rows = fingers.id.argsort()[len(fingers) - np.count_nonzero(fingers.id) :]
        tracks = Tracks(
            fingers.id[rows],
            endings[rows],
            fingers.position_mm[rows],
            fingers.t[rows],
            fingers.velocity_mm_s[rows],
            fingers.spread[rows] * finger_mm2,
            fingers.stretch[rows] * finger_mm2,
            fingers.cameras[rows],
        )
        if endings.any():
            fingers.keep(endings == Ending.NONE)
        return tracks
