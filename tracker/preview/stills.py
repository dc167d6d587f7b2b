"""One camera's state at one moment, copied so that another thread can draw it."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import cv2
import numpy as np

from tracker.capture.parts import camera_picture
from tracker.config import Camera, Region
from tracker.data.fingers import Observation, Verdict
from tracker.detect.binarize.binarizer import Planes
from tracker.detect.binarize.layout import GREY
from tracker.geometry.view import View
from tracker.pipeline import Pipeline, Trace
from tracker.preview.outlines import Outline, outlines_of
from tracker.types import Array, Frame, Size

Layer = Literal["raw", "background", "mask"]


@dataclass
class Still:
    """One camera's frame, planes and candidates."""

    name: str
    settings: Camera
    sent: Frame
    planes: Planes
    dark: bool
    seen: Observation
    verdicts: list[Verdict]
    view: View

    @cached_property
    def frame(self) -> Array:
        """A JPEG is decoded in full only here, on the thread that draws it."""
        picture = camera_picture(self.sent, self.settings)
        assert picture is not None  # the pipeline found it whole
        return picture

    @cached_property
    def working(self) -> Array:
        return np.asarray(cv2.resize(self.frame, self.view.size, interpolation=cv2.INTER_AREA))

    @cached_property
    def outlines(self) -> list[Outline]:
        return outlines_of(self.verdicts, self.view)

    @property
    def touches(self) -> int:
        """How many it sees."""
        return sum(bool(each.id) and each.seen for each in self.verdicts)

    @property
    def background(self) -> Array:
        return np.asarray((self.planes.background // GREY).clip(0, 255).astype(np.uint8) ^ 255 * self.dark)

    def picture(self, layer: Layer, longest_px: int) -> Array:
        """Return a layer upright, in grey."""
        picture: Array
        if layer == "background":
            picture = self.background
        else:
            picture = self.frame if layer == "raw" else self.planes.mask * np.uint8(255)
        size = [max(round(side * longest_px / max(self.frame.shape)), 1) for side in self.frame.shape[::-1]]
        picture = cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)
        flip, turns = self._upright
        return np.ascontiguousarray(np.rot90(picture[:, ::-1] if flip else picture, -turns))

    def upright(self, outline: Outline) -> Array:
        """Return complex points from 0 to 1 in the upright picture."""
        height, width = self.planes.mask.shape
        points = (outline.points_px.real + 0.5) / width + 1j * (outline.points_px.imag + 0.5) / height
        return _turned(points - (0.5 + 0.5j), *self._upright) + (0.5 + 0.5j)

    def upright_region(self, region: Region) -> Region:
        return _turned_region(region, *self._upright)

    def sensor_region(self, upright: Region) -> Region:
        """Return it as `ignore` has it. A flip and a turn are their own inverse."""
        flip, turns = self._upright
        return _turned_region(upright, flip, turns if flip else -turns)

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
        points = complex(*self.view.mount.mapping.size) / 2 + np.append(steps, 0)
        x_mm, y_mm = self.view.mount.mapping.to_mm(points.real, points.imag)
        steps_mm = (x_mm + 1j * y_mm)[:2] - complex(x_mm[2], y_mm[2])
        ways = itertools.product((False, True), range(4))
        return max(ways, key=lambda way: float(np.vdot(_turned(steps, *way), steps_mm).real))


def _turned(points: Array, flip: bool, turns: int) -> Array:
    return np.asarray((-points.conj() if flip else points) * 1j**turns)


def _turned_region(region: Region, flip: bool, turns: int) -> Region:
    corners = _turned(np.array(region, float).view(complex) - (0.5 + 0.5j), flip, turns % 4) + (0.5 + 0.5j)
    (left, right), (top, bottom) = np.sort([corners.real, corners.imag]).round(4).clip(0, 1).tolist()
    return left, top, right, bottom


def take_stills(
    pipeline: Pipeline, frames: Mapping[int, Frame], traces: Mapping[int, Trace]
) -> dict[int, Still]:
    """For each camera, the trace is that of its frame."""
    config, dark = pipeline.rig.config, pipeline.rig.config.detection.polarity == "dark"
    return {
        n: Still(
            config.camera_name(n),
            config.camera_at(n),
            frames[n],
            planes,
            dark,
            next(each for each in traces[n].observations if each.camera == n),
            traces[n].verdicts[n],
            pipeline.decoder.views.known[n],
        )
        for n, planes in pipeline.detector.planes().items()
        if n in frames and n in traces
    }
