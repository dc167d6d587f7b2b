"""One of OpenCV's dictionaries of tags, and its decoder."""

import functools
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

from tracker.errors import InputError
from tracker.types import Array

PATCH_PX_PER_CELL = 5  # in a picture to decode. OpenCV's thresholds, below, are set for this
LEAST_PX_PER_CELL = 2.5  # in a camera's frame. docs/objects.md has how such tags fare
aruco: Any = cv2.aruco


class Family:
    """OpenCV 4.7 renamed what it uses, and Debian 12 has 4.6."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._dictionary = aruco.getPredefinedDictionary(getattr(aruco, f"DICT_{name.upper()}"))
        self.count, self.cells = len(self._dictionary.bytesList), self._dictionary.markerSize + 2
        renamed = hasattr(aruco, "ArucoDetector")
        options = aruco.DetectorParameters() if renamed else aruco.DetectorParameters_create()
        options.adaptiveThreshWinSizeMin, options.adaptiveThreshWinSizeMax = 11, 27
        options.adaptiveThreshWinSizeStep, options.polygonalApproxAccuracyRate = 16, 0.05
        options.minMarkerPerimeterRate = 0.6
        options.minMarkerDistanceRate = 0.02  # or the paper's outline would stand in for the black square
        options.perspectiveRemoveIgnoredMarginPerCell = 0.25
        self._draw = aruco.generateImageMarker if renamed else aruco.drawMarker
        self._detect = (
            aruco.ArucoDetector(self._dictionary, options).detectMarkers
            if renamed
            else functools.partial(aruco.detectMarkers, dictionary=self._dictionary, parameters=options)
        )

    def pattern(self, marker: int) -> Array:
        """Return the cells of its black square, as printed. White is true."""
        if not 0 <= marker < self.count:
            raise InputError(f"The family {self.name} has the tags 0 to {self.count - 1}, and no {marker}.")
        return np.asarray(self._draw(self._dictionary, marker, self.cells) > 0)

    def decode(self, picture: Array) -> Iterator[tuple[int, Array]]:
        """Yield each tag's number and complex corners, clockwise from its top left."""
        quads, markers, _ = self._detect(picture)
        for quad, marker in zip(quads, () if markers is None else markers.ravel().tolist(), strict=True):
            yield marker, quad.reshape(4, 2) @ np.array([1, 1j])
