"""One camera's state at one moment, copied so that another thread can draw it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import cv2
import numpy as np

from tracker.capture.parts import camera_picture
from tracker.config import Camera
from tracker.data.fingers import Observation, Verdict
from tracker.detect.binarize.binarizer import Planes
from tracker.detect.binarize.layout import GREY
from tracker.geometry.view import View
from tracker.pipeline import Pipeline, Trace
from tracker.preview.outlines import Outline, outlines_of
from tracker.preview.upright import Upright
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
        return self.upright.picture(picture, longest_px, self.frame.shape)

    @cached_property
    def upright(self) -> Upright:
        return Upright(self.settings, self.view)

    @property
    def upright_size(self) -> Size:
        height, width = self.frame.shape[:: -1 if self.upright.turns % 2 else 1]
        return width, height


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
