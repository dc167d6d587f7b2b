"""Reading the cameras' pictures at places on the surface. Only a tag's own patch is ever remapped."""

from collections.abc import Callable, Mapping

import numpy as np

from tracker.data.pictures import Picture
from tracker.geometry.rectifier import Rectifier
from tracker.types import Array

Look = Callable[[Array], Array]  # gives the levels at some places


class Rectifiers(dict[int, Rectifier]):
    """By camera."""

    def keep_up_with(self, pictures: Mapping[int, Picture]) -> None:
        """Making one takes milliseconds, so it is done with a view's first frame, before any finger waits."""
        for camera, picture in pictures.items():
            if camera not in self or self[camera].view is not picture.view:
                self[camera] = Rectifier(picture.view)

    def joined(self, pictures: Mapping[int, Picture], places_mm: Array, reach_mm: float) -> Array:
        """Return these places as the best camera sees them. The others fill in what it misses."""
        middle_mm = complex(places_mm[0, 0] + places_mm[-1, -1]) / 2
        cameras = sorted(pictures, key=lambda n: -self[n].merit(middle_mm, reach_mm))
        patch, seen = self[cameras[0]].read(pictures[cameras[0]].grey, places_mm)
        for camera in () if seen.all() else cameras[1:]:
            other, also_seen = self[camera].read(pictures[camera].grey, places_mm)
            if (both := seen & also_seen).any():
                gain = (patch[both].mean() + 1) / (other[both].mean() + 1)
                np.copyto(patch, np.minimum(other * gain, 255).astype(patch.dtype), where=also_seen & ~seen)
                seen |= also_seen
        return patch


def square_mm(side_px: int, pitch_mm: float) -> Array:
    """Return the places of a picture about 0, as a camera below sees them: x runs backwards."""
    steps_mm = (np.arange(side_px, dtype=np.float32) - (side_px - 1) / 2) * pitch_mm
    return np.asarray(-steps_mm + 1j * steps_mm[:, None], np.complex64)
