"""Looks at each camera now and then, realigns one that has moved, and says what else is wrong."""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from tracker.geometry.correction import NO_CORRECTION, Probes
from tracker.geometry.mapping import unseen
from tracker.geometry.mount import thumbnail_size
from tracker.geometry.rig import Rig
from tracker.geometry.view import OVERHANG_MM
from tracker.touches.data import Observation, Track
from tracker.types import Array, Concern, Size, Standing
from tracker.watch.alignment import Alignment
from tracker.watch.jolts import Jolts
from tracker.watch.landmarks import CORNERS, FEWEST, Landmarks
from tracker.watch.light import Light
from tracker.watch.overlap import Overlap

FIRST_S = 0.4  # a camera's first frames are often dark
CALM_S = 2.5  # between looks. With LOST_S and the look that ends it, a verdict comes in under 5 s
ALERT_S = 0.3
PATIENCE_S = 5  # for the fingers to lift, before a realigned camera starts afresh and cancels them
CUT_OFF = 0.004  # of the surface: a few cells along an edge come and go with any correction
SAMPLES = 4  # along each side of a small picture's pixel. To read all of a large frame takes too long


class _Camera:
    """What is known of one."""

    def __init__(self, rig: Rig, index: int, due: float) -> None:
        mount, config = rig.views[index].mount, rig.config
        empty, mapping = mount.empty_view(), (rig.mounts[index] if rig.mounts else mount).mapping
        self.size: Size = thumbnail_size(mapping.size) if empty is None else empty.shape[::-1]
        self.light, self.jolts, self.due = Light(empty), Jolts(), due
        self.alignment: Alignment | None = None
        self.probes = Probes(mapping, config.surface)
        self.detecting_with = rig.corrections.get(index, NO_CORRECTION)
        self.relearn_by = math.inf
        self.cut_off: float | None = None
        self.bare: tuple[str, ...] = CORNERS  # where marks would help
        if empty is not None:
            landmarks = Landmarks(empty, mapping, config.surface, config.camera_at(index))
            self.bare = landmarks.bare or CORNERS
            if landmarks.weights.sum() >= FEWEST:
                self.alignment = Alignment(landmarks, self.probes, config.tracking.realign)


class Watch:
    """`standing` is its judgement. It is replaced whole, so any thread may read it."""

    def __init__(self, rig: Rig) -> None:
        self._rig, self._overlap = rig, Overlap(rig)
        self._cameras: dict[int, _Camera] = {}
        self.standing = Standing()

    def knocked(self, pictures: Sequence[Array | None], observations: Sequence[Observation]) -> list[int]:
        """Return the cameras that have just moved so far that their contacts are the scene itself."""
        knocked = []
        for each in observations:
            camera, picture = self._cameras.get(index := each.camera), pictures[each.camera]
            if not (camera and camera.alignment and picture is not None and camera.jolts.suspects(each)):
                continue
            if camera.alignment.jump_mm(_shrunk(picture, camera.size), *self._placing(index)) > OVERHANG_MM:
                camera.due = each.t + ALERT_S
                knocked.append(index)
        return knocked

    def look(
        self, pictures: Sequence[Array | None], observations: Sequence[Observation], tracks: Sequence[Track]
    ) -> list[int]:
        """Return the cameras that were realigned so far that they must learn their background again."""
        if len(self._rig.mounts) > 1:
            self._overlap.compare(observations, tracks)
        for track in tracks if self.standing.concerns else ():
            for index in track.cameras if track.state == "up" and not track.cancelled else ():
                if camera := self._cameras.get(index):
                    camera.light.saw_a_tap()
        for each in observations:
            index, t = each.camera, each.t
            if index not in self._cameras:
                self._cameras[index] = _Camera(self._rig, index, t + FIRST_S)
            camera = self._cameras[index]
            if camera.relearn_by < math.inf and (
                t > camera.relearn_by or all(index not in track.cameras for track in tracks)
            ):
                camera.relearn_by = math.inf
                return [index]
            if t >= camera.due and (picture := pictures[index]) is not None:
                self._look_at(index, picture, t)
                self._judge()
                break  # the next camera's turn is in the next frame set, so that none is slow
        return []

    def forget(self, index: int) -> None:
        self._cameras.pop(index, None)
        self._overlap.forget(index)
        self._judge()

    def _look_at(self, index: int, picture: Array, t: float) -> None:
        camera, rig = self._cameras[index], self._rig
        small = _shrunk(picture, camera.size)
        camera.light.judge(small)
        unsettled = camera.light.unsettled
        if (alignment := camera.alignment) and not (unsettled or camera.light.fault):
            correction = alignment.judge(small, *self._placing(index), t)
            unsettled = alignment.unsettled
            if correction is not None:
                rig.realign(index, correction)
                self._overlap.forget(index)
                camera.cut_off = None
                if camera.probes.apart_mm(correction, camera.detecting_with) > OVERHANG_MM:
                    camera.detecting_with, camera.relearn_by = correction, t + PATIENCE_S
        if camera.cut_off is None:
            camera.cut_off = self._cut_off(index) if index in rig.corrections else 0
        camera.due = t + (ALERT_S if unsettled or camera.light.fault else CALM_S)

    def _placing(self, index: int) -> tuple[Array, Array]:
        """Return what its picture spans, in pixels of the full frame, and the correction in use."""
        view = self._rig.views[index]
        return np.array(view.frame_size) * (view.scale // view.shrink), self._rig.corrections.get(
            index, NO_CORRECTION
        )

    def _cut_off(self, index: int) -> float:
        """Return the share of the surface that has left this camera's view, and is in no other."""
        rig = self._rig
        now = [rig.mapping(each) for each in range(rig.count)]
        return float(
            np.mean(
                unseen(now, rig.config.surface) & ~unseen([rig.mounts[index].mapping], rig.config.surface)
            )
        )

    def _judge(self) -> None:
        cameras = self._cameras
        self.standing = Standing(
            tuple(self._concerns()),
            frozenset(
                index for index, camera in cameras.items() if camera.alignment and camera.alignment.watched
            ),
            {
                index: cameras[index].probes.apart_mm(correction, NO_CORRECTION)
                for index, correction in self._rig.corrections.items()
                if index in cameras
            },
        )

    def _concerns(self) -> Iterator[Concern]:
        named, vouched = set(), set()
        for index, camera in sorted(self._cameras.items()):
            unmarked = camera.alignment.unmarked if camera.alignment else bool(self._rig.mounts)
            off_mm = camera.alignment.off_mm if camera.alignment and not unmarked else 0
            if camera.light.fault or off_mm:
                named.add(index)
                yield Concern(
                    camera.light.fault or ("lost" if off_mm == math.inf else "moved"), (index,), off_mm
                )
            elif unmarked:
                yield Concern("unmarked", (index,), 0, camera.bare)
            if camera.cut_off and camera.cut_off > CUT_OFF:
                yield Concern("cut off", (index,), camera.cut_off)
            if camera.alignment and camera.alignment.in_place:
                vouched.add(index)
        for pair, apart_mm in self._overlap.disagreeing.items():
            if not named.intersection(pair):
                suspects = tuple(index for index in pair if index not in vouched)
                yield Concern("moved" if len(suspects) == 1 else "disagree", suspects or pair, apart_mm)


def _shrunk(picture: Array, size: Size) -> Array:
    if picture.shape[1] > SAMPLES * size[0]:
        picture = cv2.resize(picture, (SAMPLES * size[0], SAMPLES * size[1]))
    return np.asarray(cv2.resize(picture, size, interpolation=cv2.INTER_AREA))
