"""How a camera's working picture lies on the surface, and how far each part can be trusted."""

from collections.abc import Sequence

import cv2
import numpy as np

from tracker.config import Surface
from tracker.geometry.lens import Number
from tracker.geometry.mapping import Mapping
from tracker.types import Array, Size

OVERHANG_MM = 8  # a finger on the very edge may be placed this far outside
RIM_MM = 20  # the picture's edge cuts off a finger that is nearer than this
FADE_MM = 25  # trust halves this far outside the calibrated region


def typical_pitch_mm(mapping: Mapping, surface: Surface) -> float:
    """Return the pixel size in the better half of this camera's view of the surface."""
    x_px, y_px = np.meshgrid(*(np.linspace(0, side - 1, 32) for side in mapping.size))
    pitch_mm = mapping.pitch_mm(x_px, y_px)
    seen = _on_surface(*mapping.to_mm(x_px, y_px), surface, 0)
    return float(np.percentile(pitch_mm[seen] if seen.any() else pitch_mm, 25))


class Placement:
    """Tables by working pixel, made once, so that placing a blob is a few look-ups."""

    def __init__(
        self,
        mapping: Mapping,
        surface: Surface,
        size: Size,
        scale: int,
        targets_mm: Sequence[tuple[float, float]],
    ) -> None:
        self.mapping, self.surface, self.scale = mapping, surface, scale
        x, y = np.meshgrid(np.arange(size[0], dtype=float), np.arange(size[1], dtype=float))
        x_mm, y_mm = self.to_mm(x, y)
        self.pitch_mm = (mapping.pitch_mm(self.to_frame(x), self.to_frame(y)) * scale).astype(np.float32)
        self.in_view = _on_surface(x_mm, y_mm, surface, 2 * OVERHANG_MM)
        rim_mm = np.minimum(np.minimum(x, size[0] - 1 - x), np.minimum(y, size[1] - 1 - y)) * self.pitch_mm
        finest_mm = self.pitch_mm[self.in_view].min(initial=self.pitch_mm.max())
        trust = np.clip(rim_mm / RIM_MM, 0.1, 1) ** 4 * np.minimum(finest_mm / (self.pitch_mm + 1e-9), 1) ** 2
        if targets_mm:
            trust /= 1 + (_outside_mm(x_mm, y_mm, np.array(targets_mm, np.float32)) / FADE_MM) ** 2
        self.trust = np.maximum(trust, 1e-6).astype(np.float32)

    def to_frame(self, working_px: Number) -> Number:
        """Turn a working coordinate into one of the full-sized frame."""
        return (working_px + 0.5) * self.scale - 0.5

    def to_mm(self, x: Number, y: Number) -> tuple[Number, Number]:
        return self.mapping.to_mm(self.to_frame(x), self.to_frame(y))

    def point_mm(self, point: complex) -> complex:
        frame_px = (point + (0.5 + 0.5j)) * self.scale
        return complex(*self.mapping.to_mm(frame_px.real - 0.5, frame_px.imag - 0.5))

    def on_surface(self, point_mm: complex) -> bool:
        return bool(
            _on_surface(np.asarray(point_mm.real), np.asarray(point_mm.imag), self.surface, OVERHANG_MM)
        )


def _on_surface(x_mm: Array, y_mm: Array, surface: Surface, overhang_mm: float) -> Array:
    half_width, half_height = surface.width_mm / 2, surface.height_mm / 2
    within = abs(x_mm - half_width) <= half_width + overhang_mm
    return np.asarray(within & (abs(y_mm - half_height) <= half_height + overhang_mm))


def _outside_mm(x_mm: Array, y_mm: Array, targets_mm: Array) -> Array:
    """Return about how far each point lies outside the hull of the targets."""
    corners = cv2.convexHull(targets_mm).reshape(-1, 2) @ np.array([1, 1j])
    points, outside = x_mm + 1j * y_mm, np.zeros_like(x_mm)
    for start, end in zip(corners, np.roll(corners, -1), strict=True):
        along = (end - start) / (abs(end - start) + 1e-9)
        np.maximum(outside, -((points - start) * along.conjugate()).imag, out=outside)
    return outside
