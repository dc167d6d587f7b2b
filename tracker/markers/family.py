"""One of OpenCV's dictionaries of tags."""

import functools
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

from tracker.errors import InputError
from tracker.types import Array

LEAST_PX_PER_CELL = 2.5  # in a camera's frame. docs/objects.md has how such tags fare
CORRECTED = 0.6  # of the wrong cells that its codes could bear, as OpenCV has it
aruco: Any = cv2.aruco


class Family:
    """OpenCV 4.7 renamed what it uses, and Debian 12 has 4.6."""

    def __init__(self, name: str) -> None:
        self.name, self._is_renamed = name, hasattr(aruco, "ArucoDetector")
        self._dictionary = aruco.getPredefinedDictionary(getattr(aruco, f"DICT_{name.upper()}"))
        self.count, self.cells = len(self._dictionary.bytesList), self._dictionary.markerSize + 2
        self.tolerance = int(CORRECTED * self._dictionary.maxCorrectionBits)  # of cells that may be wrong

    def pattern(self, marker: int) -> Array:
        """Return the cells of its black square, as printed. White is true."""
        if not 0 <= marker < self.count:
            raise InputError(f"The family {self.name} has the tags 0 to {self.count - 1}, and no {marker}.")
        draw = aruco.generateImageMarker if self._is_renamed else aruco.drawMarker
        return np.asarray(draw(self._dictionary, marker, self.cells) > 0)

    def opencv_detector(self) -> Callable[[Array], list[int]]:
        """Return OpenCV's own, as it comes. It is only a yardstick."""
        detect = (
            aruco.ArucoDetector(self._dictionary).detectMarkers
            if self._is_renamed
            else functools.partial(aruco.detectMarkers, dictionary=self._dictionary)
        )
        return lambda picture: [] if (found := detect(picture)[1]) is None else found.ravel().tolist()
