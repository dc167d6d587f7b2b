"""A camera: it takes the canvas's light, and gives bytes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import cv2
import numpy as np

from tracker.simulator.canvas import WHOLE, Box, Canvas, blurred
from tracker.simulator.faults import AutoExposure, Bands, HotPixels, Knock
from tracker.simulator.projection import Geometry, Projection, places_mm
from tracker.types import Array, Size

SPARE_COLUMNS = 64  # each frame's noise is a window into a picture that is wider, and twice as tall


G = TypeVar("G", bound=Geometry)


class Exposure(NamedTuple):
    """What may be changed from outside, for each frame."""

    gain: float = 1  # of the light
    amplified: float = 1  # the noise too
    glare_grey: float = 0  # added all over the picture


def white_noise(random: np.random.Generator, size: Size) -> Array:
    return random.standard_normal((2 * size[1], size[0] + SPARE_COLUMNS), np.float32)


@dataclass
class Sensor(Generic[G]):
    """Lens, sensor and the camera's own processing. By default it has only vignetting and noise."""

    canvas: Canvas
    mapping: G
    vignette: Array
    noise: Array  # in grey levels, shaped as by `white_noise`
    random: np.random.Generator
    defocus_mm: float = 0
    shot_noise: float = 0  # the share by which noise grows with each grey level, from 0.7 in the dark
    gamma: float = 1
    sharpening: float = 0
    jpeg_quality: int = 0  # 0 for no JPEG
    skip_grey: float = 0  # a video codec keeps a block that has changed by no more
    bands: Bands | None = None
    hot_pixels: Sequence[HotPixels] = ()
    knock: Knock | None = None
    auto_exposure: AutoExposure | None = None

    def __post_init__(self) -> None:
        self.aim(self.mapping)
        self.send_keyframe()

    def aim(self, mapping: G) -> None:
        self.mapping, self._projection = mapping, Projection(mapping, self.canvas)
        self._seen: Array | None = None

    @property
    def places_mm(self) -> Array:
        x_mm, y_mm = places_mm(self.mapping)
        return np.asarray(x_mm + 1j * y_mm)

    def send_keyframe(self) -> None:
        self._last = np.zeros(self.mapping.size[::-1], np.uint8)

    def see(self, light: Array, t: float) -> Array:
        """Return the light that reaches each pixel."""
        seen = self._projection.of(blurred(light, self.defocus_mm))
        seen *= self.vignette * self.auto_exposure.at(t) if self.auto_exposure else self.vignette
        return seen

    def expose(self, light: Array, changed: Sequence[Box], t: float, exposure: Exposure) -> Array:
        """`changed` says where the canvas's light differs from that of the last frame."""
        if self._seen is None or WHOLE in changed or self.defocus_mm or self.auto_exposure:
            self._seen = self.see(light, t)
        else:
            for box in filter(None, map(self._projection.pixels_of, changed)):
                self._seen[box] = self._projection.of(light, box) * self.vignette[box]
        seen = self._seen
        if self.knock and (shift := self.knock.at(t)):
            move = np.array([[1, 0, shift.real], [0, 1, shift.imag]])
            seen = cv2.warpAffine(seen, move, self.mapping.size, borderMode=cv2.BORDER_REPLICATE)
        frame = self._digitized(seen + self.bands.at(t, len(seen)) if self.bands else seen, exposure)
        for each in self.hot_pixels:
            each.burn(frame, t)
        return self._compressed(frame)

    def _digitized(self, seen: Array, exposure: Exposure) -> Array:
        height, width = seen.shape
        row, column = self.random.integers((height, SPARE_COLUMNS))
        noise, gain = self.noise[row : row + height, column : column + width], exposure.gain
        if self.shot_noise:
            seen = np.maximum(seen, 0)
            noise = noise * (0.7 + self.shot_noise * gain * seen)
        gain *= exposure.amplified
        terms = seen, gain, noise, exposure.amplified, gain * exposure.glare_grey
        if self.gamma == 1 and not self.sharpening:
            return np.asarray(cv2.addWeighted(*terms, dtype=cv2.CV_8U))
        seen = cv2.addWeighted(*terms)
        if self.gamma != 1:
            seen = 100 * cv2.pow(np.maximum(seen, 0) / 100, self.gamma)
        if self.sharpening:
            seen += self.sharpening * (seen - blurred(seen, 1.2, 1))
        return np.asarray(cv2.convertScaleAbs(np.maximum(seen, 0)))

    def _compressed(self, frame: Array) -> Array:
        if self.jpeg_quality:
            jpeg = cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, self.jpeg_quality])[1]
            frame = cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE)
        if self.skip_grey:
            blocks = [side // 8 for side in self.mapping.size]
            change = cv2.resize(cv2.absdiff(frame, self._last), blocks, interpolation=cv2.INTER_AREA)
            sent = (change > self.skip_grey).repeat(8, 0).repeat(8, 1)
            self._last = frame = np.where(sent, frame, self._last)
        return frame
