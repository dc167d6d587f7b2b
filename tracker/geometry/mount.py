"""What calibration knows of one camera: where it looks, and how a finger looks to it."""

import base64

import cv2
import numpy as np
from pydantic import Field

from tracker.geometry.light_settings import LightSettings
from tracker.geometry.mapping import Mapping
from tracker.support.files import Record
from tracker.types import Array, Size

THUMBNAIL_PX = 160  # along its longer side: a tenth of such a pixel is under a millimetre on a table
MOST_SAMPLES = 900  # the finest grid


class Sample(Record):
    """One target as one camera saw it."""

    target: int = Field(ge=1)
    target_mm: tuple[float, float]
    centre_px: tuple[float, float]
    strength: float = Field(gt=0)
    core_mm: float = Field(gt=0)
    error_mm: float = Field(ge=0)  # by a fit that was not shown this target


class Mount(Record):
    """One camera in its place. It has no samples where the mapping is only a guess."""

    mapping: Mapping
    samples: tuple[Sample, ...] = Field(default=(), max_length=MOST_SAMPLES)
    thumbnail: str = ""  # the empty view: a PNG in base64
    light: LightSettings | None = None

    def empty_view(self) -> Array | None:
        png = base64.b64decode(self.thumbnail)
        longest_px = max(int.from_bytes(png[at : at + 4]) for at in (16, 20))  # by its header
        if not (png.startswith(b"\x89PNG") and 0 < longest_px <= 4 * THUMBNAIL_PX):
            return None
        return cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_GRAYSCALE)  # type: ignore[no-any-return]

    def finger_strength(self, x_px: Array, y_px: Array) -> Array | None:
        """Return how strongly a finger responds at these pixels.

        A smooth fit follows vignetting and pixel size, and not how hard each target was pressed.
        """
        if not self.samples:
            return None

        def terms(x: Array, y: Array) -> Array:
            u, v = x / self.mapping.size[0] - 0.5, y / self.mapping.size[1] - 0.5
            return np.stack([np.ones_like(u), u, v, u * u + v * v], axis=-1)

        logs = np.log([sample.strength for sample in self.samples])
        seen = terms(*np.array([sample.centre_px for sample in self.samples]).T)
        fitted = terms(x_px, y_px) @ np.linalg.lstsq(seen, logs, rcond=None)[0]
        return np.asarray(np.exp(np.clip(fitted, logs.min() - 0.5, np.median(logs) + 0.3)))


def thumbnail_size(size: Size) -> Size:
    factor = min(THUMBNAIL_PX / max(size), 1)
    return max(round(size[0] * factor), 1), max(round(size[1] * factor), 1)


def thumbnail_of(frame: Array) -> Array:
    return np.asarray(cv2.resize(frame, thumbnail_size(frame.shape[::-1]), interpolation=cv2.INTER_AREA))


def encode_thumbnail(thumbnail: Array) -> str:
    return base64.b64encode(cv2.imencode(".png", cv2.convertScaleAbs(thumbnail))[1]).decode()
