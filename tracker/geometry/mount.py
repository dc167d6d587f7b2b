"""What calibration knows of one camera: where it looks, and how a finger looks to it."""

import numpy as np
from pydantic import Field

from tracker.geometry.mapping import Mapping
from tracker.support.files import Record
from tracker.types import Array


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
    samples: tuple[Sample, ...] = ()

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
