"""One camera's state at one moment, copied so that another thread can draw it."""

import itertools
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import cv2
import numpy as np

from tracker.binarize.contract import Planes
from tracker.binarize.layout import GREY
from tracker.config import Camera
from tracker.geometry.placement import Placement
from tracker.loop import Loop
from tracker.touches.follower import held_px
from tracker.types import Array, Flaw, Size

Layer = Literal["raw", "background", "mask"]

MOST_SPOTS = 48


class Spot(NamedTuple):
    outline_px: Array  # complex, in the working picture
    flaw: Flaw | None  # why it is no touch


@dataclass
class Still:
    name: str
    settings: Camera
    frame: Array
    planes: Planes
    dark: bool
    spots: list[Spot]
    placement: Placement

    def picture(self, layer: Layer, longest_px: int) -> Array:
        """Return a layer upright, in grey."""
        picture: Array
        if layer == "background":
            picture = (self.planes.background // GREY).clip(0, 255).astype(np.uint8) ^ 255 * self.dark
        else:
            picture = self.frame if layer == "raw" else self.planes.mask * np.uint8(255)
        size = [max(round(side * longest_px / max(self.frame.shape)), 1) for side in self.frame.shape[::-1]]
        picture = cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)
        flip, turns = self._upright
        return np.ascontiguousarray(np.rot90(picture[:, ::-1] if flip else picture, -turns))

    def outline(self, spot: Spot) -> Array:
        """Return complex points from 0 to 1 in the upright picture."""
        height, width = self.planes.mask.shape
        points = (spot.outline_px.real + 0.5) / width + 1j * (spot.outline_px.imag + 0.5) / height
        return _turned(points - (0.5 + 0.5j), *self._upright) + (0.5 + 0.5j)

    @property
    def upright_size(self) -> Size:
        height, width = self.frame.shape[:: -1 if self._upright[1] % 2 else 1]
        return width, height

    @cached_property
    def _upright(self) -> tuple[bool, int]:
        """The config's flip and clockwise turns, or else those that lay the picture as the surface lies."""
        if self.settings.flip or self.settings.rotation:
            return self.settings.flip, self.settings.rotation // 90
        steps = np.array([1, 1j])
        points = complex(*self.placement.mapping.size) / 2 + np.append(steps, 0)
        x_mm, y_mm = self.placement.mapping.to_mm(points.real, points.imag)
        steps_mm = (x_mm + 1j * y_mm)[:2] - complex(x_mm[2], y_mm[2])
        ways = itertools.product((False, True), range(4))
        return max(ways, key=lambda way: float(np.vdot(_turned(steps, *way), steps_mm).real))


def _turned(points: Array, flip: bool, turns: int) -> Array:
    return np.asarray((-points.conj() if flip else points) * 1j**turns)


def take_stills(loop: Loop) -> dict[int, Still]:
    """Call this on the loop's thread."""
    stills, config = {}, loop.rig.config
    for index, view in sorted(loop.rig.views.items()):
        followed = set(held_px(loop.follower.tracks, index))
        spots = []
        for peak, blob in zip(view.peaks[:MOST_SPOTS], view.blobs, strict=False):
            outline = view.shapes.outline(view.lit, peak.patch).reshape(-1, 2) @ [1, 1j] + complex(
                peak.x, peak.y
            )
            spots.append(Spot(outline, None if blob.centre_px in followed else blob.flaw()))
        stills[index] = Still(
            config.camera_name(index),
            config.camera_at(index),
            loop.frames[index],
            view.planes(),
            view.layout.dark,
            spots,
            view.placement,
        )
    return stills
