"""A lens in OpenCV's terms: the file that `twintouch lens` writes, and what other programs' files become."""

import math
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import cv2
import numpy as np
from pydantic import Field, ValidationError, model_validator

from tracker.calibration.lens_import import has_matrix, imported_lens
from tracker.calibration.lens_syntax import NoJson, Unusable, from_yaml, parsed
from tracker.config import Side
from tracker.errors import InputError
from tracker.geometry.lens import Lens, warp_terms
from tracker.support.files import Record, complaints, read_text, read_versioned
from tracker.support.frames import size_text
from tracker.types import Array, Size

Model = Literal["standard", "fisheye"]
Positive = Annotated[float, Field(gt=0)]

LENS_SUFFIXES = (".yaml", ".yml", ".xml", ".json", ".txt", ".ini")
MOST_KEYS = 100  # of our own file: each unknown one would be looked up, for a suggestion
WARP_DEGREE = 9  # of the polynomial that stands for a lens's other terms than the radial ones
UNSEEN_PX = 0.02  # a lens that is radial to within this needs no warp


class LensFile(Record):
    """A camera matrix and its distortion terms, for one size of picture."""

    version: Literal[1] = 1
    model: Model
    size: tuple[Side, Side]
    focal_px: tuple[Positive, Positive]
    centre_px: tuple[float, float]
    distortion: tuple[float, ...]  # in OpenCV's order
    rms_px: float | None = None
    held_out_px: float | None = None

    @model_validator(mode="after")
    def _has_its_terms(self) -> Self:
        if len(self.distortion) not in ((4,) if self.model == "fisheye" else (4, 5, 8, 12, 14)):
            raise ValueError(f"a {self.model} lens cannot have {len(self.distortion)} distortion terms")
        return self

    @classmethod
    def of_matrix(cls, model: Model, size: Size, matrix: Any, distortion: Any, **errors: float) -> Self:
        (fx, _, cx), (_, fy, cy), _ = np.reshape(np.asarray(matrix, float), (3, 3)).tolist()
        terms = tuple(np.ravel(distortion).tolist())
        return cls.model_validate(
            {
                "model": model,
                "size": size,
                "focal_px": (fx, fy),
                "centre_px": (cx, cy),
                "distortion": terms,
                **errors,
            }
        )

    def project(self, points: Array) -> Array:
        """Return the pixels of points in the camera's own space."""
        (fx, fy), (cx, cy) = self.focal_px, self.centre_px
        matrix, terms, still = (
            np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]]),
            np.array(self.distortion),
            np.zeros(3),
        )
        project = cv2.fisheye.projectPoints if self.model == "fisheye" else cv2.projectPoints
        return np.asarray(project(points.reshape(1, -1, 3), still, still, matrix, terms)[0].reshape(-1, 2))

    @np.errstate(all="ignore")
    def seen(self) -> tuple[Array, Array, Array]:
        """Return rays all over the picture, their pixels, and how far those are from the centre."""
        angles = np.radians(np.arange(1, 86))[:, None]
        rays = np.stack(np.broadcast_arrays(*_spokes(np.sin(angles)), np.cos(angles)), axis=-1)
        pixels = self.project(rays).reshape(*rays.shape[:2], 2)
        aspect = self.focal_px[0] / self.focal_px[1]
        radii_px = np.linalg.norm((pixels - self.centre_px) * (1, aspect), axis=-1)
        # A fitted polynomial can fold over: use it only as far as it keeps growing.
        growing = np.logical_and.accumulate(np.diff(radii_px, axis=0, prepend=0) > 0)
        valid = growing & ((pixels >= 0) & (pixels < self.size)).all(axis=-1)
        return rays[valid], pixels[valid], radii_px[valid]

    def as_lens(self, size: Size) -> Lens:
        """Refit as the tracker's model, for frames of this size."""
        scale = size[0] / self.size[0]
        if abs(scale * self.size[1] - size[1]) > 1:
            raise InputError(
                f"The lens was measured at {size_text(self.size)} pixels, "
                f"and the camera gives {size_text(size)}. Measure it at that size."
            )
        aspect, unit_px = self.focal_px[0] / self.focal_px[1], math.hypot(*self.size) / 2
        rays, pixels, radii_px = self.seen()
        r, angle = radii_px / unit_px, np.arccos(rays[:, 2])
        # The ray (r, 1 + a r² + ...) must point along the angle, for some focal length.
        terms = np.column_stack([r * np.cos(angle), *(-np.sin(angle) * r**power for power in (2, 4, 6))])
        _, a, b, c = np.linalg.lstsq(terms, np.sin(angle), rcond=None)[0].tolist()
        cx, cy = ((centre + 0.5) * scale - 0.5 for centre in self.centre_px)
        lens = Lens(centre_px=(cx, cy), unit_px=unit_px * scale, aspect=aspect, radial=(a, b, c))
        return _with_warp(lens, (pixels + 0.5) * scale - 0.5, rays, size)


def _with_warp(lens: Lens, pixels: Array, rays: Array, size: Size) -> Lens:
    """Fit what no radial model has: tangential, thin-prism and tilt terms, and the rest of a rational one."""
    u, v, w = lens.ray(*pixels.T)
    ways, ahead = rays[:, 0] + 1j * rays[:, 1], rays[:, 2]
    focal = np.vdot(ways * w, (u + 1j * v) * ahead).real / np.vdot(ways * w, ways * w).real
    misses = focal * ways * w - (u + 1j * v) * ahead
    if abs(misses).max() * lens.unit_px < UNSEEN_PX:
        return lens
    # The file says nothing of corners beyond its fold. A faint pull keeps the polynomial in bounds there.
    x, y = np.meshgrid(*(np.linspace(0, side - 1, 12) for side in size))
    anchors = 1e-3 * np.column_stack(warp_terms(*lens.ray(x.ravel(), y.ravel())[:2], WARP_DEGREE))
    rows = np.vstack([np.column_stack(warp_terms(u, v, WARP_DEGREE)) * ahead[:, None], anchors])
    warp = np.linalg.lstsq(rows, np.append(misses, np.zeros(len(anchors))), rcond=None)[0]
    return lens.model_copy(update={"warp": tuple(zip(warp.real.tolist(), warp.imag.tolist(), strict=True))})


def _spokes(length: Array) -> tuple[Array, Array]:
    turns = np.linspace(0, math.tau, 180, endpoint=False)
    return length * np.cos(turns), length * np.sin(turns)


def load_lens(path: Path, camera: int | None = None) -> LensFile:
    """`camera` is the index to take, from a file that has several."""
    try:
        lens = _read(path, camera)
        if not (lens.seen()[2] > 1).any():
            raise Unusable("its focal length and centre do not fit its picture. Measure it again")
    except ValidationError as error:
        raise InputError(f"The lens {path} cannot be used: {complaints(error, LensFile)[0]}.") from error
    except Unusable as error:
        raise InputError(f"The lens {path} cannot be used: {error}.") from error
    return lens


def _read(path: Path, camera: int | None) -> LensFile:
    text = read_text(path, "lens")
    try:
        table = parsed(text)
    except NoJson as slip:
        try:  # older releases of OpenCV write numbers such as "0."
            return LensFile.model_validate(imported_lens(from_yaml(text), camera))
        except (Unusable, ValidationError):
            raise slip from None
    marks = {"version", "focal_px"} if text.lstrip().startswith("{") else {"focal_px"}  # of our own file
    if not has_matrix(table) and table.keys() & marks:
        if len(table) > MOST_KEYS:
            raise Unusable(f"it has {len(table)} keys. Run `twintouch lens` again")
        return read_versioned(path, LensFile, "lens", "Run `twintouch lens` again.")
    return LensFile.model_validate(imported_lens(table, camera))
