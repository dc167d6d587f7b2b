"""A camera with its faults: it takes the canvas's light, and gives bytes."""

import cmath
import math

import cv2
import numpy as np

from tracker.geometry.lens import Lens
from tracker.geometry.mapping import Mapping
from tracker.types import Array
from training.world.canvas import BORDER_MM, PITCH_MM, blurred
from training.world.chance import Chance

TROUBLES = ("bands", "hot pixels", "shake", "nudge", "exposure")


def random_mapping(chance: Chance, middle: complex, extent: complex, pitch_mm: float) -> Mapping:
    """Aim a wide, tilted, perhaps mirrored camera so that it sees all of this rectangle."""
    size = 8 * math.ceil(extent.real / pitch_mm / 8), 8 * math.ceil(extent.imag / pitch_mm / 8)
    centre = (size[0] - 1) / 2, (size[1] - 1) / 2
    lens = Lens(centre_px=centre, unit_px=math.hypot(*size) / 2, radial=(-chance.between(0, 0.3), 0, 0))
    turn, tilt = (
        cmath.rect(chance.one_of((-1, 1)), chance.between(-0.05, 0.05)),
        chance.scale(0.02, 0.22) * chance.direction(),
    )
    mirror, zoom = chance.one_of((-1, 1)), abs(extent) / 2.6
    rim = np.array([(x, y) for x in (0, 0.5, 1) for y in (0, 0.5, 1) if (x, y) != (0.5, 0.5)]) * size
    while True:
        aim = np.array(
            [
                [zoom * mirror * turn.real, -zoom * turn.imag, 0],
                [zoom * mirror * turn.imag, zoom * turn.real, 0],
                [tilt.real, tilt.imag, 1],
            ]
        )
        homography = np.array([[1, 0, middle.real], [0, 1, middle.imag], [0, 0, 1]]) @ aim
        mapping = Mapping(size=size, lens=lens, homography=homography.tolist())
        x_mm, y_mm = mapping.to_mm(*rim.T)
        if (
            np.maximum(abs(x_mm - middle.real) / extent.real, abs(y_mm - middle.imag) / extent.imag) > 0.5
        ).all():
            return mapping
        zoom *= 1.03


class Sensor:
    """Lens, sensor and the camera's own processing."""

    def __init__(
        self, chance: Chance, mapping: Mapping, noise: float, troubles: set[str], seconds: float
    ) -> None:
        self._chance, self._troubles = chance, troubles
        between, scale, (width, height) = chance.between, chance.scale, mapping.size
        x, y = np.meshgrid(np.arange(width, dtype=float), np.arange(height, dtype=float))
        self.aim(mapping)
        self._blur_mm = math.hypot(0.25 * float(np.median(mapping.pitch_mm(x, y))), scale(0.3, 2))
        off_centre = np.hypot(x / width - between(0.3, 0.7), y / height - between(0.3, 0.7))
        self._vignette = np.exp(-between(0, 1.5) * off_centre**2).astype(np.float32)
        grain = chance.numpy.standard_normal((2 * height, width + 64), np.float32)
        grain = blurred(grain, between(0.4, 1) * chance.happens(0.4), 1)
        self._grain = (
            grain / grain.std() + between(0, 0.4) * grain[:, :1] * chance.happens(0.3)
        ) * np.float32(noise)
        self._shot, self._gamma = between(0, 0.008), between(0.6, 1.3) if chance.happens(0.4) else 1
        self._sharpening = between(0.3, 1.2) * chance.happens(0.3)
        self._quality = chance.count(35, 95) * chance.happens(0.7)
        self._skipping, self._last = scale(0.8, 3) * chance.happens(0.25), np.zeros((height, width), np.uint8)
        self._bands = scale(4, 28), between(0.6, 5), between(100, 2000), scale(1, 4)
        self._hot = [
            (chance.count(0, height - 2), chance.count(0, width - 2), chance.count(1, 2), scale(0.2, 2))
            for _ in range(10)
        ]
        self._knock = between(0.5, max(0.6 * seconds, 0.6)), scale(0.5, 3.5) * chance.direction()
        self._exposure = between(0.5, seconds), scale(0.75, 1.35), scale(0.02, 1), scale(0.003, 0.05)

    def aim(self, mapping: Mapping) -> None:
        x_mm, y_mm = mapping.to_mm(*np.meshgrid(*(np.arange(side, dtype=float) for side in mapping.size)))
        self.mapping, self.places_mm = mapping, x_mm + 1j * y_mm
        self._maps = [((each + BORDER_MM) / PITCH_MM).astype(np.float32) for each in (x_mm, y_mm)]

    def send_keyframe(self) -> None:
        self._last = np.zeros_like(self._last)

    def expose(self, light: Array, t: float) -> Array:
        seen = cv2.remap(
            blurred(light, self._blur_mm), *self._maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )
        height, width = seen.shape
        seen *= self._vignette * self._gain(t)
        if shift := self._shift(t):
            move = np.array([[1, 0, shift.real], [0, 1, shift.imag]])
            seen = cv2.warpAffine(seen, move, (width, height), borderMode=cv2.BORDER_REPLICATE)
        if "bands" in self._troubles:
            grey, count, hertz, hardness = self._bands
            phase = math.tau * (hertz * t + count * np.linspace(0, 1, height)[:, None])
            seen += (grey * np.clip(0.5 + hardness / 2 * np.sin(phase), 0, 1)).astype(np.float32)
        seen = np.maximum(seen, 0)
        row, column = self._chance.numpy.integers((height, 64))
        seen += self._grain[row : row + height, column : column + width] * (0.7 + self._shot * seen)
        if self._gamma != 1:
            seen = 100 * cv2.pow(np.maximum(seen, 0) / 100, self._gamma)
        if self._sharpening:
            seen += self._sharpening * (seen - blurred(seen, 1.2, 1))
        frame = cv2.convertScaleAbs(np.maximum(seen, 0))
        for row, column, length, period_s in self._hot * ("hot pixels" in self._troubles):
            if t % period_s > 0.7 * period_s:
                frame[row, column : column + length] = 255
        if self._quality:
            frame = cv2.imdecode(cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, self._quality])[1], 0)
        if self._skipping:  # a video codec keeps a block that has hardly changed
            change = cv2.resize(
                cv2.absdiff(frame, self._last), (width // 8, height // 8), interpolation=cv2.INTER_AREA
            )
            self._last = frame = np.where(
                (change > self._skipping).repeat(8, 0).repeat(8, 1), frame, self._last
            )
        return np.asarray(frame)

    def _gain(self, t: float) -> float:
        start, factor, ramp_s, hunting = self._exposure
        if "exposure" not in self._troubles:
            return 1
        return 1 + (factor - 1) * min(max((t - start) / ramp_s, 0), 1) + hunting * math.sin(629 * t)

    def _shift(self, t: float) -> complex:
        start, way = self._knock
        if t < start:
            return 0
        swing = math.sin(50 * (t - start)) * (t < start + 1)
        return way * (("nudge" in self._troubles) + swing * ("shake" in self._troubles))
