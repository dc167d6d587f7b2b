"""How a camera's working picture lies on the surface, and how far each part can be trusted.

The working picture is the frame, shrunk as far as a fingertip allows.
"""

import math
from functools import cached_property

import cv2
import numpy as np

from tracker.config import Camera, Config, Surface
from tracker.geometry.lens import Number
from tracker.geometry.mapping import Mapping
from tracker.geometry.mount import Mount
from tracker.support.frames import reduced_size, size_text
from tracker.types import Array, Size

COARSEST_PITCH = 0.26  # of a fingertip: two that touch need about four pixels between their centres
TAG_PX = 36  # along a tag, in the better half of a view: four to a cell of the finest family
OVERHANG_MM = 8  # a finger on the very edge may be placed this far outside
RIM_MM = 20  # the picture's edge cuts off a finger that is nearer than this
FADE_MM = 25  # trust halves this far outside the calibrated region

# What `View.places` has for each pixel. The first three are points in millimetres, as x and y.
PLACE, STEP_ACROSS, STEP_DOWN, TRUST, ON_SURFACE, USUAL_LOG_PRESSURE = 0, 2, 4, 6, 7, 8


class View:
    """Tables by working pixel, made once, so that placing a candidate is a few look-ups."""

    def __init__(
        self,
        frame_size: Size,
        mount: Mount,
        config: Config,
        settings: Camera,
        reducible: bool,
        correction: Array,
    ) -> None:
        """A correction does not change the working picture's size."""
        shrink, finger_px = shrinking_of(mount.mapping, config, settings)
        mapping, finger_mm = mount.mapping.corrected(correction), config.detection.finger_mm
        self.mount, self.surface = mount.model_copy(update={"mapping": mapping}), config.surface
        self.reducible = reducible
        reduced = round(mapping.size[0] / frame_size[0])  # as some recordings are
        self.shrink = max(shrink // reduced, 1)
        while self.shrink > min(frame_size):
            self.shrink //= 2
        self.scale = self.shrink * reduced  # from the full-sized frame
        if reducible:
            reduction = min(self.shrink, _reduction_for_tags(config, finger_mm / finger_px * reduced))
            frame_size, self.shrink = reduced_size(frame_size, reduction), self.shrink // reduction
        self.frame_size = frame_size
        self.finger_px = finger_px / self.scale
        self.size = width, height = frame_size[0] // self.shrink, frame_size[1] // self.shrink

        x, y = np.meshgrid(np.arange(width, dtype=float), np.arange(height, dtype=float))
        x_mm, y_mm = self.to_mm(x, y)
        self.pitch_mm = (mapping.pitch_mm(self.to_frame(x), self.to_frame(y)) * self.scale).astype(np.float32)
        self.in_view = _on_surface(x_mm, y_mm, self.surface, 2 * OVERHANG_MM)
        self.searched = self.in_view.copy()
        for left, top, right, bottom in settings.ignore:
            across, down = (x + 0.5) / width, (y + 0.5) / height
            self.searched &= (across < left) | (across > right) | (down < top) | (down > bottom)
        self.finger_grey = mount.finger_strength(self.to_frame(x), self.to_frame(y))

        across_mm, down_mm = (
            self.point_mm(x + 1j * y + way) - self.point_mm(x + 1j * y - way) for way in (0.5, 0.5j)
        )
        self.axes_px = _inverted(across_mm, down_mm, self.in_view) * finger_mm

        rim_mm = np.minimum(np.minimum(x, width - 1 - x), np.minimum(y, height - 1 - y)) * self.pitch_mm
        finest_mm = self.pitch_mm[self.in_view].min(initial=self.pitch_mm.max())
        trust = np.clip(rim_mm / RIM_MM, 0.1, 1) ** 4 * np.minimum(finest_mm / (self.pitch_mm + 1e-9), 1) ** 2
        if mount.samples:
            targets_mm = np.array([sample.target_mm for sample in mount.samples], np.float32)
            trust /= 1 + (_outside_mm(x_mm, y_mm, targets_mm) / FADE_MM) ** 2
        self.trust = np.maximum(trust, 1e-6).astype(np.float32)
        log_pressure = 0 * x if self.finger_grey is None else np.log(self.finger_grey)
        on_surface = _on_surface(x_mm, y_mm, self.surface, OVERHANG_MM)
        steps_mm = across_mm.real, across_mm.imag, down_mm.real, down_mm.imag
        self.places = np.stack(
            [x_mm, y_mm, *steps_mm, self.trust, on_surface, log_pressure], -1, dtype=np.float32
        )

    def __repr__(self) -> str:
        return f"View({size_text(self.frame_size)} as {size_text(self.size)})"

    def to_frame(self, working_px: Number) -> Number:
        """Turn a working coordinate into one of the full-sized frame."""
        return (working_px + 0.5) * self.scale - 0.5

    def to_mm(self, x: Number, y: Number) -> tuple[Number, Number]:
        return self.mount.mapping.to_mm(self.to_frame(x), self.to_frame(y))

    def point_mm(self, point_px: Array) -> Array:
        x_mm, y_mm = self.to_mm(point_px.real, point_px.imag)
        return np.asarray(x_mm + 1j * y_mm)

    def pixel_at(self, place_mm: complex) -> tuple[int, int] | None:
        """Return the row and the column that show this place, if any do. It searches them all."""
        off_mm = np.hypot(
            self.places[..., PLACE] - place_mm.real, self.places[..., PLACE + 1] - place_mm.imag
        )
        row, column = divmod(int(off_mm.argmin()), self.size[0])
        return (row, column) if off_mm[row, column] < 2 * self.pitch_mm[row, column] else None

    @cached_property
    def is_mirrored(self) -> bool:
        """Whether its picture shows the surface from behind."""
        across, down = self.places[self.size[1] // 2, self.size[0] // 2, STEP_ACROSS:TRUST].view(np.complex64)
        return bool((across.conjugate() * down).imag < 0)

    @cached_property
    def coverage(self) -> Array:
        """The outline of what the camera sees, as complex points from 0 to 1 on the surface."""
        mask = self.in_view.astype(np.uint8)
        if not (contours := cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]):
            return np.zeros(0, complex)
        points = max(contours, key=len).reshape(-1, 2)
        x_mm, y_mm = self.to_mm(*points[:: len(points) // 200 + 1].T.astype(float))
        return np.asarray(x_mm / self.surface.width_mm + 1j * y_mm / self.surface.height_mm)


def shrinking_of(mapping: Mapping, config: Config, settings: Camera) -> tuple[int, float]:
    """Return by how much a full-sized frame is shrunk, and how wide a fingertip is in that frame."""
    typical_mm, finger_mm = _typical_pitch_mm(mapping, config.surface), config.detection.finger_mm
    return settings.shrink or _shrink_for(typical_mm, finger_mm), finger_mm / typical_mm


def coarse_pitch_mm(view: View) -> float:
    """Return the size of a full frame's pixel, in the coarsest tenth of what is searched."""
    return (
        float(np.percentile(view.pitch_mm[view.searched] if view.searched.any() else view.pitch_mm, 90))
        / view.scale
    )


def _typical_pitch_mm(mapping: Mapping, surface: Surface) -> float:
    """Return the pixel size in the better half of this camera's view of the surface."""
    x_px, y_px = np.meshgrid(*(np.linspace(0, side - 1, 32) for side in mapping.size))
    pitch_mm = mapping.pitch_mm(x_px, y_px)
    seen = _on_surface(*mapping.to_mm(x_px, y_px), surface, 0)
    return float(np.percentile(pitch_mm[seen] if seen.any() else pitch_mm, 25))


def _inverted(across_mm: Array, down_mm: Array, in_view: Array) -> Array:
    """From a pixel's two steps in millimetres to a millimetre's two steps in pixels."""
    across, down = np.where(in_view, across_mm, 1), np.where(in_view, down_mm, 1j)
    area = (across.conj() * down).imag
    steps_px = np.stack([down.imag - 1j * across.imag, 1j * across.real - down.real], -1)
    return np.asarray(steps_px / np.copysign(np.maximum(abs(area), 1e-6), area)[..., None], np.complex64)


def _shrink_for(pitch_mm: float, finger_mm: float) -> int:
    """Return the largest shrinking that still resolves a fingertip."""
    return max(
        factor for factor in (1, 2, 4, 8) if factor == 1 or factor * pitch_mm <= COARSEST_PITCH * finger_mm
    )


def _reduction_for_tags(config: Config, pitch_mm: float) -> int:
    """Return by how much a JPEG may shrink as it is decoded. Tags may need more pixels than fingers do."""
    coarsest_mm = config.markers.size_mm / TAG_PX if config.markers else math.inf
    return max(factor for factor in (1, 2, 4, 8) if factor == 1 or factor * pitch_mm <= coarsest_mm)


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
