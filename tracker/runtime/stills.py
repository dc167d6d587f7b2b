"""One camera's state at one moment, copied so that another thread can draw it."""

import cmath
import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import cv2
import numpy as np

from tracker.capture.parts import camera_picture
from tracker.config import Camera
from tracker.detect.binarize.contract import Pictures
from tracker.detect.binarize.layout import GREY
from tracker.geometry.view import View
from tracker.pipeline import Pipeline
from tracker.types import Array, Contact, Frame, Observation, Size

Layer = Literal["raw", "background", "mask"]

MOST_OUTLINES = 48
CIRCLE = np.exp(2j * np.pi * np.arange(16) / 16)


class Outline(NamedTuple):
    """A candidate, as it is drawn."""

    points_px: Array  # complex, in the working picture
    flaw: str | None  # why it is no touch


@dataclass
class Still:
    """One camera's frame, planes and candidates."""

    name: str
    settings: Camera
    sent: Frame
    planes: Pictures
    dark: bool
    outlines: list[Outline]
    view: View

    @cached_property
    def frame(self) -> Array:
        """A JPEG is decoded in full only here, on the thread that draws it."""
        picture = camera_picture(self.sent, self.settings)
        assert picture is not None  # the pipeline found it whole
        return picture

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

    def upright(self, outline: Outline) -> Array:
        """Return complex points from 0 to 1 in the upright picture."""
        height, width = self.planes.mask.shape
        points = (outline.points_px.real + 0.5) / width + 1j * (outline.points_px.imag + 0.5) / height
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
        points = complex(*self.view.mount.mapping.size) / 2 + np.append(steps, 0)
        x_mm, y_mm = self.view.mount.mapping.to_mm(points.real, points.imag)
        steps_mm = (x_mm + 1j * y_mm)[:2] - complex(x_mm[2], y_mm[2])
        ways = itertools.product((False, True), range(4))
        return max(ways, key=lambda way: float(np.vdot(_turned(steps, *way), steps_mm).real))


def _turned(points: Array, flip: bool, turns: int) -> Array:
    return np.asarray((-points.conj() if flip else points) * 1j**turns)


def take_stills(
    pipeline: Pipeline, frames: Mapping[int, Frame], observations: Mapping[int, Observation]
) -> dict[int, Still]:
    stills, config = {}, pipeline.rig.config
    for index, planes in pipeline.detector.pictures().items():
        outlines = [
            _outline(each, pipeline.rig.views[index]) for each in observations[index].contacts[:MOST_OUTLINES]
        ]
        name, settings, dark = (
            config.camera_name(index),
            config.camera_at(index),
            config.detection.polarity == "dark",
        )
        stills[index] = Still(
            name, settings, frames[index], planes, dark, outlines, pipeline.rig.views[index]
        )
    return stills


def _outline(contact: Contact, view: View) -> Outline:
    candidate = contact.candidate
    difference, turn = cmath.polar(candidate.stretch)
    major, minor = (math.sqrt(2 * abs(candidate.spread + sign * difference)) for sign in (1, -1))
    ellipse = (major * CIRCLE.real + 1j * minor * CIRCLE.imag) * cmath.rect(1, turn / 2)
    pixel = np.clip([candidate.centre_px.imag, candidate.centre_px.real], 0, np.subtract(view.size[::-1], 1))
    along_x, along_y = view.axes_px[*pixel.astype(int)]
    return Outline(candidate.centre_px + ellipse.real * along_x + ellipse.imag * along_y, _flaw(contact))


def _flaw(contact: Contact) -> str | None:
    if contact.score > 0:
        return None
    if contact.score == -math.inf:
        return "off the surface"
    if contact.candidate.palm > 0:
        return "part of a palm or object"
    return "too faint" if contact.candidate.likeness > 0 else "unlike a fingertip"
