"""A lens in OpenCV's terms: the file that `twintouch lens` writes, and those of OpenCV and ROS."""

import math
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import cv2
import numpy as np
import yaml
from pydantic import Field, ValidationError, model_validator

from tracker.config import Side
from tracker.errors import InputError
from tracker.geometry.lens import Lens
from tracker.support.files import Record, complaints, read_text, read_versioned
from tracker.support.frames import size_text
from tracker.types import Array, Size

Model = Literal["standard", "fisheye"]
Positive = Annotated[float, Field(gt=0)]

IMPORTED = (".yaml", ".yml", ".xml")
ROS_MODELS: dict[str, Model] = {
    "plumb_bob": "standard",
    "rational_polynomial": "standard",
    "equidistant": "fisheye",
    "fisheye": "fisheye",
}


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

    def as_lens(self, size: Size) -> Lens:
        """Refit as the tracker's model, for frames of this size."""
        scale = size[0] / self.size[0]
        if abs(scale * self.size[1] - size[1]) > 1:
            raise InputError(
                f"The lens was measured at {size_text(self.size)} pixels, "
                f"and the camera gives {size_text(size)}. Measure it at that size."
            )
        angles = np.radians(np.arange(1, 86))[:, None]
        rays = np.stack(np.broadcast_arrays(*_spokes(np.sin(angles)), np.cos(angles)), axis=-1)
        pixels = self.project(rays).reshape(*rays.shape[:2], 2)
        aspect, unit_px = self.focal_px[0] / self.focal_px[1], math.hypot(*self.size) / 2
        radii = np.linalg.norm((pixels - self.centre_px) * (1, aspect), axis=-1) / unit_px
        # A fitted polynomial can fold over: use it only as far as it keeps growing.
        growing = np.logical_and.accumulate(np.diff(radii, axis=0, prepend=0) > 0)
        valid = growing & ((pixels >= 0) & (pixels < self.size)).all(axis=-1)
        r, angle = radii[valid], np.broadcast_to(angles, radii.shape)[valid]
        # The ray (r, 1 + a r² + ...) must point along the angle, for some focal length.
        terms = np.column_stack([r * np.cos(angle), *(-np.sin(angle) * r**power for power in (2, 4, 6))])
        _, a, b, c = np.linalg.lstsq(terms, np.sin(angle), rcond=None)[0].tolist()
        cx, cy = ((centre + 0.5) * scale - 0.5 for centre in self.centre_px)
        return Lens(centre_px=(cx, cy), unit_px=unit_px * scale, aspect=aspect, radial=(a, b, c))


def _spokes(length: Array) -> tuple[Array, Array]:
    turns = np.linspace(0, math.tau, 24, endpoint=False)
    return length * np.cos(turns), length * np.sin(turns)


def load_lens(path: Path) -> LensFile:
    if path.suffix.lower() not in IMPORTED:
        return read_versioned(path, LensFile, "lens", "Run `twintouch lens` again.")
    text = read_text(path, "lens")
    try:
        return _from_opencv(text) if "opencv" in text else _from_ros(text)
    except ValidationError as error:
        raise InputError(f"The lens {path} cannot be used: {complaints(error, LensFile)[0]}.") from error
    except (yaml.YAMLError, cv2.error, SystemError, KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(
            f"{path} is not a lens file of OpenCV or ROS. It needs image_width, image_height, "
            "camera_matrix and distortion_coefficients, "
            f"and a distortion_model, if any, of {', '.join(ROS_MODELS)}."
        ) from error


def _from_ros(text: str) -> LensFile:
    data = yaml.safe_load(text)
    model, size = (
        ROS_MODELS[data.get("distortion_model", "plumb_bob")],
        (data["image_width"], data["image_height"]),
    )
    return LensFile.of_matrix(
        model, size, data["camera_matrix"]["data"], data["distortion_coefficients"]["data"]
    )


def _from_opencv(text: str) -> LensFile:
    storage = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
    node = storage.getNode
    named = node("distortion_model").string() or (
        "fisheye" if node("fisheye_model").real() == 1 else "plumb_bob"
    )
    size = int(node("image_width").real()), int(node("image_height").real())
    return LensFile.of_matrix(
        ROS_MODELS[named], size, node("camera_matrix").mat(), node("distortion_coefficients").mat()
    )
